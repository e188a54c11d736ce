// Package hook answers Claude Code's hook events:
//
//   - UserPromptSubmit: a line on the subscription's usage, and the gateway's
//     tools that fit the prompt.
//   - PostToolUse: a built-in tool's output, shaped by the policy.
//   - SessionStart, after a compaction: the session's fact cards.
//
// A hook runs on every prompt and command, so each event loads only what it needs.
package hook

import (
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/proxy"
	"github.com/tare/tare/internal/textfile"
	"github.com/tare/tare/strategies"
)

// maxEvent bounds an event's size. A larger one is not read to its end.
const maxEvent = 64 << 20

// A Hook holds the user's choices.
type Hook struct {
	Directives bool   // tell the model to save as usage rises
	Gateway    string // the path of a gateway's config, or ""

	// These are called only for an event that needs them.
	Policy   func() (strategies.Policy, error)
	NewSaver func(strategies.Policy) (*proxy.Saver, error)
}

type event struct {
	Name       string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Prompt     string `json:"prompt"`
	Source     string `json:"source"`

	Tool      string         `json:"tool_name"`
	Arguments jsontext.Value `json:"tool_input"`
	Response  jsontext.Value `json:"tool_response"`
}

// Answer reads one event, and returns what to print for the host. That is fit
// to print even with an error, and is empty when nothing is to change.
func (h Hook) Answer(input io.Reader) (answer string, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			answer, err = "", fmt.Errorf("failed: %v", fault)
		}
	}()
	var e event
	if json.UnmarshalRead(textfile.NewReader(io.LimitReader(input, maxEvent)), &e, jsontree.Lenient) != nil {
		// The library's own error would quote the input.
		return "", fmt.Errorf("standard input is not a hook event in JSON of at most %d MiB", maxEvent>>20)
	}
	switch {
	case e.Name == "UserPromptSubmit":
		return h.prompt(e)
	case e.Name == "PostToolUse":
		return h.toolOutput(e)
	case e.Name == "SessionStart" && e.Source == "compact":
		return cards(e)
	}
	return "", nil
}
