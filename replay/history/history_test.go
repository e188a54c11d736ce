package history

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tare/tare/internal/tokens"
	"github.com/tare/tare/recorder"
	"github.com/tare/tare/strategies"
)

// sessionOf has a call for each result, and then the agent's last words.
func sessionOf(last string, results ...string) *recorder.Session {
	s := &recorder.Session{Events: []recorder.Event{{Kind: recorder.UserSaid, Text: "Which ticket is about the lock?"}}}
	for _, result := range results {
		call := &recorder.Call{Tool: strategies.Tool{Name: "read"}, Result: strategies.TextResult(result)}
		s.Calls = append(s.Calls, call)
		s.Events = append(s.Events, recorder.Event{Kind: recorder.CallSent, Call: call}, recorder.Event{Kind: recorder.CallAnswered, Call: call})
	}
	s.Events = append(s.Events, recorder.Event{Kind: recorder.AgentSaid, Text: last})
	return s
}

func TestScores(t *testing.T) {
	old := "The lock is in ticket BIKE-4471.\n" + strings.Repeat("Nothing of note here.\n", 600)
	session := sessionOf("It is BIKE-4471, not BIKE-1000 or BIKE-2000.", old, "ok", "BIKE-1000", "BIKE-2000", "ok")
	scores, err := Scores(t.Context(), session, Names(), tokens.Counter{})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"mask: 0+1 of 1 values, 1 trips", "cards: 1+0 of 1 values, 0 trips"} {
		s := scores[i]
		if got := fmt.Sprintf("%s: %d+%d of %d values, %d trips", s.Strategy, s.InView, s.OneSearch, s.Values, s.Trips); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		if s.Last != session.Calls[2] || s.RequestsKept != 1 || s.Kept*100 > s.Original*15 {
			t.Errorf("got %+v", s)
		}
	}
}

func TestShortSessionIsNotScored(t *testing.T) {
	if scores, err := Scores(t.Context(), sessionOf("Done.", "a", "b", "c", "d"), Names(), tokens.Counter{}); scores != nil || err != nil {
		t.Errorf("got %v, %v", scores, err)
	}
}

func TestLongSessionIsScoredOnASample(t *testing.T) {
	const tickets = 3 * maxSearches
	var results, named []string
	for i := range tickets {
		named = append(named, fmt.Sprint("BIKE-", 1000+i))
		results = append(results, "The lock is in ticket "+named[i]+".\n"+strings.Repeat("Nothing of note here.\n", 40))
	}
	for range tickets + 1 {
		results = append(results, "ok")
	}
	scores, err := Scores(t.Context(), sessionOf(strings.Join(named, " "), results...), []string{"mask"}, tokens.Counter{})
	if err != nil {
		t.Fatal(err)
	}
	if s := scores[0]; s.Values != tickets || s.OneSearch != tickets || s.Trips != tickets {
		t.Errorf("got %+v, want a trip for each of %d values", s, tickets)
	}
}
