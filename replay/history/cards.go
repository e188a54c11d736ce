package history

import (
	"fmt"

	"github.com/tare/tare/recorder"
	"github.com/tare/tare/recorder/transcripts"
	"github.com/tare/tare/strategies"
	"github.com/tare/tare/strategies/cards"
)

// CardsOf returns the fact cards of the main session in a transcript or
// cassette, from its start and across compactions, with warnings about lines
// that were skipped. The budget is that of [cards.Cards].
func CardsOf(path string, budget int, env strategies.Env) (text string, warnings []error, err error) {
	var main, agents []recorder.Event
	for session, err := range transcripts.Sessions(path) {
		if err != nil {
			return "", nil, err
		}
		warnings = append(warnings, session.Warnings...)
		if session.Parent == "" {
			main = append(main, session.Events...)
		} else {
			agents = append(agents, session.Events...)
		}
	}
	if main == nil { // a subagent's own file
		main = agents
	}
	steps, _ := stepsOf(main)
	if len(steps) == 0 {
		return "", warnings, fmt.Errorf("%s holds no words or calls to make cards of", path)
	}
	compressed, err := cards.Cards(cards.NewHistory(steps, env), budget)
	return compressed.Text, warnings, err
}
