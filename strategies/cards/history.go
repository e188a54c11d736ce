// Package cards compresses the past of a session, by rule and with no model.
//
// [Mask] keeps every word and call, and puts a handle in place of each result.
// [Cards] keeps only facts:
//
//  1. Every request of the user becomes a card.
//  2. Rules find constraints, changed files, errors, open items and decisions.
//  3. What is left of the budget goes to exact ids and paths, likeliest first,
//     and then to the first sentence of each of the agent's messages.
//
// Each card has a handle to its source, and one more opens the whole history.
package cards

import (
	"fmt"
	"strings"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/strategies"
)

// A Step is one thing in a history. Exactly one of User, Agent and Call is set.
type Step struct {
	User, Agent string
	Call        *strategies.Call
	Result      strategies.Result // of Call
}

// A History is steps, with their size.
type History struct {
	Steps []Step
	// Tokens is the size of the steps' words, arguments and results.
	Tokens int

	env     strategies.Env
	results []string // the text of each step's result
	sizes   []int    // and its tokens
}

// NewHistory measures steps. What is made of them keeps its originals in env's store.
func NewHistory(steps []Step, env strategies.Env) *History {
	h := &History{Steps: steps, env: env, results: make([]string, len(steps)), sizes: make([]int, len(steps))}
	for i, step := range steps {
		h.results[i] = step.Result.Text()
		h.sizes[i] = env.Counter.Count(h.results[i])
		h.Tokens += h.Size(i)
	}
	return h
}

// Size returns the tokens of a step.
func (h *History) Size(step int) int {
	return h.env.Counter.Count(h.Steps[step].said()) + h.sizes[step]
}

// said is a step less its result.
func (s Step) said() string {
	if s.Call != nil {
		return s.Call.Tool.Name + " " + jsontree.Compact(s.Call.Arguments)
	}
	return s.User + s.Agent
}

// Compressed is what stands in for a history.
type Compressed struct {
	Text string
	// Handles holds, for each step, the shown handle that best opens it, or ""
	// if the step is shown whole.
	Handles []string
}

// keep stores an original and returns its handle.
func (h *History) keep(original strategies.Original) (string, error) {
	original.Strategy = "default"
	handle := original.Handle()
	return handle, h.env.Store.Put(handle, original)
}

// keepStep stores a step's result, or its words.
func (h *History) keepStep(i int) (string, error) {
	step := h.Steps[i]
	if call := step.Call; call != nil {
		return h.keep(strategies.Original{Server: call.Server, Tool: call.Tool.Name, ReadOnly: call.Tool.ReadOnly(), Arguments: string(call.Arguments), Result: step.Result})
	}
	return h.keepText(step.said())
}

func (h *History) keepText(text string) (string, error) {
	return h.keep(strategies.Original{Server: "tare", Tool: "cards", Result: strategies.TextResult(text)})
}

// transcript writes the steps out with these results.
func (h *History) transcript(results []string) string {
	var b strings.Builder
	for i, step := range h.Steps {
		switch {
		case step.Call != nil:
			fmt.Fprintf(&b, "call: %s\n%s\n\n", step.said(), results[i])
		case step.User != "":
			fmt.Fprintf(&b, "user: %s\n\n", step.User)
		default:
			fmt.Fprintf(&b, "agent: %s\n\n", step.Agent)
		}
	}
	return b.String()
}
