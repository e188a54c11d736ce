package toolsearch

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tare/tare/recorder"
	"github.com/tare/tare/strategies"
	"github.com/tare/tare/strategies/discovery"
)

// free makes text cost nothing, so that a cost shows its definitions and trips.
type free struct{}

func (free) Count(string) int { return 0 }

func TestScore(t *testing.T) {
	const trip = 1000
	var entries []discovery.Entry
	for i := range 40 {
		entries = append(entries, discovery.NewEntry("shop", strategies.Tool{Name: fmt.Sprint("tool", i)}))
	}
	entries[0].Tool.Description = "Refund an order."
	said := recorder.Event{Kind: recorder.UserSaid, Text: "refund my order"}
	call := func(server string, i int) recorder.Event {
		return recorder.Event{Kind: recorder.CallSent, Call: &recorder.Call{Server: server, Tool: entries[i].Tool}}
	}
	for name, c := range map[string]struct {
		events        []recorder.Event
		trips, missed int
	}{
		"found at once, and then known": {[]recorder.Event{said, call("shop", 0), call("shop", 0), call(recorder.Builtin, 1)}, 1, 0},
		"forgotten in a compaction":     {[]recorder.Event{said, call("shop", 0), {Kind: recorder.Compacted}, call("shop", 0)}, 2, 0},
		"found in its group":            {[]recorder.Event{said, call("shop", 1)}, 3, 1},
		"found only by name":            {[]recorder.Event{said, call("shop", 39)}, 4, 1},
		"with no words to search by":    {[]recorder.Event{call("shop", 0)}, 2, 0},
	} {
		rows := Score(&recorder.Session{Events: c.events}, entries, Tariff{free{}, func(strategies.Tool) int { return 1 }, trip})
		loads := 2 // find_relevant_tools and call_tool
		if c.missed > 0 || c.events[0].Text == "" {
			loads++
		}
		want := []Row{
			{"full", 40, trip + 1, 1, 0},
			{"trimmed", 40, trip + 1, 1, 0},
			{"smart", 3 + c.trips*trip, c.trips*trip + loads*(trip+1), 1, c.missed},
		}
		if !slices.Equal(rows, want) {
			t.Errorf("%s: got %v, want %v", name, rows, want)
		}
	}
}
