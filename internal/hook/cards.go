package hook

import (
	"github.com/tare/tare/internal/store"
	"github.com/tare/tare/replay/history"
	"github.com/tare/tare/strategies"
)

// contextLimit is the most characters that Claude Code takes from a hook
// before it moves them to a file.
const contextLimit = 10_000

const shellHint = "In a shell, `tare expand HANDLE --query WORDS` opens a handle.\n"

// byLength stands in for the tokenizer, as the host's limit is on length.
type byLength struct{}

const bytesPerToken = 4

func (byLength) Count(text string) int { return (len(text) + bytesPerToken - 1) / bytesPerToken }

// cards returns the fact cards of the session's whole transcript.
func cards(e event) (string, error) {
	kept, err := store.Default()
	if err != nil {
		return "", err
	}
	defer kept.Close()
	env := strategies.Env{Counter: byLength{}, Store: kept.Originals(store.Local), Host: strategies.ClaudeCode}
	text, _, err := history.CardsOf(e.Transcript, (contextLimit-len(shellHint))/bytesPerToken, env)
	if err != nil {
		return "", err
	}
	return text + shellHint, nil
}
