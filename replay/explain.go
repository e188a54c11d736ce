package replay

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tare/tare/recorder"
	"github.com/tare/tare/recorder/transcripts"
)

// An Explanation is the reader's every step on one call. Unlike rows, it holds content.
type Explanation struct {
	Session   string          `json:"session"`
	Call      int             `json:"call"`
	Server    string          `json:"server"`
	Tool      string          `json:"tool"`
	Arguments string          `json:"arguments"`
	Host      string          `json:"host"`
	Original  string          `json:"original"`
	Tokens    int             `json:"original_tokens"`
	Walks     []ExplainedWalk `json:"walks"`
}

// An ExplainedWalk is one need under one strategy.
type ExplainedWalk struct {
	Strategy string          `json:"strategy"`
	Kind     string          `json:"kind"`
	Source   string          `json:"source"`
	Question string          `json:"question"`
	Evidence []string        `json:"evidence"`
	Steps    []ExplainedStep `json:"steps"`
	Original int             `json:"original"` // the cost with the host alone
	Cost     int             `json:"cost"`
	Lost     bool            `json:"lost"`
}

// An ExplainedStep is one exchange of a walk.
type ExplainedStep struct {
	Rung   string `json:"rung"`
	Sent   string `json:"sent"`
	Shown  string `json:"shown"`
	Tokens int    `json:"tokens"` // sent and shown
	Toll   int    `json:"toll"`
}

// Explain replays one call, counted from 1, of the first session with a name.
// With no name, it takes the first session.
func (r *Replay) Explain(ctx context.Context, name string, call int) (*Explanation, error) {
	var others []string
	catalog := transcripts.NewCatalog(r.files)
	for _, file := range r.files {
		for session, err := range catalog.Sessions(file) {
			if err != nil {
				return nil, err
			}
			if name == "" || name == session.Name {
				return r.newSessionRun(0, session, new(outcome)).explain(ctx, call)
			}
			others = append(others, session.Name)
		}
	}
	const listed = 20
	return nil, fmt.Errorf("no session is named %q (among them: %q)", name, others[:min(listed, len(others))])
}

func (s *sessionRun) explain(ctx context.Context, number int) (_ *Explanation, err error) {
	if number < 1 || number > len(s.session.Calls) {
		return nil, fmt.Errorf("session %s has no call %d; it has %d, counted from 1", s.session.Name, number, len(s.session.Calls))
	}
	source, err := newNeedSource(s.options.Needs, s.session.Path)
	if err != nil {
		return nil, err
	}
	call, needs := s.session.Calls[number-1], source.needs(s.session)
	lists := listsOf(s.session)
	s.session.Calls = []*recorder.Call{call}
	defer func() { err = errors.Join(err, s.dismiss()) }()
	if err := s.enlist(ctx, lists, needs); err != nil {
		return nil, err
	}

	subject, toll := s.subjectOf(call), s.options.Toll
	e := &Explanation{
		Session: s.session.Name, Call: number, Server: call.Server, Tool: call.Tool.Name, Arguments: strings.ToValidUTF8(string(call.Arguments), "\uFFFD"),
		Host: s.host.String(), Original: subject.original, Tokens: s.tokens.of(subject.original),
	}
	usable := s.usable(subject, needs[call])
	for _, p := range s.players {
		reader := s.readerOf(ctx, subject, p.strategy)
		for _, n := range usable {
			alone, w := subject.walk(n, subject.alone(n)), subject.walk(n, reader.steps(n))
			explained := ExplainedWalk{
				Strategy: p.name, Kind: n.Kind, Source: n.source, Question: n.Question, Evidence: n.Evidence,
				Original: alone.spent().tokens(toll), Cost: w.expense(alone).tokens(toll), Lost: w.lost,
			}
			for i, step := range w.steps {
				explained.Steps = append(explained.Steps, ExplainedStep{
					step.rung, step.sent, step.shown, s.tokens.of(step.sent) + s.tokens.of(step.shown), toll * count(i > 0),
				})
			}
			e.Walks = append(e.Walks, explained)
		}
	}
	return e, nil
}
