package gates

import (
	"cmp"
	"slices"
	"time"
)

const (
	// remembered is how many tasks of a size count, so that new habits take over.
	remembered = 30
	// trusted is how many it takes for their spread to replace the fixed margins.
	trusted = 5
	// costly is the share of past tasks that must fit for a plain "proceed".
	costly = 0.75
)

// calibrated charges a task the median of what the user's own have cost.
type calibrated struct {
	fixed
	measured map[Size][]measurement
}

func (g *calibrated) Learn(t Task) {
	all := append(g.measured[t.Size], measurement{t.Points, t.Ended.Sub(t.Started)})
	g.measured[t.Size] = all[max(0, len(all)-remembered):]
}

func (g *calibrated) Decide(r Reading, size Size) Verdict {
	// The assumed figures count as one task, so one odd measurement does not rule.
	known := append([]measurement{size.assumed()}, g.measured[size]...)
	points := func(m measurement) float64 { return m.points }
	took := time.Duration(quantile(known, 0.5, func(m measurement) float64 { return float64(m.took) }))
	share := shareBeforeReset(r, took)
	cost := quantile(known, 0.5, points) * share

	decision := Proceed
	switch {
	case reaches(r.FiveHour, cost, Limit):
		decision = Abort
	case share == 1 && len(g.measured[size]) < trusted:
		decision = byMargins(r.FiveHour, size, cost)
	case reaches(r.FiveHour, quantile(known, costly, points)*share, Limit):
		decision = Downgrade
	}
	v := g.weigh(r, size, cost, decision)
	if share < 1 && !v.Weekly && decision == Proceed {
		v.Reason += " before it resets"
	}
	return v
}

// shareBeforeReset returns how much of a task falls in the present five-hour window.
func shareBeforeReset(r Reading, took time.Duration) float64 {
	if r.FiveHour == nil || !r.FiveHour.end().Before(r.At.Add(took)) {
		return 1
	}
	return float64(r.FiveHour.end().Sub(r.At)) / float64(took)
}

// quantile interpolates between the two nearest measurements.
func quantile(known []measurement, q float64, value func(measurement) float64) float64 {
	slices.SortFunc(known, func(a, b measurement) int { return cmp.Compare(value(a), value(b)) })
	rank := q * float64(len(known)-1)
	below := int(rank)
	low, high := value(known[below]), value(known[min(below+1, len(known)-1)])
	return low + (high-low)*(rank-float64(below))
}
