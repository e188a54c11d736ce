package reports

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tare/tare/replay"
)

// about says what was replayed, and how.
func (r *report) about() Table {
	scope := r.scope()
	if len(r.ranking) > 0 {
		scope += ", " + Plural(r.ranking[0].OriginalTokens, "token") + " of tool output (o200k_base)"
	}
	if r.run.Shards > 1 {
		scope += fmt.Sprintf("; only shard %d of %d", r.run.Shard, r.run.Shards)
	}
	return Table{Notes: []string{scope + ".", fmt.Sprintf("%s; toll: %d tokens a round trip.", Heading(r.settings()), r.run.Toll)}}
}

func (r *report) scope() string {
	return Plural(r.corpus.Sessions, "session") + ", " + Plural(r.corpus.Calls, "call")
}

func (r *report) settings() string {
	s := "needs: " + mix(r.corpus.Needs) + "; host: " + mix(r.corpus.Hosts)
	if r.run.LookingFor {
		s += "; looking_for"
	}
	return s
}

// mix names the one setting of all sessions, or each with its count.
func mix(sessions map[string]int) string {
	names := slices.Sorted(maps.Keys(sessions))
	if len(names) == 0 {
		return "none"
	}
	if len(names) > 1 {
		for i, name := range names {
			names[i] = fmt.Sprintf("%s (%d)", name, sessions[name])
		}
	}
	return strings.Join(names, ", ")
}

// mined reports whether net is a best case, as mining finds fewer needs than there were.
func (r *report) mined() bool { return r.corpus.Needs["mined"] > 0 }

// net is the heading of the net saving.
func (r *report) net() string {
	if r.mined() {
		return "Net, best"
	}
	return "Net"
}

func (r *report) rankingTable() Table {
	if r.corpus.Calls == 0 {
		return Table{Notes: []string{"There are no tool calls to rank strategies on."}}
	}
	t := Table{Names: 1, Header: []string{"Strategy", r.net(), "95% interval", "Net, worst", "Gross", "First view", "Lost", "Of bill"}}
	for _, row := range r.ranking {
		t.Add(row.Name, Percent(row.NetPct), tenths(row.NetLowPct)+" to "+tenths(row.NetHighPct),
			Percent(row.WorstNetPct), Percent(row.GrossPct), Percent(row.FirstViewPct), Count(row.Lost), Percent(row.BillPct))
	}
	ends := "Worst: had every result been needed whole."
	if r.mined() {
		ends = "Best: only what the agent went on to use was needed. Worst: all of it was. Expect a figure between the two."
	}
	t.Notes = append(r.verdict(), "Gross is what a strategy hides at first; net is what is left after paying to get "+
		"needed content back. "+ends+" First view: needs met with no round trip.")
	if r.corpus.Sessions < 2 {
		return t.without("95% interval")
	}
	return t
}

// verdict names the winner, and the neighbours that it would be wrong to rank.
func (r *report) verdict() []string {
	notes := []string{"No winner: every strategy lost a need."}
	if best := r.ranking[0]; best.Winner {
		notes[0] = fmt.Sprintf("Winner: %s, %s net with nothing lost.", best.Name, Percent(best.NetPct))
	}
	var ties []string
	for i, row := range r.ranking {
		switch {
		case i > 0 && r.ranking[i-1].TiedWithNext:
			ties[len(ties)-1] += " ~ " + row.Name
		case row.TiedWithNext:
			ties = append(ties, row.Name)
		}
	}
	if len(ties) > 0 {
		notes = append(notes, "Neighbours that can't be told apart on these sessions: "+strings.Join(ties, "; ")+".")
	}
	return notes
}

func (r *report) money() Table {
	if r.corpus.Calls == 0 || r.corpus.BillUSD == 0 {
		return Table{}
	}
	t := Table{
		Title: "Money", Names: 1,
		Header: []string{"Strategy", "Saved", "Of tool output", "Of the bill", "Saved, worst", "Of the bill, worst"},
	}
	for _, row := range r.ranking {
		t.Add(row.Name, Dollars(row.SavedUSD), Percent(row.OutputPct), Percent(row.BillPct), Dollars(row.WorstSavedUSD), Percent(row.WorstBillPct))
	}
	return t
}

func (r *report) history() Table {
	t := Table{
		Title: "History compression", Names: 1,
		Header: []string{"Strategy", "Tokens kept", "Requests kept", "Values in view", "Within one search", "Saved"},
	}
	for _, row := range r.tally.History() {
		t.Add(row.Strategy, Share(row.Kept, row.Original), Share(row.RequestsKept, row.Requests),
			Share(row.InView, row.Values), Share(row.InView+row.OneSearch, row.Values), Dollars(row.SavedUSD))
		t.Notes = []string{"Values are those needed after the cut. Saved is after paying for the cache that the cut breaks."}
	}
	return t
}

func (r *report) discovery() Table {
	t := Table{Title: "Tool discovery", Names: 1, Header: []string{"Listing", "Tokens", "Net", "If deferred", "Tools used", "Missed"}}
	for _, row := range r.tally.Discovery() {
		t.Add(row.Discovery, Count(row.Cost), Share(row.Original-row.Cost, row.Original), Count(row.Deferred), Count(row.Used), Count(row.Missed))
		t.Notes = []string{
			"Tokens are those of tool lists, searches and tolls. If deferred: on a host that loads a schema only when it is needed. " +
				"Missed: not found by the first search.",
			r.breakEven(row),
		}
	}
	return t
}

func (r *report) breakEven(row replay.DiscoveryRow) string {
	tools := r.tally.BreakEven()
	if tools == 0 {
		return "No tool was called, so this leaves out the searches that smart mode needs."
	}
	return fmt.Sprintf("Where a host loads every schema, smart mode pays from about %s; a session here lists %s.",
		Plural(tools, "tool"), Count(row.Tools/max(row.Sessions, 1)))
}
