package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tare/tare/replay"
)

// A group is the strategies on one server, tool, format or reach, best first.
type group []replay.GroupRow

// groups returns those with most tokens first.
func (r *report) groups(by replay.Dimension) []group {
	var groups []group
	for _, row := range r.tally.By(by) {
		if len(groups) == 0 || groups[len(groups)-1][0].Group != row.Group {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], row)
	}
	for _, g := range groups {
		slices.SortStableFunc(g, func(a, b replay.GroupRow) int { return min(a.Lost, 1) - min(b.Lost, 1) })
	}
	return groups
}

func (g group) under(strategy string) replay.GroupRow {
	return g[max(0, slices.IndexFunc(g, func(row replay.GroupRow) bool { return row.Strategy == strategy }))]
}

// featured is the strategy that breakdowns show: the first of the ranking, or
// if that is raw, which would show only zeros, the one that the policy builds on.
func (r *report) featured() string {
	if r.ranking[0].Name == "raw" && r.tuned.Scored {
		return r.tuned.Base
	}
	return r.ranking[0].Name
}

// Heading returns a word as it stands over a column.
func Heading[S ~string](word S) string { return strings.ToUpper(string(word[:1])) + string(word[1:]) }

// groupRankings ranks the strategies within each group.
func (r *report) groupRankings(by replay.Dimension) Table {
	t := Table{
		Title: "By " + string(by), Names: 2,
		Header: []string{Heading(by), "Strategy", "Tokens", r.net(), "Net, worst", "Gross", "First view", "Lost"},
	}
	for _, g := range r.groups(by) {
		name, tokens := g[0].Group, Count(g[0].OriginalTokens)
		for i, row := range g {
			if i > 0 && row.GrossPct == 0 && row.CostTokens-row.AddedToolTokens == row.OriginalTokens {
				t.Notes = []string{"A strategy that changes no result of a " + string(by) + " is left out there."}
				continue
			}
			t.Add(name, row.Strategy, tokens, Percent(row.NetPct), Percent(row.WorstNetPct),
				Percent(row.GrossPct), Percent(row.FirstViewPct), Count(row.Lost))
			name, tokens = "", ""
		}
	}
	return t
}

// largest lists the n groups with most tokens, under the featured strategy.
func (r *report) largest(title string, by replay.Dimension, n int) Table {
	groups := r.groups(by)
	if len(groups) == 0 {
		return Table{}
	}
	t := Table{
		Title: title + ", with " + r.featured(), Names: 1,
		Header: []string{Heading(by), "Calls", "Tokens", "Share", r.net(), "Net, worst", "Gross"},
	}
	for _, g := range groups[:min(n, len(groups))] {
		row := g.under(r.featured())
		t.Add(row.Group, Count(row.Calls), Count(row.OriginalTokens), Share(row.OriginalTokens, r.ranking[0].OriginalTokens),
			Percent(row.NetPct), Percent(row.WorstNetPct), Percent(row.GrossPct))
	}
	if len(groups) > n {
		t.Notes = []string{fmt.Sprintf("The largest %d of %s; tare replay --by %s lists all.", n, Plural(len(groups), string(by)), by)}
	}
	return t
}

func (r *report) tools(n int) Table { return r.largest("Where most tokens go", replay.ByTool, n) }

// reach keeps what the proxy can save apart from what only a hook can.
func (r *report) reach() Table {
	groups := r.groups(replay.ByReach)
	if !slices.ContainsFunc(groups, func(g group) bool { return g[0].Group != replay.ReachMCP }) {
		return Table{}
	}
	names := map[string]string{
		replay.ReachMCP: "MCP (the proxy)", replay.ReachBuiltin: "built-in (only a hook)", replay.ReachNone: "built-in (out of reach)",
	}
	t := Table{
		Title: "MCP and built-in tools, with " + r.featured(), Names: 1,
		Header: []string{"Tools", "Calls", "Tokens", r.net(), "Net, worst", "Saved", "Of the bill"},
	}
	for _, g := range groups {
		row := g.under(r.featured())
		t.Add(names[row.Group], Count(row.Calls), Count(row.OriginalTokens), Percent(row.NetPct), Percent(row.WorstNetPct),
			Dollars(row.SavedUSD), Percent(row.BillPct))
	}
	return t
}
