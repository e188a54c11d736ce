package quota

import (
	"slices"
	"time"

	"github.com/tare/tare/strategies/gates"
)

// Readings alone do not say where one task ends and the next begins.
const (
	pause       = 3 * time.Minute  // a longer one ends a task
	longestTask = 30 * time.Minute // unbroken work is split at this length
)

// Recorded returns the timeline of a usage history. Each burst of rising
// readings outside the measured tasks is taken as a task too.
func Recorded(readings []gates.Reading, measured []gates.Task) Timeline {
	t := Timeline{Readings: readings}
	isMeasured := make([]bool, len(readings))
	for _, task := range measured {
		for i, end := t.until(task.Started), t.until(task.Ended); i < end; i++ {
			isMeasured[i] = true
		}
	}
	var bursts []gates.Task
	for i := 1; i < len(readings); i++ {
		before, after := readings[i-1], readings[i]
		if isMeasured[i] || !after.FiveHour.Continues(before.FiveHour) || after.FiveHour.Pct <= before.FiveHour.Pct {
			continue
		}
		if len(bursts) == 0 || !extends(bursts[len(bursts)-1], after.At) {
			// The work began at some time since the last reading, and most likely late.
			bursts = append(bursts, gates.Task{Started: after.At.Add(-min(pause, after.At.Sub(before.At)))})
		}
		burst := &bursts[len(bursts)-1]
		burst.Ended = after.At
		burst.Points += after.FiveHour.Pct - before.FiveHour.Pct
	}
	t.Tasks = append(guessSizes(bursts), measured...)
	return t
}

func extends(burst gates.Task, next time.Time) bool {
	return next.Sub(burst.Ended) <= pause && next.Sub(burst.Started) <= longestTask
}

// guessSizes takes each task, of which no agent declared a size, to be as
// large as the last one that ended before it. Its own cost lies in the future.
func guessSizes(tasks []gates.Task) []gates.Task {
	ended := slices.SortedStableFunc(slices.Values(tasks), func(a, b gates.Task) int { return a.Ended.Compare(b.Ended) })
	slices.SortStableFunc(tasks, func(a, b gates.Task) int { return a.Started.Compare(b.Started) })
	size := gates.Medium
	for i := range tasks {
		for ; len(ended) > 0 && ended[0].Started.Before(tasks[i].Started) && !ended[0].Ended.After(tasks[i].Started); ended = ended[1:] {
			size = gates.SizeOf(ended[0].Points)
		}
		tasks[i].Size = size
	}
	return tasks
}

// A Turn is the work that one prompt set off.
type Turn struct {
	Asked    time.Time
	Requests []Request // oldest first
}

// A Request is one call of the model, at API prices.
type Request struct {
	At  time.Time
	USD float64
}

// Simulated returns the timeline of a subscription in which limitUSD fills a
// five-hour window. A window opens with the first request after the last closed.
func Simulated(turns []Turn, limitUSD float64) Timeline {
	t := Timeline{LimitUSD: limitUSD}
	var requests []Request
	for _, turn := range turns {
		if len(turn.Requests) == 0 {
			continue
		}
		task := gates.Task{Started: turn.Asked}
		for _, request := range turn.Requests {
			// A coarse clock must not put a request among the readings from before its prompt.
			if !request.At.After(turn.Asked) {
				request.At = turn.Asked.Add(time.Nanosecond)
			}
			task.Ended = request.At
			task.Points += gates.Limit * request.USD / limitUSD
			requests = append(requests, request)
		}
		t.Tasks = append(t.Tasks, task)
	}
	t.Tasks = guessSizes(t.Tasks)

	slices.SortStableFunc(requests, func(a, b Request) int { return a.At.Compare(b.At) })
	var window gates.Window
	for _, request := range requests {
		if !request.At.Before(window.ResetsAt) {
			window = gates.Window{ResetsAt: request.At.Add(gates.FiveHours)}
		}
		window.Pct += gates.Limit * request.USD / limitUSD
		window.ReadAt = request.At
		t.Readings = append(t.Readings, gates.Reading{At: request.At, FiveHour: new(window)})
	}
	return t
}
