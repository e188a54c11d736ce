package gates

import (
	"math"
	"time"
)

// Limit is the figure at which a window is used up.
const Limit = 100

// FiveHours is the length of the short window.
const FiveHours = 5 * time.Hour

// resetJitter is how far two reports of one window's reset may differ.
const resetJitter = 2 * time.Minute

// A Window is how much of one allowance is used. A nil *Window is unknown.
type Window struct {
	Pct      float64   `json:"utilization_pct"`
	ResetsAt time.Time `json:"resets_at,omitzero"` // zero if the source did not say
	ReadAt   time.Time `json:"read_at,omitzero"`
}

// At returns w if it still holds at a later time, as a lower bound, or nil
// once it has reset.
func (w *Window) At(now time.Time) *Window {
	if w == nil || !now.Before(w.end()) {
		return nil
	}
	return w
}

func (w *Window) end() time.Time {
	if w.ResetsAt.IsZero() {
		return w.ReadAt.Add(FiveHours)
	}
	return w.ResetsAt
}

// Continues reports whether w is a later figure of the same window as earlier.
func (w *Window) Continues(earlier *Window) bool {
	if w == nil || earlier == nil {
		return false
	}
	if w.ResetsAt.IsZero() || earlier.ResetsAt.IsZero() {
		return earlier.At(w.ReadAt) != nil
	}
	return w.ResetsAt.Sub(earlier.ResetsAt).Abs() <= resetJitter
}

// A Reading is what was known of the two windows at one time.
type Reading struct {
	At                 time.Time
	FiveHour, SevenDay *Window
}

// AsOf returns what r says of a later time.
func (r Reading) AsOf(now time.Time) Reading {
	return Reading{At: now, FiveHour: r.FiveHour.At(now), SevenDay: r.SevenDay.At(now)}
}

// Round returns points to two decimals, which hides the noise of float sums.
func Round(points float64) float64 { return math.Round(points*100) / 100 }
