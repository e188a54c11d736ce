package gates

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	_ "github.com/tare/tare/internal/seeded"
)

var noon = time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)

func reading(fiveHour, sevenDay float64) Reading {
	return Reading{
		At:       noon,
		FiveHour: &Window{fiveHour, noon.Add(2 * time.Hour), noon},
		SevenDay: &Window{sevenDay, noon.Add(72 * time.Hour), noon},
	}
}

func gate(name string) Gate {
	g, _ := New(name)
	return g
}

func learn(g Gate, size Size, took time.Duration, costs ...float64) {
	for _, cost := range costs {
		g.Learn(Task{size, noon.Add(-took), noon, cost})
	}
}

func TestFixedThresholds(t *testing.T) {
	for _, c := range []struct {
		fiveHour, sevenDay float64
		size               Size
		want               Decision
	}{
		{89.9, 0, Small, Proceed}, {90, 0, Small, Downgrade}, {99.4, 0, Small, Downgrade}, {99.5, 0, Small, Abort},
		{89, 0, Medium, Proceed}, {97.9, 0, Medium, Downgrade}, {98, 0, Medium, Abort},
		{88.9, 0, Large, Proceed}, {89, 0, Large, Downgrade}, {94, 0, Large, Abort},
		{74.9, 0, Huge, Proceed}, {75, 0, Huge, Downgrade}, {88, 0, Huge, Abort},
		{0, 89, Large, Proceed}, {0, 90, Small, Downgrade}, {0, 99, Huge, Downgrade}, {0, 100, Small, Abort},
		{99, 91, Large, Abort}, {91, 100, Small, Abort},
	} {
		if got := gate("fixed").Decide(reading(c.fiveHour, c.sevenDay), c.size); got.Decision != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestUnknownUsageProceeds(t *testing.T) {
	for _, name := range Names() {
		if got := gate(name).Decide(reading(100, 100).AsOf(noon.Add(72*time.Hour)), Huge); got.Decision != Proceed {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestWeeklyWindowIsChargedOnceTheRatioIsKnown(t *testing.T) {
	g := gate("fixed")
	g.Observe(reading(10, 94))
	g.Observe(reading(12, 95))
	if got := g.Decide(reading(12, 95), Huge); got.SevenDayCost != 0 {
		t.Errorf("charged on two points of movement: %+v", got)
	}
	g.Observe(reading(50, 99))
	// A reset is no movement.
	after := reading(1, 99)
	after.FiveHour.ResetsAt = noon.Add(7 * time.Hour)
	g.Observe(after)
	got := g.Decide(after, Huge)
	if got.SevenDayCost != 1.5 || got.Decision != Abort || !got.Weekly {
		t.Errorf("got %+v, want an abort on 12 * 5/40 weekly points", got)
	}
}

func TestCalibratedLearnsEachSize(t *testing.T) {
	g := gate("calibrated")
	learn(g, Small, time.Minute, 20, 21, 22)
	learn(g, Huge, time.Minute, 1, 1, 1, 1, 1, 6, 6, 6)
	for _, c := range []struct {
		current float64
		size    Size
		want    Decision
	}{{80, Small, Abort}, {80, Medium, Proceed}, {92, Huge, Proceed}, {95, Huge, Downgrade}, {99, Huge, Abort}} {
		if got := g.Decide(reading(c.current, 0), c.size); got.Decision != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
	learn(g, Small, time.Minute, slices.Repeat([]float64{50}, 100)...)
	learn(g, Small, time.Minute, slices.Repeat([]float64{1}, remembered)...)
	if got := g.Decide(reading(0, 0), Small).FiveHourCost; got != 1 {
		t.Errorf("old habits still count: %v", got)
	}
}

func TestCalibratedAllowsForAReset(t *testing.T) {
	g := gate("calibrated")
	learn(g, Large, time.Hour, 20, 20)
	r := reading(92, 0)
	if got := g.Decide(r, Large); got.Decision != Abort {
		t.Errorf("with the reset far off: %+v", got)
	}
	r.FiveHour.ResetsAt = noon.Add(15 * time.Minute)
	if got := g.Decide(r, Large); got.Decision != Proceed || got.FiveHourCost != 5 || !strings.Contains(got.Reason, "resets") {
		t.Errorf("with the reset a quarter of the way in: %+v", got)
	}
}

func TestProperties(t *testing.T) {
	gravity := func(v Verdict) int { return slices.Index([]Decision{Proceed, Downgrade, Abort}, v.Decision) }
	rapid.Check(t, func(t *rapid.T) {
		pct := rapid.Float64Range(0, 100)
		size := rapid.SampledFrom(Sizes()).Draw(t, "size")
		low := reading(pct.Draw(t, "five-hour"), pct.Draw(t, "weekly"))
		g := gate("calibrated")
		if a, b := gate("fixed").Decide(low, size), g.Decide(low, size); a != b {
			t.Fatalf("calibrated does not start as fixed: %+v, %+v", a, b)
		}
		learn(g, size, time.Minute, rapid.SliceOf(pct).Draw(t, "costs")...)
		high := reading(low.FiveHour.Pct+pct.Draw(t, "more"), low.SevenDay.Pct)
		if gravity(g.Decide(high, size)) < gravity(g.Decide(low, size)) {
			t.Fatal("more usage gave milder advice")
		}
	})
}
