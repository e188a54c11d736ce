package replay

import (
	"math/rand/v2"
	"slices"
)

// resamples is enough to place the ends of a 95% interval within a few tenths of a point.
const resamples = 1000

// A sample is one session's cost with the host alone, and with each strategy.
type sample struct {
	original float64
	costs    []float64 // in the order of Tally.strategies
}

func (t *Tally) addSamples(rows Rows) {
	type session struct {
		input int
		name  string
	}
	places := map[session]int{}
	charge := func(key session, strategy string, original, cost float64) {
		if _, met := places[key]; !met {
			places[key] = len(t.samples)
			t.samples = append(t.samples, sample{costs: make([]float64, len(t.strategies))})
		}
		s, i := &t.samples[places[key]], slices.Index(t.strategies, strategy)
		s.costs[i] += cost
		if i == 0 {
			s.original += original
		}
	}
	for _, row := range rows.Calls {
		charge(session{row.Input, row.Session}, row.Strategy, row.Original, row.Cost)
	}
	for _, row := range rows.Lists {
		charge(session{row.Input, row.Session}, row.Strategy, 0, float64(row.Added))
	}
}

// resample returns each strategy's net on corpora drawn from the sessions with
// replacement. All strategies share the draws, so their nets can be compared.
func (t *Tally) resample() map[string][]float64 {
	random := rand.New(rand.NewPCG(1, 1))
	nets := map[string][]float64{}
	for range resamples {
		original, costs := 0.0, make([]float64, len(t.strategies))
		for range t.samples {
			drawn := t.samples[random.IntN(len(t.samples))]
			original += drawn.original
			for i, cost := range drawn.costs {
				costs[i] += cost
			}
		}
		for i, name := range t.strategies {
			nets[name] = append(nets[name], percent(original-costs[i], original))
		}
	}
	return nets
}

// interval returns the bounds of the middle 95% of values.
func interval(values []float64) (low, high float64) {
	sorted := slices.Sorted(slices.Values(values))
	tail := len(sorted) / 40
	return sorted[tail], sorted[len(sorted)-1-tail]
}

// tied reports whether the interval of the paired differences holds zero.
func tied(a, b []float64) bool {
	gaps := make([]float64, len(a))
	for i := range gaps {
		gaps[i] = a[i] - b[i]
	}
	low, high := interval(gaps)
	return low <= 0 && 0 <= high
}
