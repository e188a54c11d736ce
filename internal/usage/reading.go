// Package usage lets an agent see its subscription limit:
//
//  1. A source reports figures: Claude Code's status line, or, if the user has
//     switched it on, the OAuth endpoint.
//  2. What is new in a report is appended to the [History].
//  3. The server's tools, the prompt hook and gate replay read it back.
//
// The history is only appended to, and is read from its end, so that any number
// of sessions can share it and its length costs them nothing.
package usage

import (
	"cmp"
	"time"

	"github.com/tare/tare/strategies/gates"
)

// Week is the length of the long windows.
const Week = 7 * 24 * time.Hour

// A Reading is all that was known at one time. Each figure has its own time
// too, as a source may report only some.
type Reading struct {
	At       time.Time     `json:"t"`
	FiveHour *gates.Window `json:"five_hour,omitzero"`
	SevenDay *gates.Window `json:"seven_day,omitzero"`
	Sonnet   *gates.Window `json:"seven_day_sonnet,omitzero"`
	Extra    *Extra        `json:"extra_usage,omitzero"`
}

// Extra is paid usage beyond the subscription, as the endpoint words it. Money is in cents.
type Extra struct {
	Enabled      bool      `json:"is_enabled"`
	MonthlyLimit *float64  `json:"monthly_limit"`
	UsedCredits  *float64  `json:"used_credits"`
	Utilization  *float64  `json:"utilization"`
	Currency     string    `json:"currency,omitzero"`
	ReadAt       time.Time `json:"read_at,omitzero"`
}

// windowNames are what a person calls [Reading.windows].
var windowNames = [...]string{"five-hour", "weekly", "weekly Sonnet"}

func (r Reading) windows() [3]*gates.Window {
	return [...]*gates.Window{r.FiveHour, r.SevenDay, r.Sonnet}
}

// ReadAt returns the time of the newest figure, or zero if there is none.
func (r Reading) ReadAt() (newest time.Time) {
	for _, w := range r.windows() {
		if w != nil && w.ReadAt.After(newest) {
			newest = w.ReadAt
		}
	}
	return newest
}

// AsOf returns what r says of a later time: the windows that have not reset.
func (r Reading) AsOf(now time.Time) Reading {
	later := Reading{At: now, FiveHour: r.FiveHour.At(now), SevenDay: r.SevenDay.At(now), Sonnet: r.Sonnet.At(now)}
	if r.Extra != nil && now.Sub(r.Extra.ReadAt) < Week {
		later.Extra = r.Extra
	}
	return later
}

func (r Reading) gated() gates.Reading {
	return gates.Reading{At: r.At, FiveHour: r.FiveHour, SevenDay: r.SevenDay}
}

// stamped returns r with its own time on each figure that has none.
func (r Reading) stamped() Reading {
	for _, w := range r.windows() {
		if w != nil && w.ReadAt.IsZero() {
			w.ReadAt = r.At
		}
	}
	if r.Extra != nil && r.Extra.ReadAt.IsZero() {
		r.Extra.ReadAt = r.At
	}
	return r
}

// merge returns what is known once a report has come in. An idle terminal
// repeats what it heard long ago, so a figure that is behind is ignored.
func (r Reading) merge(report Reading) Reading {
	newer := func(known, reported *gates.Window) *gates.Window {
		if reported == nil || behind(reported, known) {
			return known
		}
		return reported
	}
	return Reading{
		At:       report.At,
		FiveHour: newer(r.FiveHour, report.FiveHour),
		SevenDay: newer(r.SevenDay, report.SevenDay),
		Sonnet:   newer(r.Sonnet, report.Sonnet),
		Extra:    cmp.Or(report.Extra, r.Extra),
	}
}

// behind reports whether a figure is lower than the known one of its window,
// or is of an earlier window.
func behind(reported, known *gates.Window) bool {
	switch {
	case reported == nil || known == nil:
		return false
	case reported.Continues(known):
		return reported.Pct < known.Pct || reported.Pct == known.Pct && reported.ReadAt.Before(known.ReadAt)
	default:
		// A reset further off than any window lasts is a fault, and must not shut out all later ones.
		return !reported.ResetsAt.IsZero() && reported.ResetsAt.Before(known.ResetsAt) && known.ResetsAt.Sub(known.ReadAt) < 2*Week
	}
}
