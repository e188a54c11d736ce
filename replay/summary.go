package replay

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// Figures are the score of one strategy on some calls.
type Figures struct {
	Calls           int     `parquet:"calls"               json:"calls"`
	OriginalTokens  int     `parquet:"original_tokens"     json:"original_tokens"`
	CostTokens      int     `parquet:"cost_tokens"         json:"cost_tokens"`
	AddedToolTokens int     `parquet:"added_tool_tokens"   json:"added_tool_tokens"` // part of CostTokens
	GrossPct        float64 `parquet:"gross_saved_pct"     json:"gross_saved_pct"`
	NetPct          float64 `parquet:"net_saved_pct"       json:"net_saved_pct"`
	WorstNetPct     float64 `parquet:"worst_net_saved_pct" json:"worst_net_saved_pct"` // had every result been needed whole, or NetPct if that is lower

	// The two shares are of labelled and mined needs, or of all if there are none.
	Needs        int     `parquet:"needs"               json:"needs"`
	FirstViewPct float64 `parquet:"first_view_pct"      json:"first_view_pct"`
	OneTripPct   float64 `parquet:"within_one_trip_pct" json:"within_one_trip_pct"`
	Lost         int     `parquet:"lost"                json:"lost"`

	OriginalUSD   float64 `parquet:"original_usd"          json:"original_usd"` // what the tool output cost
	SavedUSD      float64 `parquet:"saved_usd"             json:"saved_usd"`
	WorstSavedUSD float64 `parquet:"worst_saved_usd"       json:"worst_saved_usd"`
	OutputPct     float64 `parquet:"tool_output_saved_pct" json:"tool_output_saved_pct"` // SavedUSD of OriginalUSD
	BillPct       float64 `parquet:"bill_saved_pct"        json:"bill_saved_pct"`        // SavedUSD of the whole bill
	WorstBillPct  float64 `parquet:"worst_bill_saved_pct"  json:"worst_bill_saved_pct"`
}

// A SummaryRow is one strategy over the whole corpus.
type SummaryRow struct {
	Name string `parquet:"strategy" json:"name"`
	Figures
	// NetLowPct and NetHighPct bound a 95% bootstrap interval over sessions.
	// With one session they equal NetPct, and mean nothing.
	NetLowPct  float64 `parquet:"net_low_pct"  json:"net_low_pct"`
	NetHighPct float64 `parquet:"net_high_pct" json:"net_high_pct"`
	// TiedWithNext says that these sessions can't tell this strategy from the next.
	TiedWithNext bool `parquet:"tied_with_next" json:"tied_with_next"`
	// Winner marks the best net with nothing lost.
	Winner bool `parquet:"winner" json:"winner"`
}

// Summary ranks the strategies: those that lost nothing first, then by net.
func (t *Tally) Summary() []SummaryRow {
	totals := t.total(func(g group) group { return group{strategy: g.strategy} })
	nets := t.resample()
	rows := make([]SummaryRow, len(t.strategies))
	for i, name := range t.strategies {
		rows[i] = SummaryRow{Name: name, Figures: t.figures(totals[group{strategy: name}])}
		rows[i].NetLowPct, rows[i].NetHighPct = interval(nets[name])
	}
	slices.SortStableFunc(rows, func(a, b SummaryRow) int {
		return cmp.Or(count(a.Lost > 0)-count(b.Lost > 0), a.CostTokens-b.CostTokens)
	})
	for i := range rows {
		rows[i].Winner = i == 0 && rows[i].Lost == 0 && rows[i].Calls > 0
		rows[i].TiedWithNext = i+1 < len(rows) && len(t.samples) > 1 && tied(nets[rows[i].Name], nets[rows[i+1].Name])
	}
	return rows
}

// A Dimension is a way to cut the score.
type Dimension string

// The dimensions of [Tally.By].
const (
	ByServer Dimension = "server"
	ByTool   Dimension = "tool"
	ByFormat Dimension = "format"
	ByReach  Dimension = "reach"
)

