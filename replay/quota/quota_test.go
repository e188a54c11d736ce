package quota

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	_ "github.com/tare/tare/internal/seeded"
	"github.com/tare/tare/strategies/gates"
)

var noon = time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)

func minute(n int) time.Time { return noon.Add(time.Duration(n) * time.Minute) }

// turns returns a prompt every ten minutes, each with one request.
func turns(dollars ...float64) []Turn {
	var all []Turn
	for i, usd := range dollars {
		all = append(all, Turn{minute(10 * i), []Request{{minute(10*i + 1), usd}}})
	}
	return all
}

func TestScores(t *testing.T) {
	// From 0: 30, 60, 90, then a task that runs into the limit, and one that cannot start.
	run := Replay(Simulated(turns(30, 30, 30, 30, 30), 100))
	want := []Score{
		{Gate: "calibrated", Tasks: 4, Aborted: 1, ForecastError: 13.75, Simulated: true, LimitUSD: 100},
		{Gate: "fixed", Tasks: 4, Aborted: 1, ForecastError: 20.5, Simulated: true, LimitUSD: 100},
		{Gate: "none", Tasks: 4, CutOff: 1, Mistakes: 1, ForecastError: 30, Simulated: true, LimitUSD: 100},
	}
	if !reflect.DeepEqual(run.Scores, want) {
		t.Errorf("got  %+v\nwant %+v", run.Scores, want)
	}
}

func TestNeedlessStops(t *testing.T) {
	// Tasks of 4 points up to 96: fixed holds back the one at 92, which fits.
	run := Replay(Simulated(turns(slices.Repeat([]float64{4}, 24)...), 100))
	last := run.Scores[2]
	if last.Gate != "fixed" || last.StoppedNeedlessly != 1 || run.Scores[0].Mistakes != 0 || len(run.Warnings) != 1 {
		t.Errorf("got %+v, %q", run.Scores, run.Warnings)
	}
}

func TestSimulatedWindowsReset(t *testing.T) {
	line := Simulated([]Turn{{noon, []Request{{minute(1), 6}, {minute(300), 3}, {minute(301), 2}}}}, 10)
	var got []float64
	for _, r := range line.Readings {
		got = append(got, r.FiveHour.Pct)
	}
	if !slices.Equal(got, []float64{60, 90, 20}) {
		t.Errorf("got %v", got)
	}
}

func TestRecordedFindsBurstsBesideMeasuredTasks(t *testing.T) {
	var readings []gates.Reading
	for _, r := range [][3]int{{0, 10, 90}, {1, 12, 90}, {2, 16, 90}, {30, 17, 90}, {41, 20, 90}, {42, 27, 90}, {100, 1, 400}} {
		at := minute(r[0])
		readings = append(readings, gates.Reading{At: at, FiveHour: &gates.Window{Pct: float64(r[1]), ResetsAt: minute(r[2]), ReadAt: at}})
	}
	measured := gates.Task{Size: gates.Huge, Started: minute(40), Ended: minute(43), Points: 10}
	want := []gates.Task{
		{Size: gates.Medium, Started: minute(0), Ended: minute(2), Points: 6},
		{Size: gates.Large, Started: minute(27), Ended: minute(30), Points: 1},
		measured,
	}
	if got := Recorded(readings, []gates.Task{measured}).Tasks; !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestAdviceRestsOnThePastAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		costs := rapid.SliceOfN(rapid.Float64Range(0.1, 20), 1, 60)
		past := costs.Draw(t, "past")
		advice := func(future []float64) (all []Decision) {
			for _, d := range Replay(Simulated(turns(slices.Concat(past, future)...), 100)).Decisions {
				if !d.Started.After(minute(10 * len(past))) { // up to the first task whose cost differs
					all = append(all, Decision{Gate: d.Gate, Size: d.Size, Decision: d.Decision, ProjectedPct: d.ProjectedPct})
				}
			}
			return all
		}
		if a, b := advice(costs.Draw(t, "one future")), advice(costs.Draw(t, "another")); !slices.Equal(a, b) {
			t.Fatalf("%+v\n%+v", a, b)
		}
	})
}
