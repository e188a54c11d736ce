package hook

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/hooked"
	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/proxy"
	"github.com/tare/tare/internal/store"
	"github.com/tare/tare/recorder"
	"github.com/tare/tare/recorder/redact"
	"github.com/tare/tare/strategies"
)

// smallBytes of output cannot save enough to be worth loading the tokenizer.
const smallBytes = 1000

func (h Hook) toolOutput(e event) (string, error) {
	names := hooked.Texts(e.Tool)
	members, _ := jsontree.ParseObject(e.Response)
	if names == nil || members.Get("isImage").Kind() == 't' {
		return "", nil
	}
	policy, err := h.Policy()
	if err != nil {
		return "", err
	}
	s := shaper{Hook: h, event: e, policy: policy, rule: policy.For(recorder.Builtin, e.Tool)}
	// Output that the host has moved to a file reaches the model as a short preview.
	s.leave = s.rule.Strategy == "raw" || members.Text("persistedOutputPath") != "" || readsBack(e.Arguments)

	// The host ignores a replacement of another shape, so only texts are swapped.
	response := s.shape(e.Response)
	for _, name := range names {
		if text := s.shape(members.Get(name)); text != nil {
			members = members.With(name, text)
			response = members.JSON()
		}
	}
	if response == nil {
		return "", s.err
	}
	return fmt.Sprintf(`{"hookSpecificOutput":{"hookEventName":"PostToolUse","updatedToolOutput":%s}}`+"\n", response), s.err
}

// readsBack reports whether a shell command runs tare expand, under any name.
func readsBack(arguments jsontext.Value) bool {
	members, _ := jsontree.ParseObject(arguments)
	command := members.Text("command")
	return strings.Contains(command, "expand") &&
		regexp.MustCompile(`(?is)tare\S*\s+expand\b|\bexpand\b.*\bh_[0-9a-f]{10}`).MatchString(command)
}

// A shaper applies the policy to the texts of one response.
type shaper struct {
	Hook
	event  event
	policy strategies.Policy
	rule   strategies.Rule
	leave  bool // shorten nothing
	err    error
}

// shape returns the replacement of a JSON string, or nil to leave the value.
func (s *shaper) shape(value jsontext.Value) jsontext.Value {
	original := jsontree.Unquote(value)
	text := original
	if s.rule.Redacts() { // here, so that it holds whatever fails or is left alone below
		text = redact.Text(text)
	}
	if s.mayShorten(text) {
		text = s.shorten(text)
	}
	if text == original {
		return nil
	}
	return jsontree.Quote(text)
}

func (s *shaper) mayShorten(text string) bool {
	switch {
	case s.leave, len(text) <= min(smallBytes, cmp.Or(s.rule.Threshold, smallBytes)):
		return false
	case strings.Contains(text, strategies.ExpandTool+` handle="h_`): // shaped already
		return false
	default: // the hook neither prints nor stores a credential
		return s.rule.Redacts() || redact.Text(text) == text
	}
}

func (s *shaper) shorten(text string) string {
	saver, err := s.NewSaver(s.policy)
	if err != nil {
		s.err = err
		return text
	}
	defer saver.Close()
	shaped := saver.Shape(
		proxy.Caller{Identity: store.Local, Session: s.event.Session, Host: strategies.ClaudeCode, InShell: true},
		// The command may hold a credential too, and is kept with the original.
		strategies.Call{Server: recorder.Builtin, Tool: strategies.Tool{Name: s.event.Tool}, Arguments: redact.JSON(s.event.Arguments)},
		strategies.TextResult(text),
	)
	return shaped.Result.Text()
}
