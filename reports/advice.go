package reports

import (
	"fmt"
	"strings"

	"github.com/tare/tare/replay"
)

// inShort says what tool output cost, what could have been saved, and what to run.
func (r *report) inShort() Table {
	if r.corpus.Calls == 0 {
		return Table{}
	}
	t := Table{Title: "In short"}
	if r.corpus.BillUSD > 0 {
		t.Notes = []string{r.spending(), r.saving()}
	}
	t.Notes = append(t.Notes, r.tuned.String())
	if r.tuned.Scored {
		t.Notes = append(t.Notes, r.nextStep())
	}
	return t
}

func (r *report) spending() string {
	note := fmt.Sprintf("Tool output cost %s of a bill of %s, at the API prices of %s.",
		Dollars(r.ranking[0].OriginalUSD), Dollars(r.corpus.BillUSD), r.run.PricesDate)
	if estimated := r.corpus.Sessions - r.corpus.RecordedSessions; estimated > 0 {
		note += fmt.Sprintf(" The bill is an estimate for %s with no recorded usage.", Plural(estimated, "session"))
	}
	if r.corpus.UnpricedSessions > 0 {
		note += fmt.Sprintf(" The price table's default model stands in for %s.", Plural(r.corpus.UnpricedSessions, "session"))
	}
	return note
}

func (r *report) saving() string {
	best := r.ranking[0]
	if !best.Winner || best.NetPct <= 0 {
		return "No strategy here would have saved tokens and lost nothing."
	}
	return fmt.Sprintf("With %s you would have saved %s: %s of that cost and %s of the bill (at worst %s, %s).", best.Name,
		Dollars(best.SavedUSD), Percent(best.OutputPct), Percent(best.BillPct), Dollars(best.WorstSavedUSD), Percent(best.WorstBillPct))
}

// nextStep names the commands that reach the tools on which the policy saves.
func (r *report) nextStep() string {
	if r.tuned.NetPct <= 0 {
		return "To run: nothing, for sessions like these."
	}
	var flag string
	tuned := len(r.tuned.Rules) > 0
	if tuned {
		flag = " --policy DIR/policy.yaml"
	} else if r.tuned.Base != "default" {
		flag = " --policy " + r.tuned.Base
	}
	var commands []string
	for _, g := range r.groups(replay.ByReach) {
		switch row := g.under(r.tuned.Base); {
		case row.NetPct <= 0 && !tuned:
		case row.Group == replay.ReachMCP:
			commands = append(commands, "'tare install HOST"+flag+"' for MCP tools")
		case row.Group == replay.ReachBuiltin:
			commands = append(commands, "'tare install claude-code --hooks"+flag+"' for built-in tools")
		}
	}
	step := "To run: " + strings.Join(commands, ", and ") + "."
	if tuned {
		step += " DIR is the folder of --out."
	}
	return step
}
