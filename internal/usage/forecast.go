package usage

import (
	"slices"
	"time"

	"github.com/tare/tare/strategies/gates"
)

// shortestFit is the least time that readings must span to show a pace.
const shortestFit = 5 * time.Minute

// A Forecast is the answer of usage_forecast. A window that is nil is unknown.
type Forecast struct {
	FiveHour *Trend `json:"five_hour"`
	SevenDay *Trend `json:"seven_day"`
	Sonnet   *Trend `json:"seven_day_sonnet"`
	Note     string `json:"note,omitzero"`
}

// A Trend is where one window is heading. What the history cannot tell is nil.
type Trend struct {
	CurrentPct   float64    `json:"current_pct"`
	ResetsAt     *time.Time `json:"resets_at"`
	BurnRate     *float64   `json:"burn_rate_pct_per_hour"`
	ETA          *time.Time `json:"eta_to_100_pct_iso"`
	WillHitLimit *bool      `json:"will_hit_limit_before_reset"`
	Samples      int        `json:"samples_used"`
	Note         string     `json:"note,omitzero"`
}

// Forecast carries on each window's pace so far, from now.
func (p Past) Forecast(now time.Time) Forecast {
	var trends [3]*Trend
	for i, w := range p.Latest().AsOf(now).windows() {
		if w != nil {
			trends[i] = trend(p.samples(i), now)
		}
	}
	return Forecast{trends[0], trends[1], trends[2], p.Latest().caveat(now)}
}

// samples returns the figures of a window since its last reset, newest first.
func (p Past) samples(window int) []*gates.Window {
	samples := []*gates.Window{p.Latest().windows()[window]}
	for _, r := range slices.Backward(p.Readings) {
		w, next := r.windows()[window], samples[len(samples)-1]
		if !next.Continues(w) {
			break
		}
		if w.ReadAt.Before(next.ReadAt) {
			samples = append(samples, w)
		}
	}
	return samples
}

func trend(samples []*gates.Window, now time.Time) *Trend {
	last := samples[0]
	t := &Trend{CurrentPct: gates.Round(last.Pct), ResetsAt: instant(last.ResetsAt), Samples: len(samples)}
	if spanned := last.ReadAt.Sub(samples[len(samples)-1].ReadAt); spanned < shortestFit {
		t.Note = "history is too short for a forecast: it takes two readings of this window, " + span(shortestFit) + " or more apart"
	} else {
		t.BurnRate, t.WillHitLimit = new(gates.Round(slope(samples))), new(false)
		t.Note = "if the pace of the last " + span(spanned) + " holds"
	}
	switch {
	case last.Pct >= gates.Limit:
		t.ETA, t.WillHitLimit = instant(last.ReadAt), new(true)
	case t.BurnRate != nil && *t.BurnRate > 0:
		eta := now.Add(time.Duration((gates.Limit - last.Pct) / *t.BurnRate * float64(time.Hour)))
		t.ETA, t.WillHitLimit = instant(eta), new(last.At(eta) != nil)
	}
	return t
}

// slope returns the least-squares fit of points to hours.
func slope(samples []*gates.Window) float64 {
	var x, y, xx, xy float64
	for _, w := range samples {
		hours := w.ReadAt.Sub(samples[0].ReadAt).Hours()
		x, y, xx, xy = x+hours, y+w.Pct, xx+hours*hours, xy+hours*w.Pct
	}
	n := float64(len(samples))
	return (n*xy - x*y) / (n*xx - x*x)
}
