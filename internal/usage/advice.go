package usage

import (
	"time"

	"github.com/tare/tare/strategies/gates"
)

// gateMemory is how far back a gate is shown the history.
const gateMemory = 4 * Week

// advice is the answer of should_proceed.
type advice struct {
	Decision  gates.Decision `json:"decision"`
	Reason    string         `json:"reason"`
	Current   figures        `json:"current"`
	Projected figures        `json:"projected"`
	Window    string         `json:"window,omitzero"` // the one that decided
	ResetsAt  *time.Time     `json:"resets_at"`
	Gate      string         `json:"gate"`
}

type figures struct {
	FiveHour *float64 `json:"five_hour_pct"`
	SevenDay *float64 `json:"seven_day_pct"`
}

// advise shows a gate the past, and asks it about a task that would start now.
func (p Past) advise(name string, size gates.Size, now time.Time) (advice, error) {
	gate, err := gates.New(name)
	if err != nil {
		return advice{}, err
	}
	for _, r := range p.Readings {
		gate.Observe(r.gated())
	}
	for _, task := range p.Tasks {
		gate.Learn(task)
	}
	r := p.Latest().AsOf(now)
	verdict := gate.Decide(r.gated(), size)
	a := advice{
		Decision:  verdict.Decision,
		Reason:    sentences(verdict.Reason, p.Latest().caveat(now)),
		Current:   figures{plus(r.FiveHour, 0), plus(r.SevenDay, 0)},
		Projected: figures{plus(r.FiveHour, verdict.FiveHourCost), plus(r.SevenDay, verdict.SevenDayCost)},
		Gate:      name,
	}
	if verdict.Weekly {
		a.Window, a.ResetsAt = "seven_day", instant(r.SevenDay.ResetsAt)
	} else if r.FiveHour != nil {
		a.Window, a.ResetsAt = "five_hour", instant(r.FiveHour.ResetsAt)
	}
	return a, nil
}

func plus(w *gates.Window, cost float64) *float64 {
	if w == nil {
		return nil
	}
	return new(gates.Round(w.Pct + cost))
}
