package replay

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tare/tare/strategies"
)

// How much evidence a rule takes.
const (
	folds       = 10   // a server's files are dealt into this many groups, and each is left out in turn
	leastFolds  = 3    // with fewer, leaving one out says nothing
	leastGain   = 0.01 // of the tokens that the rule governs
	defaultName = "default"
	compactName = "compact"
)

// thresholds are tried for the default strategy. A result under the threshold
// is shown as compact shows it, so their costs follow from those two's rows.
var thresholds = [...]int{2000, 4000, 8000, 16000}

// A choice is what a rule may set.
type choice struct {
	strategy  string
	threshold int
}

// A trial is a choice's cost on some calls.
type trial struct {
	cost  float64
	worst float64 // on sessions with mined needs, had every result been needed whole
	lost  int
}

// A fold is some sessions' calls of one tool.
type fold struct {
	original float64
	trials   map[choice]trial
}

// evidence is folds that can be left out one by one.
type evidence [folds]fold

// A tuner sums each choice's cost by server, tool and fold. It leaves tool
// lists out: a policy offers expand_content everywhere if any rule needs it,
// so a rule for one server can claim no saving there.
type tuner struct {
	servers map[string]*serverEvidence
}

type serverEvidence struct {
	inputs, lastInput int
	tools             map[string]*evidence
}

// server returns a server's evidence and the fold of an input. A file's
// sessions share a fold, as subagents resemble their parent.
func (t *tuner) server(name string, input int) (*serverEvidence, int) {
	if t.servers == nil {
		t.servers = map[string]*serverEvidence{}
	}
	s := t.servers[name]
	if s == nil {
		s = &serverEvidence{lastInput: input, tools: map[string]*evidence{}}
		t.servers[name] = s
	}
	s.inputs += count(input != s.lastInput)
	s.lastInput = input
	return s, s.inputs % folds
}

// add takes the rows of whole sessions.
func (t *tuner) add(rows Rows) {
	type call struct {
		session, strategy string
		place             int
	}
	mined, lost := map[string]bool{}, map[call]bool{}
	for _, row := range rows.Sessions {
		mined[row.Session] = row.Needs == string(Mined)
	}
	for _, row := range rows.Needs {
		if row.Lost {
			lost[call{row.Session, row.Strategy, row.Call}] = true
		}
	}
	trialOf := func(row CallRow) trial {
		return trial{
			cost:  row.Cost,
			worst: float64(row.WorstCost * count(mined[row.Session])),
			lost:  count(lost[call{row.Session, row.Strategy, row.Call}]),
		}
	}
	for calls := rows.Calls; len(calls) > 0; {
		first, n := calls[0], 1
		for n < len(calls) && calls[n].Call == first.Call && calls[n].Session == first.Session {
			n++
		}
		server, i := t.server(first.Server, first.Input)
		if server.tools[first.Tool] == nil {
			server.tools[first.Tool] = new(evidence)
		}
		server.tools[first.Tool][i].addCall(calls[:n], trialOf)
		calls = calls[n:]
	}
}

// addCall takes one call's row for each strategy.
func (f *fold) addCall(rows []CallRow, trialOf func(CallRow) trial) {
	f.original += rows[0].Original
	for _, row := range rows {
		f.add(choice{strategy: row.Strategy}, trialOf(row))
	}
	whole := slices.IndexFunc(rows, func(row CallRow) bool { return row.Strategy == compactName })
	excerpt := slices.IndexFunc(rows, func(row CallRow) bool { return row.Strategy == defaultName })
	if whole < 0 || excerpt < 0 {
		return
	}
	for _, threshold := range thresholds {
		row := rows[excerpt]
		if !row.Spilled && rows[whole].View <= float64(threshold) {
			row = rows[whole]
		}
		f.add(choice{defaultName, threshold}, trialOf(row))
	}
}

func (f *fold) add(c choice, more trial) {
	if f.trials == nil {
		f.trials = map[choice]trial{}
	}
	f.trials[c] = f.trials[c].plus(more)
}

func (t trial) plus(more trial) trial {
	return trial{t.cost + more.cost, t.worst + more.worst, t.lost + more.lost}
}

// A foldSet has a bit for each fold that is in a fit.
type foldSet uint16

const allFolds foldSet = 1<<folds - 1

func only(i int) foldSet { return 1 << i }

