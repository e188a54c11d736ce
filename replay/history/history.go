// Package history scores ways of compressing a session's past.
//
//  1. Stop the session's longest context half way through its turns.
//  2. Compress all but the last turn, whose results the model has yet to read.
//  3. Take each value that the agent went on to write, and could only have had
//     from the compressed part. Is it still in view, or one search away?
package history

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/values"
	"github.com/tare/tare/recorder"
	"github.com/tare/tare/replay/mine"
	"github.com/tare/tare/strategies"
	"github.com/tare/tare/strategies/cards"
)

// minCalls is the length under which a context has no past worth compressing.
const minCalls = 5

// Names returns the ways of compressing history.
func Names() []string { return []string{"mask", "cards"} }

func compress(name string, h *cards.History) (cards.Compressed, error) {
	if name == "mask" {
		return cards.Mask(h)
	}
	return cards.Cards(h, 0)
}

// A Score is how one way fared on a session. Sizes are in tokens.
type Score struct {
	Strategy string
	// Last is the call whose result had just come when the past was compressed.
	Last *recorder.Call

	Original int // of the compressed part
	Kept     int // of what stands in for it
	Behind   int // of the last turn's words and calls, whose cache is broken too

	Requests, RequestsKept    int // the user's, and those kept word for word
	Values, InView, OneSearch int

	// What it took to get the other values back: searches, and where those
	// missed, the whole source.
	Fetched, Trips int
}

// Scores returns a Score for each of the named ways, or none for a short session.
func Scores(ctx context.Context, session *recorder.Session, names []string, counter strategies.Counter) ([]Score, error) {
	events, cut, now := stop(session)
	if cut == 0 {
		return nil, nil
	}
	env := strategies.Env{Counter: counter, Store: &strategies.MemoryStore{}}
	expander, err := strategies.New(strategies.Policy{}, env)
	if err != nil {
		return nil, err
	}
	steps, stepAt := stepsOf(events[:cut])
	t := trial{ctx: ctx, past: cards.NewHistory(steps, env), stepAt: stepAt, recalls: mine.Recalls(events, cut, now), expander: expander, counter: counter}
	recent, _ := stepsOf(events[cut:now])
	for i := range recent {
		recent[i].Result = strategies.Result{}
	}
	base := Score{Last: events[now-1].Call, Original: t.past.Tokens, Behind: cards.NewHistory(recent, env).Tokens, Values: len(t.recalls)}
	var scores []Score
	for _, name := range names {
		compressed, err := compress(name, t.past)
		if err != nil {
			return nil, err
		}
		base.Strategy = name
		scores = append(scores, t.score(base, compressed))
	}
	return scores, nil
}

// stop picks the context with the most calls, the moment of compressing, and
// the start of the turn that ends there. The cut is 0 if there is none.
func stop(session *recorder.Session) (events []recorder.Event, cut, now int) {
	most := minCalls - 1
	for context := range session.Contexts() {
		var ends []int // of turns: after a result that the model speaks next to
		calls, last := 0, 0
		for i, event := range context {
			switch event.Kind {
			case recorder.CallAnswered:
				calls, last = calls+1, i+1
			case recorder.AgentSaid, recorder.CallSent:
				if last > 0 {
					ends, last = append(ends, last), 0
				}
			}
		}
		if middle := len(ends) / 2; calls > most && middle > 0 {
			most, events, cut, now = calls, context, ends[middle-1], ends[middle]
		}
	}
	return events, cut, now
}

// stepsOf also returns the step that each event is part of.
func stepsOf(events []recorder.Event) (steps []cards.Step, stepAt []int) {
	stepAt = make([]int, len(events))
	sent := map[*recorder.Call]int{}
	for i, event := range events {
		stepAt[i] = len(steps)
		switch call := event.Call; event.Kind {
		case recorder.UserSaid:
			steps = append(steps, cards.Step{User: event.Text})
		case recorder.AgentSaid:
			steps = append(steps, cards.Step{Agent: event.Text})
		case recorder.CallSent:
			sent[call] = len(steps)
			steps = append(steps, cards.Step{Call: &strategies.Call{Server: call.Server, Tool: call.Tool, Arguments: call.Arguments}})
		case recorder.CallAnswered:
			if at, ok := sent[call]; ok {
				stepAt[i], steps[at].Result = at, call.Result
			}
		}
	}
	return steps, stepAt
}

