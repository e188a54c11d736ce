package main

import (
	"fmt"
	"slices"
	"time"
)

const tableHead = "| Path | tare | Yardstick | Ratio | Target | |\n|---|--:|---|--:|--:|---|\n"

// An amount is a time or a size in memory.
type amount interface{ time.Duration | megabytes }

type megabytes float64

// noTarget marks a row that is there to inform.
const noTarget = 0

// row prints what tare took beside a yardstick, of which it may take target times as much.
func row[T amount](path string, took T, yardstick string, allowed T, target float64) {
	ratio := float64(took) / float64(allowed)
	goal, verdict := fmt.Sprintf("≤ %g", target), "met"
	if target == noTarget {
		goal, verdict = "", ""
	} else if ratio > target {
		verdict = "**missed**"
	}
	fmt.Printf("| %s | %s | %s: %s | %.2f | %s | %s |\n", path, show(took), yardstick, show(allowed), ratio, goal, verdict)
}

func unmeasured(path, why string) {
	fmt.Printf("| %s | | %s | | | not measured |\n", path, why)
}

func show[T amount](value T) string {
	switch d, isTime := any(value).(time.Duration); {
	case !isTime:
		return fmt.Sprintf("%.0f MB", float64(value))
	case d.Round(time.Millisecond) >= time.Second:
		return fmt.Sprintf("%.2f s", d.Seconds())
	default:
		return fmt.Sprintf("%.3g ms", d.Seconds()*1000)
	}
}

// A lane does its work once, for a round, and returns how long that took.
type lane func(round int) time.Duration

// race runs the lanes in turn, round after round, and returns the median of each.
func race(rounds int, lanes ...lane) []time.Duration {
	times := make([][]time.Duration, len(lanes))
	for round := range rounds {
		for i := range lanes {
			i = (i + round) % len(lanes) // so that none always goes first
			times[i] = append(times[i], lanes[i](round))
		}
	}
	medians := make([]time.Duration, len(lanes))
	for i := range lanes {
		medians[i] = median(times[i])
	}
	return medians
}

func median[T amount](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}
