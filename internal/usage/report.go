package usage

import (
	"slices"
	"time"

	"github.com/tare/tare/strategies/gates"
)

// maxInput is the most that is read of a report. Real ones are a few kilobytes.
const maxInput = 1 << 20

// heartbeat is how often a figure that has not moved is written again.
const heartbeat = time.Minute

// reported returns a source's figure, or nil if it is absent or no percentage.
// One a little over the limit is real: the last request may overshoot.
func reported(pct *float64, resetsAt time.Time) *gates.Window {
	if pct == nil || *pct < 0 || *pct > 2*gates.Limit {
		return nil
	}
	return &gates.Window{Pct: *pct, ResetsAt: resetsAt.UTC()}
}

// save appends a report if it holds news, and returns all that is now known.
func (h History) save(report entry) (Reading, error) {
	report.Reading = report.stamped()
	past, err := h.recent()
	if err != nil {
		return report.Reading, err
	}
	if !past.lacks(report) {
		return past.Latest(), nil
	}
	report.Reading = past.Latest().merge(report.Reading)
	return report.Reading, h.add(report)
}

// lacks reports whether a figure has moved, or else whether a source that is
// not idle confirms one that was getting old.
func (p Past) lacks(report entry) bool {
	idle := report.Reply != "" && slices.ContainsFunc(p.entries, func(e entry) bool { return e.Reply == report.Reply })
	due := report.Reply == ""
	for i, w := range report.windows() {
		switch known := p.Latest().windows()[i]; {
		case w == nil:
		case behind(w, known):
			idle = true
		case !w.Continues(known) || w.Pct > known.Pct:
			return true
		case report.At.Sub(known.ReadAt) >= heartbeat:
			due = true
		}
	}
	return due && !idle
}
