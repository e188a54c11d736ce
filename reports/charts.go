package reports

import (
	"fmt"
	"math"
	"slices"

	"github.com/tare/tare/replay"
	"github.com/tare/tare/reports/internal/chart"
)

// chartRows is as many servers or formats as a chart shows.
const chartRows = 12

func (r *report) savings(rows []chart.Pair) chart.Bars {
	net := "Net: saved after fetching back what was needed"
	if r.mined() {
		net = "Net, best case: saved after fetching back mined needs"
	}
	return chart.Bars{Legend: [2]string{"Gross: hidden at first", net}, Unit: "%", Rows: rows}
}

func grossAndNet(name string, f replay.Figures) chart.Pair {
	return chart.Pair{
		Name:   Printable(name),
		Values: [2]float64{f.GrossPct, f.NetPct},
		Labels: [2]string{Percent(f.GrossPct), Percent(f.NetPct)},
	}
}

func (r *report) rankingChart() chart.Chart {
	var rows []chart.Pair
	for _, row := range r.ranking {
		pair := grossAndNet(row.Name, row.Figures)
		pair.Bold, pair.Low, pair.High = row.Winner, row.NetLowPct, row.NetHighPct
		if row.Lost > 0 {
			pair.Detail = "loses " + Plural(row.Lost, "need")
		} else if r.mined() {
			pair.Detail = "worst case " + Percent(row.WorstNetPct)
		}
		rows = append(rows, pair)
	}
	subtitle := r.scope() + "; " + r.settings()
	if r.corpus.Sessions > 1 {
		subtitle += "; whiskers: 95% interval"
	}
	return chart.Chart{Title: "Tokens hidden, and tokens really saved", Subtitle: Printable(subtitle), Plot: r.savings(rows)}
}

func (r *report) groupChart(by replay.Dimension) chart.Chart {
	groups, strategy := r.groups(by), r.featured()
	subtitle := Heading(by) + "s with most tool output first; "
	if len(groups) > chartRows {
		subtitle = fmt.Sprintf("The %d largest of %s; ", chartRows, Plural(len(groups), string(by)))
	}
	var rows []chart.Pair
	for _, g := range groups[:min(chartRows, len(groups))] {
		pair := grossAndNet(g[0].Group, g.under(strategy).Figures)
		pair.Detail = short(float64(g[0].OriginalTokens)) + " tokens"
		rows = append(rows, pair)
	}
	return chart.Chart{
		Title:    Printable(fmt.Sprintf("Saving by %s, with %s", by, strategy)),
		Subtitle: Printable(subtitle + r.settings()),
		Plot:     r.savings(rows),
	}
}

// A session is the call rows of one session.
type session []replay.CallRow

// longest returns whichever has most calls, of s and the sessions in rows.
func (s session) longest(rows []replay.CallRow) session {
	for start, end := 0, 0; start < len(rows); start = end {
		for end < len(rows) && rows[end].Session == rows[start].Session {
			end++
		}
		if end-start > len(s) {
			s = slices.Clone(rows[start:end])
		}
	}
	return s
}

// growth returns the running sum of a figure over one strategy's calls.
func (s session) growth(strategy string, figure func(replay.CallRow) float64) (sums []float64) {
	sum := 0.0
	for _, row := range s {
		if row.Strategy == strategy {
			sum += figure(row)
			sums = append(sums, sum)
		}
	}
	return sums
}

// growthChart draws the host alone and the best strategies, less any whose line would lie on another's.
func (r *report) growthChart(s session) chart.Chart {
	const maxLines, apart = 5, 0.04
	context := func(row replay.CallRow) float64 { return row.Context }
	alone := s.growth("raw", context)
	if alone == nil {
		alone = s.growth(s[0].Strategy, func(row replay.CallRow) float64 { return row.Original })
	}
	series, last := []chart.Series{{Name: "without tare", Values: alone}}, len(alone)-1
	names := []string{r.featured()}
	for _, row := range r.ranking {
		names = append(names, row.Name)
	}
	for i, name := range names {
		sums := s.growth(name, context)
		near := func(other chart.Series) bool { return math.Abs(other.Values[last]-sums[last]) <= apart*alone[last] }
		if len(sums) == len(alone) && len(series) < maxLines && (i == 0 || !slices.ContainsFunc(series, near)) {
			series = append(series, chart.Series{Name: Printable(name), Values: sums})
		}
	}
	return chart.Chart{
		Title:    "Context growth over a session",
		Subtitle: "Tokens of results and of what was fetched back, in the longest session: " + Printable(s[0].Session),
		Plot:     chart.Lines{XLabel: "tool calls", Format: short, Series: series},
	}
}