// A GroupRow is one strategy on one server, tool, format or reach.
type GroupRow struct {
	Group    string `json:"group"` // a tool is "server/tool"
	Strategy string `json:"strategy"`
	Server   string `json:"server,omitzero"`
	Tool     string `json:"tool,omitzero"`
	Figures
}

// By cuts the score along a dimension: the groups with most tokens first, and
// within each the best strategy first. Tool lists count for servers and reach.
func (t *Tally) By(d Dimension) []GroupRow {
	totals := t.total(func(g group) group {
		key := group{strategy: g.strategy}
		switch d {
		case ByServer:
			key.server = g.server
		case ByTool:
			key.server, key.tool = g.server, g.tool
		case ByFormat:
			key.format = g.format
		case ByReach:
			key.reach = g.reach
		}
		return key
	})
	var rows []GroupRow
	for _, g := range slices.SortedFunc(maps.Keys(totals), group.compare) {
		if totals[g].calls > 0 {
			name := g.reach + g.server + g.format
			if d == ByTool {
				name += "/" + g.tool
			}
			rows = append(rows, GroupRow{name, g.strategy, g.server, g.tool, t.figures(totals[g])})
		}
	}
	slices.SortStableFunc(rows, func(a, b GroupRow) int {
		return cmp.Or(b.OriginalTokens-a.OriginalTokens, cmp.Compare(a.Group, b.Group), a.CostTokens-b.CostTokens)
	})
	return rows
}

func (t *Tally) figures(s *sums) Figures {
	judged := cmp.Or(s.known, s.assumed)
	// A search that misses costs more than reading whole at once, so the needs can be the worse case.
	net, worstUSD := percent(s.original-s.cost, s.original), min(s.worstSavedUSD, s.savedUSD)
	return Figures{
		Calls:           s.calls,
		OriginalTokens:  int(math.Round(s.original)),
		CostTokens:      int(math.Round(s.cost)),
		AddedToolTokens: s.added,
		GrossPct:        percent(s.originalView-s.view, s.originalView),
		NetPct:          net,
		WorstNetPct:     min(net, percent(s.worstOriginal-s.worstCost, s.worstOriginal)),
		Needs:           judged.needs,
		FirstViewPct:    percent(float64(judged.firstView), float64(judged.needs)),
		OneTripPct:      percent(float64(judged.oneTrip), float64(judged.needs)),
		Lost:            s.known.lost + s.assumed.lost,
		OriginalUSD:     dollars(s.originalUSD),
		SavedUSD:        dollars(s.savedUSD),
		WorstSavedUSD:   dollars(worstUSD),
		OutputPct:       percent(s.savedUSD, s.originalUSD),
		BillPct:         percent(s.savedUSD, t.corpus.BillUSD),
		WorstBillPct:    percent(worstUSD, t.corpus.BillUSD),
	}
}

// dollars rounds to a millionth. Adding zero clears the sign of -0.
func dollars(amount float64) float64 { return math.Round(amount*1e6)/1e6 + 0 }

// A Report is a run's figures, as 'tare replay --json' prints them.
type Report struct {
	Strategies []SummaryRow   `json:"strategies"`
	Run        RunRow         `json:"run"`
	Corpus     Corpus         `json:"corpus"`
	Reach      []GroupRow     `json:"reach"`
	Groups     []GroupRow     `json:"groups,omitempty"`
	History    []HistoryRow   `json:"history,omitempty"`
	Discovery  []DiscoveryRow `json:"discovery,omitempty"`
	BreakEven  int            `json:"smart_pays_from_tools,omitzero"`
	Policy     Tuned          `json:"policy"`
}

// Report gathers the tally's figures, cut along a dimension unless that is "".
func (t *Tally) Report(run RunRow, by Dimension) Report {
	report := Report{
		Strategies: t.Summary(), Run: run, Corpus: t.corpus, Reach: t.By(ByReach),
		History: t.history, Discovery: t.discovery, BreakEven: t.BreakEven(), Policy: t.Tune(run),
	}
	if by != "" {
		report.Groups = t.By(by)
	}
	return report
}