func (e *evidence) total(c choice, in foldSet) (sum trial) {
	for i, f := range e {
		if in&only(i) != 0 {
			sum = sum.plus(f.trials[c])
		}
	}
	return sum
}

// best returns the cheapest choice that loses no need, and in the worst case
// is no dearer than base or the guard. A tie goes to base.
func (e *evidence) best(choices []choice, base, guard choice, in foldSet) choice {
	best, least := base, e.total(base, in).cost
	ceiling := min(e.total(base, in).worst, e.total(guard, in).worst)
	for _, c := range choices {
		if t := e.total(c, in); t.cost < least && t.lost == 0 && t.worst <= ceiling {
			best, least = c, t.cost
		}
	}
	return best
}

// A verdict is the choice for a server or tool, and how it did on sessions left out.
type verdict struct {
	choice
	gain, original float64 // tokens
	folds          int
}

// decide departs from base only if choosing without each fold, in turn, gains
// on the folds left out, and gains on more of them than it loses on.
func (e *evidence) decide(choices []choice, base, guard choice, in foldSet) verdict {
	v := verdict{choice: e.best(choices, base, guard, in)}
	lead := 0
	for i, f := range e {
		if in&only(i) == 0 || f.trials == nil {
			continue
		}
		gain := f.trials[base].cost - f.trials[e.best(choices, base, guard, in&^only(i))].cost
		v.gain, v.original, v.folds = v.gain+gain, v.original+f.original, v.folds+1
		lead += cmp.Compare(gain, 0)
	}
	if v.folds < leastFolds || v.gain <= leastGain*v.original || lead <= 0 {
		v.choice = base
	}
	return v
}

// A serverPlan is the verdicts for one server and for each of its tools.
type serverPlan struct {
	verdict
	tools map[string]verdict
}

// plan decides for the server as a whole, then for each tool against that.
func (s *serverEvidence) plan(choices []choice, base choice, in foldSet) serverPlan {
	var whole evidence
	for _, tool := range slices.Sorted(maps.Keys(s.tools)) {
		whole.merge(s.tools[tool])
	}
	plan := serverPlan{whole.decide(choices, base, base, in), map[string]verdict{}}
	// A tool's rule can change the threshold that it inherits, but not unset it.
	choices = slices.DeleteFunc(slices.Clone(choices), func(c choice) bool {
		return plan.threshold > 0 && c == choice{strategy: defaultName}
	})
	for tool, e := range s.tools {
		plan.tools[tool] = e.decide(choices, plan.choice, base, in)
	}
	return plan
}

func (e *evidence) merge(more *evidence) {
	for i, f := range more {
		e[i].original += f.original
		for c, t := range f.trials {
			e[i].add(c, t)
		}
	}
}

// heldOutGain repeats the whole planning without each fold, and returns the
// tokens that those plans save over base on the folds that they never saw.
func (s *serverEvidence) heldOutGain(choices []choice, base choice) (gain float64) {
	for i := range min(folds, s.inputs+1) {
		plan := s.plan(choices, base, allFolds&^only(i))
		for _, tool := range slices.Sorted(maps.Keys(s.tools)) {
			trials := s.tools[tool][i].trials
			gain += trials[base].cost - trials[plan.tools[tool].choice].cost
		}
	}
	return gain
}

// choicesOf returns the row of the strategy to start from, and what rules may
// choose: what the proxy can run, and what needs no longer a tool list.
func choicesOf(ranking []SummaryRow) (base SummaryRow, choices []choice) {
	runnable := slices.DeleteFunc(ranking, func(row SummaryRow) bool {
		return !slices.Contains(strategies.Names(), row.Name) || row.Name == "truncate"
	})
	if len(runnable) == 0 {
		return base, nil
	}
	base = runnable[max(0, slices.IndexFunc(runnable, func(row SummaryRow) bool { return row.Name == defaultName }))]
	for _, row := range runnable {
		// Beside default, preview would be searched and take its threshold, which is not what was scored.
		if row.Name == base.Name || row.AddedToolTokens <= base.AddedToolTokens && row.Name != "preview" {
			choices = append(choices, choice{strategy: row.Name})
		}
	}
	if base.Name == defaultName && slices.Contains(choices, choice{strategy: compactName}) {
		for _, threshold := range thresholds {
			choices = append(choices, choice{defaultName, threshold})
		}
	}
	return base, choices
}
