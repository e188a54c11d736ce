// Package quota scores the usage gates on a user's past:
//
//  1. A [Timeline] holds readings and tasks. It comes from a usage history
//     ([Recorded]), or from priced requests under a stated limit ([Simulated]).
//  2. [Replay] asks each gate about each task, having shown it only the
//     readings and finished tasks from before.
//  3. What followed in the timeline says whether the advice was right.
//
// Advice does not change the timeline, so all gates face the same tasks.
package quota

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/tare/tare/strategies/gates"
)

// A Timeline is a user's past.
type Timeline struct {
	Readings []gates.Reading // oldest first
	Tasks    []gates.Task    // in any order
	LimitUSD float64         // set if simulated
}

// Replay scores every gate.
func Replay(t Timeline) Run {
	trials := t.trials()
	var run Run
	for _, name := range gates.Names() {
		decisions := t.decide(name, trials)
		run.Decisions = append(run.Decisions, decisions...)
		run.Scores = append(run.Scores, t.score(name, decisions))
	}
	slices.SortStableFunc(run.Scores, func(a, b Score) int {
		return cmp.Or(cmp.Compare(a.Mistakes, b.Mistakes), cmp.Compare(a.ForecastError, b.ForecastError))
	})
	if !slices.ContainsFunc(trials, func(t trial) bool { return t.hitLimit }) {
		run.Warnings = append(run.Warnings, "no task reached the limit, so no gate had a cut-off to prevent")
	}
	return run
}

// A trial is a task with the usage before it, and whether it ran into a limit.
type trial struct {
	gates.Task
	before   gates.Reading
	hitLimit bool
}

// trials returns the tasks by their start. Those that began with a window
// already full could not run whatever a gate said, and are left out.
func (t Timeline) trials() []trial {
	var trials []trial
	for _, task := range t.Tasks {
		first := t.until(task.Started)
		before := gates.Reading{At: task.Started}
		if first > 0 {
			before = t.Readings[first-1].AsOf(task.Started)
		}
		if !full(before) {
			during := t.Readings[first:max(first, t.until(task.Ended))]
			trials = append(trials, trial{task, before, slices.ContainsFunc(during, full)})
		}
	}
	slices.SortStableFunc(trials, func(a, b trial) int { return a.Started.Compare(b.Started) })
	return trials
}

// until returns how many readings had been made by a time.
func (t Timeline) until(now time.Time) int {
	return sort.Search(len(t.Readings), func(i int) bool { return t.Readings[i].At.After(now) })
}

func full(r gates.Reading) bool {
	return used(r.FiveHour.At(r.At)) >= gates.Limit || used(r.SevenDay.At(r.At)) >= gates.Limit
}

func used(w *gates.Window) float64 {
	if w == nil {
		return 0
	}
	return w.Pct
}

func (t Timeline) decide(name string, trials []trial) []Decision {
	gate, _ := gates.New(name)
	readings := t.Readings
	unfinished := slices.SortedStableFunc(slices.Values(trials), func(a, b trial) int { return a.Ended.Compare(b.Ended) })
	decisions := make([]Decision, len(trials))
	for i, task := range trials {
		for ; len(readings) > 0 && !readings[0].At.After(task.Started); readings = readings[1:] {
			gate.Observe(readings[0])
		}
		for ; len(unfinished) > 0 && unfinished[0].precedes(task); unfinished = unfinished[1:] {
			if !unfinished[0].hitLimit { // or its cost is only a lower bound
				gate.Learn(unfinished[0].Task)
			}
		}
		verdict := gate.Decide(task.before, task.Size)
		current := used(task.before.FiveHour)
		decisions[i] = Decision{
			Gate: name, Started: task.Started, Size: string(task.Size), Decision: string(verdict.Decision),
			CurrentPct:        gates.Round(current),
			ProjectedPct:      gates.Round(current + verdict.FiveHourCost),
			ActualPct:         gates.Round(current + task.Points),
			CutOff:            verdict.Decision == gates.Proceed && task.hitLimit,
			StoppedNeedlessly: verdict.Decision != gates.Proceed && !task.hitLimit,
			Simulated:         t.LimitUSD > 0,
		}
	}
	return decisions
}

func (t trial) precedes(next trial) bool {
	return t.Started.Before(next.Started) && !t.Ended.After(next.Started)
}

func (t Timeline) score(name string, decisions []Decision) Score {
	s := Score{Gate: name, Tasks: len(decisions), Simulated: t.LimitUSD > 0, LimitUSD: t.LimitUSD}
	for _, d := range decisions {
		switch gates.Decision(d.Decision) {
		case gates.Downgrade:
			s.Downgraded++
		case gates.Abort:
			s.Aborted++
		}
		if d.CutOff {
			s.CutOff++
		}
		if d.StoppedNeedlessly {
			s.StoppedNeedlessly++
		}
		s.ForecastError += math.Abs(d.ProjectedPct-d.ActualPct) / float64(len(decisions))
	}
	s.Mistakes, s.ForecastError = s.CutOff+s.StoppedNeedlessly, gates.Round(s.ForecastError)
	return s
}
