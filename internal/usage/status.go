package usage

import (
	"fmt"
	"strings"
	"time"

	"github.com/tare/tare/strategies/gates"
)

// fresh is the age past which a figure is called a lower bound.
const fresh = 10 * time.Minute

// A Status is the answer of usage_status. A window that is nil is unknown.
type Status struct {
	FiveHour  *Figure    `json:"five_hour"`
	SevenDay  *Figure    `json:"seven_day"`
	Sonnet    *Figure    `json:"seven_day_sonnet"`
	Extra     *Extra     `json:"extra_usage"`
	FetchedAt *time.Time `json:"fetched_at"`
	Note      string     `json:"note,omitzero"`
}

// A Figure is a window as the tools give it.
type Figure struct {
	Pct      float64    `json:"utilization_pct"`
	ResetsAt *time.Time `json:"resets_at"`
}

// Status returns what a reading says of a later time.
func (r Reading) Status(now time.Time) Status {
	open := r.AsOf(now)
	return Status{
		FiveHour:  figure(open.FiveHour),
		SevenDay:  figure(open.SevenDay),
		Sonnet:    figure(open.Sonnet),
		Extra:     open.Extra,
		FetchedAt: instant(r.ReadAt()),
		Note:      r.caveat(now),
	}
}

func figure(w *gates.Window) *Figure {
	if w == nil {
		return nil
	}
	return &Figure{Pct: gates.Round(w.Pct), ResetsAt: instant(w.ResetsAt)}
}

// instant returns a time as answers give it: UTC, in whole seconds, null for zero.
func instant(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return new(t.UTC().Truncate(time.Second))
}

// caveat says what is unknown or old in a reading, if anything is.
func (r Reading) caveat(now time.Time) string {
	open := r.AsOf(now)
	switch {
	case r.ReadAt().IsZero():
		return "usage is unknown: there is no recent reading. `tare install claude-code --usage` sets up the status line, which takes them on Pro and Max plans"
	case open.ReadAt().IsZero():
		return "usage is unknown: the window has reset since the last reading"
	}
	var notes []string
	var age time.Duration
	for i, w := range []*gates.Window{open.FiveHour, open.SevenDay} {
		if w == nil {
			notes = append(notes, "the "+windowNames[i]+" window is unknown: it has not been read since it last reset")
		} else {
			age = max(age, now.Sub(w.ReadAt))
		}
	}
	if age > fresh {
		notes = append(notes, "the reading is "+span(age)+" old, so it is a lower bound")
	}
	return sentences(notes...)
}

// Summary returns the open windows in one line, or "" if all are unknown. An
// old figure is only a lower bound, and says so.
func (r Reading) Summary(now time.Time) string {
	var parts []string
	for i, w := range r.AsOf(now).windows() {
		if w != nil {
			part := fmt.Sprintf("%s %g%%", [...]string{"5h", "7d", "7d Sonnet"}[i], gates.Round(w.Pct))
			if now.Sub(w.ReadAt) > fresh {
				part += " or more"
			}
			parts = append(parts, part+resetsIn(w, now))
		}
	}
	return strings.Join(parts, ", ")
}

func resetsIn(w *gates.Window, now time.Time) string {
	if w.ResetsAt.IsZero() {
		return ""
	}
	return " (resets in " + span(w.ResetsAt.Sub(now)) + ")"
}

// span words a duration in its two largest units.
func span(d time.Duration) string {
	switch minutes := int64(d.Round(time.Minute) / time.Minute); {
	case minutes < 1:
		return "<1m"
	case minutes < 60:
		return fmt.Sprintf("%dm", minutes)
	case minutes < 24*60:
		return fmt.Sprintf("%dh%02dm", minutes/60, minutes%60)
	default:
		return fmt.Sprintf("%dd%dh", minutes/(24*60), minutes/60%24)
	}
}

// sentences joins the notes that are not empty.
func sentences(notes ...string) string {
	var joined string
	for _, note := range notes {
		if joined != "" && note != "" {
			joined += "; "
		}
		joined += note
	}
	return joined
}
