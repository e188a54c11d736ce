package replay

import (
	"math"
	"strings"
	"testing"

	"github.com/tare/tare/strategies"
)

// costs are what default and compact made of a call of 100,000 tokens.
type costs struct{ byDefault, compact, compactWorst float64 }

const oddServer, oddTool = "a: \"server\" #\n", "yes"

// tallyOf makes a session of each costs, with a second tool on which default is better.
func tallyOf(mode Mode, sessions ...costs) *Tally {
	tally := new(Tally)
	for i, c := range sessions {
		row := func(call int, tool, strategy string, cost, worst float64) CallRow {
			return CallRow{Input: i, Call: call, Server: oddServer, Tool: tool, Strategy: strategy, Original: 1e5, View: 1e5, Cost: cost, WorstCost: int(worst)}
		}
		tally.Add(Rows{Sessions: []SessionRow{{Input: i, Needs: string(mode)}}, Calls: []CallRow{
			row(1, oddTool, defaultName, c.byDefault, 1e5), row(1, oddTool, compactName, c.compact, c.compactWorst),
			row(2, "other", defaultName, 1e4, 1e5), row(2, "other", compactName, 1e5, 1e5),
		}})
	}
	return tally
}

func TestTuneDepartsOnlyWhereTheGainHolds(t *testing.T) {
	wins, loses, risky := costs{9e4, 5e4, 5e4}, costs{5e4, 5.5e4, 5.5e4}, costs{9e4, 5e4, 2e5}
	for name, c := range map[string]struct {
		tally *Tally
		want  string
	}{
		"a steady gain":          {tallyOf(Mined, wins, wins, wins, wins), compactName},
		"too few sessions":       {tallyOf(Mined, wins, wins), defaultName},
		"one lucky session":      {tallyOf(Mined, wins, loses, loses, loses), defaultName},
		"dearer if needed whole": {tallyOf(Mined, risky, risky, risky, risky), defaultName},
		"the same, on labels":    {tallyOf(Labelled, risky, risky, risky, risky), compactName},
	} {
		tuned := c.tally.Tune(RunRow{})
		policy, err := strategies.ParsePolicy(tuned.YAML())
		if err != nil {
			t.Fatalf("%s: %v in\n%s", name, err, tuned.YAML())
		}
		if policy.For(oddServer, oddTool).Strategy != c.want || policy.For(oddServer, "other").Strategy != defaultName {
			t.Errorf("%s: want %s in\n%s", name, c.want, tuned.YAML())
		}
		if c.want == compactName && (tuned.NetPct != 70 || tuned.BaseNetPct != 50 || !strings.Contains(string(tuned.YAML()), "compact # ")) {
			t.Errorf("%s: got %+v", name, tuned)
		}
	}
}

func TestTuneReportsTheHeldOutFigure(t *testing.T) {
	// Five gains in eight still speak for a rule without any one of them; three in five do not.
	wins, even := costs{9e4, 5e4, 5e4}, costs{5e4, 5.1e4, 5e4}
	tuned := tallyOf(Labelled, wins, wins, wins, wins, wins, even, even, even).Tune(RunRow{})
	if len(tuned.Rules) != 1 || tuned.NetPct <= tuned.BaseNetPct {
		t.Fatalf("got %+v", tuned)
	}
	if tuned = tallyOf(Labelled, wins, wins, wins, even, even).Tune(RunRow{}); len(tuned.Rules) != 0 || tuned.NetPct != tuned.BaseNetPct {
		t.Errorf("a gain that exists only in the fit was reported: %+v", tuned)
	}
}

func TestThresholdsCostWhatTheTunerDerives(t *testing.T) {
	limit := thresholds[1]
	actual := Policy("real", strategies.Policy{Rule: strategies.Rule{Threshold: limit}})
	_, tally := run(t, Options{Paths: []string{corpus}, Candidates: append(Builtin(compactName, defaultName), actual)})
	var derived, measured, original float64
	for _, server := range tally.tuner.servers {
		for _, tool := range server.tools {
			derived += tool.total(choice{defaultName, limit}, allFolds).cost
			measured += tool.total(choice{strategy: actual.Name}, allFolds).cost
			original += tool.total(choice{strategy: compactName}, allFolds).cost
		}
	}
	if math.Abs(derived-measured) > original/1000 {
		t.Errorf("derived %.0f tokens, measured %.0f", derived, measured)
	}
}

func TestIntervalsTellNoiseFromAGap(t *testing.T) {
	better, worse := costs{5e4, 9e4, 0}, costs{1.5e5, 1e4, 0}
	gap := tallyOf(Labelled, better, better, better, costs{2e4, 9e4, 0}).Summary()[0]
	if gap.TiedWithNext || !gap.Winner || gap.NetLowPct >= gap.NetPct || gap.NetHighPct <= gap.NetPct {
		t.Errorf("got %+v", gap)
	}
	if noisy := tallyOf(Labelled, better, worse, worse, better, worse).Summary()[0]; !noisy.TiedWithNext {
		t.Errorf("got %+v", noisy)
	}
}

func TestTheWorstCaseIsNeverTheBetterOne(t *testing.T) {
	tally := tallyOf(Mined, costs{3e5, 3e5, 0})
	for _, row := range tally.Summary() {
		if row.NetPct >= 0 || row.WorstNetPct != row.NetPct {
			t.Errorf("got %+v", row)
		}
	}
	if said := tally.Tune(RunRow{}).String(); !strings.Contains(said, "more than running no saver") {
		t.Errorf("a policy that loses is offered as: %s", said)
	}
}
