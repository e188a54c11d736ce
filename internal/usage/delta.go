package usage

import (
	"cmp"
	"slices"
	"time"

	"github.com/tare/tare/strategies/gates"
)

// A label names a mark.
type label struct {
	Name string     `json:"label"`
	Size gates.Size `json:"task_size,omitzero"`
}

// A mark is the usage from which a task is measured.
type mark struct {
	label
	before Reading
}

// markNamed returns the last mark that any session saved under a name.
func (p Past) markNamed(name string) (mark, bool) {
	for _, e := range slices.Backward(p.entries) {
		if e.Mark != nil && e.Mark.Name == name {
			return mark{*e.Mark, e.Reading}, true
		}
	}
	return mark{}, false
}

// delta is the answer of usage_delta.
type delta struct {
	Action         string  `json:"action"`
	Label          string  `json:"label,omitzero"`
	ElapsedSeconds float64 `json:"elapsed_seconds"`
	FiveHour       change  `json:"five_hour"`
	SevenDay       change  `json:"seven_day"`
	Note           string  `json:"note,omitzero"`
}

// A change is how one window moved. What is unknown is nil.
type change struct {
	Before *float64 `json:"before"`
	After  *float64 `json:"after"`
	Delta  *float64 `json:"delta_pct"`
	Note   string   `json:"note,omitzero"`
}

func (m mark) answer() delta {
	return delta{
		Action:   "mark",
		Label:    m.Name,
		FiveHour: change{Before: plus(m.before.FiveHour, 0)},
		SevenDay: change{Before: plus(m.before.SevenDay, 0)},
	}
}

// measure compares a later reading with the mark. It returns a task too, if
// the result is sound enough to learn from.
func (m mark) measure(after Reading, size gates.Size) (delta, *gates.Task) {
	d := delta{
		Action:         "measure",
		Label:          m.Name,
		ElapsedSeconds: gates.Round(after.At.Sub(m.before.At).Seconds()),
		FiveHour:       changeOf(m.before.FiveHour, after.FiveHour, after.At),
		SevenDay:       changeOf(m.before.SevenDay, after.SevenDay, after.At),
	}
	if d.FiveHour.Delta == nil {
		return d, nil
	}
	if age := m.before.At.Sub(m.before.FiveHour.ReadAt); age > fresh {
		d.Note = "the reading at the mark was " + span(age) + " old, so the delta may hold earlier work"
		return d, nil
	}
	if size = cmp.Or(size, m.Size); size == "" {
		return d, nil
	}
	return d, &gates.Task{Size: size, Started: m.before.At, Ended: after.At, Points: *d.FiveHour.Delta}
}

func changeOf(before, after *gates.Window, now time.Time) change {
	c := change{Before: plus(before, 0), After: plus(after, 0)}
	switch {
	case before == nil:
		c.Note = "unknown: there was no reading at the mark"
	case before.At(now) == nil || !after.Continues(before):
		c.Note = "unknown: the window reset after the mark"
	case !after.ReadAt.After(before.ReadAt):
		c.After, c.Note = nil, "unknown: no newer reading has come since the mark"
	default:
		c.Delta = new(gates.Round(after.Pct - before.Pct))
	}
	return c
}
