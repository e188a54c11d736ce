package replay

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/recorder"
	"github.com/tare/tare/strategies"
)

// A subject is one recorded call, with the work on it that all strategies share.
type subject struct {
	call     *recorder.Call
	host     strategies.Host
	original string // as the host shows it
	tokens   *memo[int]
	bare     *memo[string]
	files    *memo[*spillFile]
	digest   func() *digest
	sent     func() *digest // of [asSent], if there is one
}

func newSubject(call *recorder.Call, host strategies.Host, tokens *memo[int]) *subject {
	s := &subject{call: call, host: host, original: host.Shows(call.Result), tokens: tokens, bare: newMemo(bare), files: newMemo(newSpillFile)}
	s.digest = sync.OnceValue(func() *digest { return newDigest(s.original) })
	if text := asSent(call.Result, host); text != "" {
		s.sent = sync.OnceValue(func() *digest { return newDigest(text) })
	}
	return s
}

// asSent returns the content of a result that the host shows in another shape:
// under a wrapper's key, which is no content, or with sorted keys, which puts
// other words near each other. For any other result it returns "".
func asSent(result strategies.Result, host strategies.Host) string {
	if result.Structured == nil || host == strategies.TextHost {
		return ""
	}
	text := result.Text()
	if members, _ := jsontree.ParseObject(result.Structured); len(members) == 1 && text != "" && jsontree.Unquote(members[0].Value) == text {
		return text
	}
	if host == strategies.OpenClaw {
		return string(result.Structured) + "\n" + text
	}
	return ""
}

// asked returns the call as a strategy gets it.
func (s *subject) asked(lookingFor string) strategies.Call {
	return strategies.Call{Server: s.call.Server, Tool: s.call.Tool, Arguments: s.call.Arguments, LookingFor: lookingFor}
}

// alone returns the steps of a model that has only its host.
func (s *subject) alone(n need) iter.Seq[step] {
	return func(yield func(step) bool) {
		s.deliver(step{rung: rungView, shown: s.original}, s.call.Tool, n, yield)
	}
}

// holds reports whether the original shows a need's evidence.
func (s *subject) holds(n need) bool {
	return n.Kind == kindWhole || s.goal(n).met(s.original)
}

func (s *subject) goal(n need) goal {
	switch {
	case n.Kind != kindWhole:
		return newEvidenceGoal(n.Evidence, s.bare)
	case s.sent != nil:
		return eitherGoal{s.digest().goal(), s.sent().goal()}
	}
	return s.digest().goal()
}

// eitherGoal is met once one of its goals is.
type eitherGoal [2]goal

func (g eitherGoal) met(reply string) bool { return g[0].met(reply) || g[1].met(reply) }

// A walk is the steps that it took to meet a need.
type walk struct {
	steps   []step
	view    int // tokens of the first reply
	context int // tokens of all that was sent and shown
	lost    bool
}

// walk takes steps until a need is met or they run out.
func (s *subject) walk(n need, steps iter.Seq[step]) walk {
	var w walk
	goal := sync.OnceValue(func() goal { return s.goal(n) })
	unread := s.original
	for step := range steps {
		shown := s.tokens.of(step.shown)
		if len(w.steps) == 0 {
			w.view = shown
		}
		w.steps = append(w.steps, step)
		w.context += s.tokens.of(step.sent) + shown
		if unread = s.readOn(unread, step.shown); unread == "" || goal().met(step.shown) {
			return w
		}
	}
	w.lost = true
	return w
}

// readOn follows replies that spell out the original, which meets any need
// wherever its pages were cut. It returns the part still to come.
func (s *subject) readOn(unread, reply string) string {
	for _, rest := range []string{unread, s.original} {
		if strings.HasPrefix(reply, rest) {
			return ""
		}
		if rest, ok := strings.CutPrefix(rest, withoutPageLine(reply)); ok {
			return rest
		}
	}
	return s.original
}

// An expense is what a walk came to.
type expense struct{ context, trips int }

func (w walk) trips() int { return len(w.steps) - 1 }

func (w walk) spent() expense { return expense{w.context, w.trips()} }

// expense counts a lost need as one more trip, to do as the host alone would.
func (w walk) expense(alone walk) expense {
	if w.lost {
		return expense{w.context + alone.context, w.trips() + 1 + alone.trips()}
	}
	return w.spent()
}

func (e expense) tokens(toll int) int { return e.context + toll*e.trips }

// expands reports whether the reader called expand_content.
func (w walk) expands() bool {
	return slices.ContainsFunc(w.steps, func(s step) bool { return s.rung != rungView && s.rung != rungFile })
}

// metBy returns the rung that met the need, or "".
func (w walk) metBy() string {
	if w.lost {
		return ""
	}
	return w.steps[len(w.steps)-1].rung
}
