package mine

import (
	"strings"

	"github.com/tare/tare/internal/values"
	"github.com/tare/tare/recorder"
)

// questionWords is about as long a query as a model writes.
const questionWords = 30

// An asker follows a session, and says what the agent is after at this point.
type asker struct {
	request string // the user's latest
	intent  string // the agent's words since its last result
	call    *recorder.Call
}

func (a *asker) hear(event recorder.Event) {
	switch event.Kind {
	case recorder.UserSaid:
		*a = asker{request: event.Text}
	case recorder.AgentSaid:
		a.intent = event.Text
	case recorder.CallSent:
		a.call = event.Call
	case recorder.CallAnswered:
		a.intent, a.call = "", nil
	}
}

// question is the end of what the agent just said, which tells what it does
// next, or else the start of the request, along with the call's own prose.
func (a *asker) question() string {
	words := strings.Fields(a.intent)
	if words = words[max(0, len(words)-questionWords):]; len(words) == 0 {
		words = opening(a.request)
	}
	if a.call != nil {
		for _, leaf := range values.Arguments(a.call.Arguments) {
			if leaf.Key == "description" || leaf.Key == "prompt" || leaf.Key == "query" || leaf.Key == "question" {
				words = append(words, opening(leaf.Text)...)
			}
		}
	}
	// Text with no spaces is one word, however long.
	const longest = 400
	question := strings.Join(words, " ")
	return strings.ToValidUTF8(question[:min(len(question), longest)], "")
}

func opening(text string) (words []string) {
	for word := range strings.FieldsSeq(text) {
		if words = append(words, word); len(words) == questionWords {
			break
		}
	}
	return words
}
