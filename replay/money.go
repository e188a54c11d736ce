package replay

import (
	"slices"

	"github.com/tare/tare/internal/prices"
)

// A tariff is what more or fewer tokens would have cost at each point of a session.
type tariff struct {
	bill     float64
	priced   bool      // the table knows every model
	standing float64   // a token that every turn reads, as a tool list's is
	carry    []float64 // by turn: a token that it reads first, until the context ends
	cached   []float64 // by turn: a token that it finds in the cache, until the context ends
	trip     []float64 // by turn: one more request just before it
}

// price walks the session turn by turn.
func (t *timeline) price(table prices.Table) tariff {
	n := len(t.turns)
	f := tariff{priced: true, carry: make([]float64, n+1), cached: make([]float64, n+1), trip: make([]float64, n+1)}
	known := newMemo(func(model string) prices.Price {
		price, ok := table.For(model)
		f.priced = f.priced && (ok || !t.recorded)
		return price
	})
	later := 0.0 // what the turns after this one pay for a token that is already there
	for i, turn := range slices.Backward(t.turns) {
		price := known.of(turn.Model)
		uncached := price.Request(float64(turn.Input), float64(turn.CacheWrite-turn.CacheWriteHour), 0, 0) + price.HourWrite(float64(turn.CacheWriteHour))
		f.bill += uncached + price.Request(0, 0, float64(turn.CacheRead), float64(turn.Output))

		fresh := price.Carry(1, 0)
		if tokens := turn.Input + turn.CacheWrite; tokens > 0 {
			fresh = uncached / float64(tokens)
		}
		// A cache that had expired shows as a turn that read less than the last one held.
		before, hit := turn.Prompt(), 0.0
		if i > 0 {
			before = t.turns[i-1].Prompt()
		}
		if !turn.restarts {
			hit = min(1, float64(turn.CacheRead)/float64(max(1, before)))
		}
		again := hit*price.Request(0, 0, 1, 0) + (1-hit)*fresh

		f.carry[i], f.cached[i] = fresh+later, again+later
		f.trip[i] = price.Request(0, 0, float64(before), callOutput)
		f.standing += again
		if later += again; turn.restarts {
			later = 0
		}
	}
	return f
}

// dollars prices what comes into the session before a turn.
func (f tariff) dollars(turn int, e expense) float64 {
	return float64(e.context)*f.carry[turn] + float64(e.trips)*f.trip[turn]
}