type trial struct {
	ctx      context.Context
	past     *cards.History
	stepAt   []int
	recalls  []mine.Recall
	expander strategies.Strategy
	counter  strategies.Counter
}

func (t *trial) score(s Score, compressed cards.Compressed) Score {
	s.Kept = t.counter.Count(compressed.Text)
	for _, step := range t.past.Steps {
		if request := strings.TrimSpace(step.User); request != "" {
			if s.Requests++; strings.Contains(compressed.Text, request) {
				s.RequestsKept++
			}
		}
	}
	view := newView(t.recalls)
	view.read(compressed.Text)
	s.InView = len(view.seen)

	hidden := slices.DeleteFunc(slices.Clone(t.recalls), func(recall mine.Recall) bool {
		return view.seen[recall.Value] || t.stepAt[recall.Source] >= len(t.past.Steps)
	})
	if len(hidden) == 0 {
		return s
	}
	searchFor := func(recall mine.Recall) search {
		return search{compressed.Handles[t.stepAt[recall.Source]], recall.Question}
	}
	tried, stride := sample(hidden, searchFor)
	searched := map[search]bool{}
	missed := map[int]bool{}
	for _, recall := range tried {
		if next := searchFor(recall); !view.seen[recall.Value] && !searched[next] {
			searched[next] = true
			reply := t.expander.Expand(t.ctx, jsontree.Object{
				{Name: "handle", Value: jsontree.Quote(next.handle)}, {Name: "query", Value: jsontree.Quote(next.query)},
			}.JSON()).Result.Text()
			view.read(reply)
			s.Fetched, s.Trips = s.Fetched+stride*t.counter.Count(reply), s.Trips+stride
		}
		if step := t.stepAt[recall.Source]; !view.seen[recall.Value] && !missed[step] {
			missed[step] = true
			s.Fetched, s.Trips = s.Fetched+stride*t.past.Size(step), s.Trips+stride
		}
	}
	for _, recall := range tried {
		if view.seen[recall.Value] {
			s.OneSearch++
		}
	}
	s.OneSearch = s.OneSearch * len(hidden) / len(tried)
	return s
}

type search struct{ handle, query string }

// maxSearches keeps the time linear: a search may read the whole history, and
// a longer history calls for more of them.
const maxSearches = 32

// sample returns the recalls of every stride-th search, so that there are at
// most maxSearches.
func sample(recalls []mine.Recall, searchFor func(mine.Recall) search) (kept []mine.Recall, stride int) {
	order := map[search]int{}
	for _, recall := range recalls {
		if _, known := order[searchFor(recall)]; !known {
			order[searchFor(recall)] = len(order)
		}
	}
	stride = (len(order) + maxSearches - 1) / maxSearches
	for _, recall := range recalls {
		if order[searchFor(recall)]%stride == 0 {
			kept = append(kept, recall)
		}
	}
	return kept, stride
}

// A view is the recalled values that the model has been shown.
type view struct {
	finder  *values.Finder
	seen    map[string]bool
	valueOf map[string]string // by its forms: as it is, and as JSON writes it
}

func newView(recalls []mine.Recall) view {
	v := view{seen: map[string]bool{}, valueOf: map[string]string{}}
	for _, recall := range recalls {
		quoted := jsontree.Quote(recall.Value)
		v.valueOf[recall.Value], v.valueOf[string(quoted[1:len(quoted)-1])] = recall.Value, recall.Value
	}
	v.finder = values.NewFinder(slices.Collect(maps.Keys(v.valueOf)))
	return v
}

func (v view) read(text string) {
	for _, form := range v.finder.Take(text) {
		v.seen[v.valueOf[form]] = true
	}
}
