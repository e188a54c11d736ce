package replay

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// A Tally sums rows as they stream by. It keeps sums per tool and two figures
// per session and strategy, never the rows. The zero value is ready. The same
// rows in the same order give the same figures, from a run or from its tables.
type Tally struct {
	strategies []string // in the order met
	sums       map[group]*sums
	samples    []sample // one for each session that has calls
	corpus     Corpus
	history    []HistoryRow
	discovery  []DiscoveryRow
	tuner      tuner
}

// A group is the finest cut that a Tally keeps. Tool lists have no tool or format.
type group struct{ strategy, reach, server, tool, format string }

// sums are the additive figures of some calls and tool lists.
type sums struct {
	calls, added                         int
	original, originalView, view, cost   float64
	worstOriginal, worstCost             float64
	originalUSD, savedUSD, worstSavedUSD float64
	known, assumed                       outcomes
}

// outcomes counts needs by how they ended.
type outcomes struct{ needs, firstView, oneTrip, lost int }

// Corpus describes what was replayed.
type Corpus struct {
	Sessions         int            `json:"sessions"`
	Calls            int            `json:"calls"`
	BillUSD          float64        `json:"bill_usd"`
	RecordedSessions int            `json:"recorded_sessions"` // their bill comes from recorded usage; the others' is an estimate
	UnpricedSessions int            `json:"unpriced_sessions"` // priced as the table's default model
	Needs            map[string]int `json:"sessions_by_needs"`
	Hosts            map[string]int `json:"sessions_by_host"`
}

// Add takes the rows of whole sessions.
func (t *Tally) Add(rows Rows) {
	if t.sums == nil {
		t.sums = map[group]*sums{}
		t.corpus.Needs, t.corpus.Hosts = map[string]int{}, map[string]int{}
	}
	for _, row := range rows.Sessions {
		t.corpus.add(row)
	}
	for _, row := range rows.Calls {
		t.at(group{row.Strategy, row.Reach, row.Server, row.Tool, row.Format}).add(sums{
			calls: 1, original: row.Original, originalView: float64(row.OriginalView), view: row.View, cost: row.Cost,
			worstOriginal: float64(row.WorstOriginal), worstCost: float64(row.WorstCost),
			originalUSD: row.OriginalUSD, savedUSD: row.OriginalUSD - row.CostUSD, worstSavedUSD: -row.WorstLossUSD,
		})
	}
	for _, row := range rows.Needs {
		s := t.at(group{row.Strategy, row.Reach, row.Server, row.Tool, row.Format})
		counts := &s.known
		if row.Source == sourceAssumed {
			counts = &s.assumed
		}
		counts.add(outcomes{
			needs: 1, lost: count(row.Lost),
			firstView: count(!row.Lost && row.Trips == 0), oneTrip: count(!row.Lost && row.Trips <= 1),
		})
	}
	for _, row := range rows.Lists {
		added := float64(row.Added)
		t.at(group{strategy: row.Strategy, reach: ReachMCP, server: row.Server}).add(sums{
			added: row.Added, cost: added, worstCost: added, savedUSD: -row.AddedUSD, worstSavedUSD: -row.AddedUSD,
		})
	}
	for _, row := range rows.History {
		t.history = addHistory(t.history, row)
	}
	for _, row := range rows.Discovery {
		t.discovery = addDiscovery(t.discovery, row)
	}
	t.addSamples(rows)
	t.tuner.add(rows)
}

func (t *Tally) at(g group) *sums {
	if t.sums[g] == nil {
		t.sums[g] = new(sums)
		if !slices.Contains(t.strategies, g.strategy) {
			t.strategies = append(t.strategies, g.strategy)
		}
	}
	return t.sums[g]
}

// total merges groups under a coarser key, in a fixed order so that fractions
// round the same way every time.
func (t *Tally) total(coarse func(group) group) map[group]*sums {
	totals := map[group]*sums{}
	for _, g := range slices.SortedFunc(maps.Keys(t.sums), group.compare) {
		key := coarse(g)
		if totals[key] == nil {
			totals[key] = new(sums)
		}
		totals[key].add(*t.sums[g])
	}
	return totals
}

func (g group) compare(h group) int {
	return cmp.Or(cmp.Compare(g.strategy, h.strategy), cmp.Compare(g.reach, h.reach),
		cmp.Compare(g.server, h.server), cmp.Compare(g.tool, h.tool), cmp.Compare(g.format, h.format))
}

// Corpus returns what was replayed.
func (t *Tally) Corpus() Corpus { return t.corpus }

// History returns each way of compressing history, summed over sessions.
func (t *Tally) History() []HistoryRow { return t.history }

// Discovery returns each way of listing tools, summed over sessions.
func (t *Tally) Discovery() []DiscoveryRow { return t.discovery }

func (c *Corpus) add(row SessionRow) {
	c.Sessions++
	c.Calls += row.Calls
	c.BillUSD += row.BillUSD
	c.RecordedSessions += count(row.Recorded)
	c.UnpricedSessions += count(!row.Priced)
	c.Needs[row.Needs]++
	c.Hosts[row.Host]++
}

func (s *sums) add(more sums) {
	s.calls += more.calls
	s.added += more.added
	s.original += more.original
	s.originalView += more.originalView
	s.view += more.view
	s.cost += more.cost
	s.worstOriginal += more.worstOriginal
	s.worstCost += more.worstCost
	s.originalUSD += more.originalUSD
	s.savedUSD += more.savedUSD
	s.worstSavedUSD += more.worstSavedUSD
	s.known.add(more.known)
	s.assumed.add(more.assumed)
}

func (o *outcomes) add(more outcomes) {
	o.needs += more.needs
	o.firstView += more.firstView
	o.oneTrip += more.oneTrip
	o.lost += more.lost
}

func addHistory(totals []HistoryRow, row HistoryRow) []HistoryRow {
	i := slices.IndexFunc(totals, func(total HistoryRow) bool { return total.Strategy == row.Strategy })
	if i < 0 {
		i, totals = len(totals), append(totals, HistoryRow{Strategy: row.Strategy})
	}
	total := &totals[i]
	total.Original += row.Original
	total.Kept += row.Kept
	total.Values += row.Values
	total.InView += row.InView
	total.OneSearch += row.OneSearch
	total.Requests += row.Requests
	total.RequestsKept += row.RequestsKept
	total.SavedUSD += row.SavedUSD
	return totals
}

func addDiscovery(totals []DiscoveryRow, row DiscoveryRow) []DiscoveryRow {
	i := slices.IndexFunc(totals, func(total DiscoveryRow) bool { return total.Discovery == row.Discovery })
	if i < 0 {
		i, totals = len(totals), append(totals, DiscoveryRow{Discovery: row.Discovery})
	}
	total := &totals[i]
	total.Original += row.Original
	total.Cost += row.Cost
	total.Loaded += row.Loaded
	total.Deferred += row.Deferred
	total.Sessions += row.Sessions
	total.Tools += row.Tools
	total.Used += row.Used
	total.Missed += row.Missed
	return totals
}

// count is 1 for yes and 0 for no.
func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

// percent returns part as a percentage of whole, to two places; of nothing, 0.
func percent(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return math.Round(1e4*part/whole)/100 + 0 // adding zero clears the sign of -0
}
