package gates

import "fmt"

// The margins that stand in for not knowing what a task will cost.
const (
	downgradeCurrent   = 90
	downgradeProjected = 95
	downgradeHuge      = 75
)

// pairedPoints is how far the five-hour window must have moved, beside a known
// weekly one, before their ratio is more than rounding.
const pairedPoints = 10

// fixed charges every task of a size the same.
type fixed struct {
	last                       Reading
	fiveHourRise, sevenDayRise float64 // over pairs of readings with no reset between
}

func (g *fixed) Observe(r Reading) {
	if r.FiveHour == nil || r.SevenDay == nil || !r.FiveHour.ReadAt.Equal(r.SevenDay.ReadAt) {
		return
	}
	if r.FiveHour.Continues(g.last.FiveHour) && r.SevenDay.Continues(g.last.SevenDay) {
		g.fiveHourRise += r.FiveHour.Pct - g.last.FiveHour.Pct
		g.sevenDayRise += r.SevenDay.Pct - g.last.SevenDay.Pct
	}
	g.last = r
}

func (g *fixed) Learn(Task) {}

func (g *fixed) Decide(r Reading, size Size) Verdict {
	cost := size.assumed().points
	return g.weigh(r, size, cost, byMargins(r.FiveHour, size, cost))
}

// weigh returns the graver of the five-hour window's decision and the weekly one's.
func (g *fixed) weigh(r Reading, size Size, cost float64, fiveHour Decision) Verdict {
	v := Verdict{Decision: fiveHour, FiveHourCost: cost}
	if r.FiveHour == nil && r.SevenDay == nil {
		v.Reason = "there is no figure to check"
		return v
	}
	if g.fiveHourRise >= pairedPoints {
		v.SevenDayCost = cost * min(g.sevenDayRise/g.fiveHourRise, 1)
	}
	// On a tie the weekly window decides, as it is the longer wait.
	weekly := byMargins(r.SevenDay, size, v.SevenDayCost)
	if weekly == Abort || weekly == Downgrade && fiveHour != Abort || r.FiveHour == nil {
		v.Decision, v.Weekly = weekly, true
		v.Reason = explain("weekly", r.SevenDay, size, v.SevenDayCost, weekly)
	} else {
		v.Reason = explain("five-hour", r.FiveHour, size, cost, fiveHour)
	}
	return v
}

func byMargins(w *Window, size Size, cost float64) Decision {
	switch {
	case reaches(w, cost, Limit):
		return Abort
	case reaches(w, 0, downgradeCurrent), reaches(w, cost, downgradeProjected), size == Huge && reaches(w, 0, downgradeHuge):
		return Downgrade
	}
	return Proceed
}

func reaches(w *Window, cost, threshold float64) bool {
	return w != nil && w.Pct+cost >= threshold
}

func explain(name string, w *Window, size Size, cost float64, decision Decision) string {
	facts := fmt.Sprintf("the %s window is at %g%%", name, Round(w.Pct))
	if cost > 0 {
		facts += fmt.Sprintf(", and a %s task would take it to %g%%", size, Round(w.Pct+cost))
	}
	switch decision {
	case Abort:
		return facts + ": wait for the reset"
	case Downgrade:
		return facts + ": narrow the task or use a cheaper model"
	default:
		return facts
	}
}
