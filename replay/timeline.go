package replay

import (
	"maps"
	"slices"

	"github.com/tare/tare/recorder"
)

// What is assumed where a session has no usage records.
const (
	assumedPrompt = 20_000  // tokens of the host's own instructions and tools
	assumedWindow = 200_000 // tokens at which the host compacts
	callOutput    = 60      // tokens that the model writes around a call's arguments
)

// A timeline is a session's requests to the model: as recorded, or else
// estimated as one request before each round of words and calls.
type timeline struct {
	turns    []turn
	readers  []int // by call: the turn that reads its result first, which may be one past the last
	recorded bool

	prompt    int  // tokens that every estimated turn starts with
	unread    int  // tokens that the next estimated turn reads first
	compacted bool // since the last turn
}

type turn struct {
	recorder.Usage
	restarts bool // nothing said before is still in its context
}

func isBill(e recorder.Event) bool { return e.Kind == recorder.ModelBilled && e.Usage.Prompt() > 0 }

func (s *sessionRun) timeline(lists []*toolList) *timeline {
	t := &timeline{recorded: slices.ContainsFunc(s.session.Events, isBill), prompt: assumedPrompt}
	for _, list := range lists {
		for _, tool := range list.tools {
			if !t.recorded && s.loads(list, tool) {
				t.prompt += s.definitionTokens(tool)
			}
		}
	}
	for _, event := range s.session.Events {
		switch {
		case isBill(event):
			t.push(*event.Usage)
		case event.Kind == recorder.Compacted:
			t.compacted = true
		case event.Kind == recorder.CallAnswered:
			t.readers = append(t.readers, len(t.turns))
		}
		if !t.recorded {
			s.estimate(t, event)
		}
	}
	if t.unread > 0 {
		t.begin()
	}
	return t
}

func (s *sessionRun) estimate(t *timeline, event recorder.Event) {
	switch event.Kind {
	case recorder.UserSaid, recorder.HostSaid:
		t.unread += s.tokens.of(event.Text)
	case recorder.CallAnswered:
		subject := newSubject(event.Call, s.host, s.tokens)
		t.unread += 1 + subject.walk(assumed, subject.alone(assumed)).context // even an empty result starts a turn
	case recorder.AgentSaid:
		t.write(s.tokens.of(event.Text))
	case recorder.CallSent:
		t.write(callOutput + s.tokens.of(string(event.Call.Arguments)))
	}
}

// write takes tokens that the model wrote, which start a turn if it had something new to read.
func (t *timeline) write(tokens int) {
	if t.unread > 0 || len(t.turns) == 0 {
		t.begin()
	}
	t.turns[len(t.turns)-1].Output += tokens
}

// begin adds an estimated turn.
func (t *timeline) begin() {
	if len(t.turns) > 0 && !t.compacted {
		last := t.turns[len(t.turns)-1]
		if next := (recorder.Usage{CacheRead: last.Prompt(), CacheWrite: last.Output + t.unread}); next.Prompt() <= assumedWindow {
			t.push(next)
			return
		}
	}
	t.compacted = true
	t.push(recorder.Usage{CacheWrite: t.prompt + t.unread})
}

func (t *timeline) push(usage recorder.Usage) {
	t.turns = append(t.turns, turn{usage, t.compacted || len(t.turns) == 0})
	t.compacted, t.unread = false, 0
}

// model returns the model that was asked most often.
func (t *timeline) model() (most string) {
	asked := map[string]int{}
	for _, turn := range t.turns {
		asked[turn.Model]++
	}
	for _, model := range slices.Sorted(maps.Keys(asked)) {
		if asked[model] > asked[most] {
			most = model
		}
	}
	return most
}
