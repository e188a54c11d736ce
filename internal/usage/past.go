package usage

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/recorder"
	"github.com/tare/tare/strategies/gates"
)

const historyVersion = 1

// An entry is one line of the history: what was known then, and why it was written.
type entry struct {
	Version int `json:"usage"`
	Reading
	Source string      `json:"source,omitzero"`
	Reply  string      `json:"reply,omitzero"` // stands for the model's reply that a status line showed
	Mark   *label      `json:"mark,omitzero"`
	Task   *gates.Task `json:"task,omitzero"`
}

// errNewer is the one fault in a line that is not skipped.
var errNewer = errors.New("upgrade tare")

func parseEntry(line []byte) (e entry, err error) {
	err = json.Unmarshal(line, &e)
	switch {
	case e.Version > historyVersion:
		return e, fmt.Errorf("a usage history of version %d, and this tare reads version %d: %w", e.Version, historyVersion, errNewer)
	case err != nil:
		return e, recorder.Describe(err)
	}
	e.Reading = e.stamped()
	return e, e.check(line)
}

func (e entry) check(line []byte) error {
	if e.At.IsZero() {
		return errors.New(`no time in "t"`)
	}
	for i, w := range e.windows() {
		if w == nil || w.Pct > 0 {
			continue
		}
		// A figure that is null or absent has been decoded as 0 too.
		members, _ := jsontree.ParseObject(line)
		key := [...]string{"five_hour", "seven_day", "seven_day_sonnet"}[i]
		if w.Pct < 0 || members.Get(key, "utilization_pct").Kind() != '0' {
			return fmt.Errorf("%s needs a utilization_pct of 0 or more", key)
		}
	}
	if t := e.Task; t != nil && (t.Size == "" || t.Started.IsZero() || t.Ended.Before(t.Started) || t.Points < 0) {
		return errors.New("a task needs a size, a start, an end after it and a cost of 0 or more")
	}
	return nil
}

// A Past is a stretch of the history.
type Past struct {
	Readings []Reading    // oldest first, each with all that was known by then
	Tasks    []gates.Task // those that were measured, by their end

	entries []entry
	damaged int // lines that were skipped
}

func pastOf(entries []entry) Past {
	byTime := func(a, b entry) int { return a.At.Compare(b.At) }
	if !slices.IsSortedFunc(entries, byTime) {
		slices.SortStableFunc(entries, byTime)
	}
	past := Past{Readings: make([]Reading, 0, len(entries)), entries: entries}
	var known Reading
	for _, e := range entries {
		if e.windows() != [3]*gates.Window{} || e.Extra != nil {
			known = known.merge(e.Reading)
			past.Readings = append(past.Readings, known)
		}
	}
	// A task that was measured more than once counts as it ended.
	seen := map[int64]bool{}
	for _, e := range slices.Backward(entries) {
		if e.Task != nil && !seen[e.Task.Started.UnixNano()] {
			seen[e.Task.Started.UnixNano()] = true
			past.Tasks = append(past.Tasks, *e.Task)
		}
	}
	slices.Reverse(past.Tasks)
	return past
}

// Latest returns the last reading, which has no figures if there is none.
func (p Past) Latest() Reading {
	if len(p.Readings) == 0 {
		return Reading{}
	}
	return p.Readings[len(p.Readings)-1]
}

// damage says that lines were skipped, if any were.
func (p Past) damage() string {
	if p.damaged == 0 {
		return ""
	}
	return "damaged lines of the usage history were skipped, which `tare replay --gates` names"
}
