package replay

import (
	"context"

	"github.com/tare/tare/recorder"
	"github.com/tare/tare/replay/peer"
	"github.com/tare/tare/strategies"
)

// A Candidate is a strategy to score.
type Candidate struct {
	Name string
	// New makes the strategy for one session. If that is an io.Closer it is
	// closed afterwards, and an error in closing ends the run.
	New func(strategies.Env) (strategies.Strategy, error)

	peer *peer.Stage // in place of New
}

// Policy returns the candidate that carries out a policy.
func Policy(name string, policy strategies.Policy) Candidate {
	return Candidate{Name: name, New: func(env strategies.Env) (strategies.Strategy, error) { return strategies.New(policy, env) }}
}

// Builtin returns the built-in strategies of these names, or with none, all.
func Builtin(names ...string) (candidates []Candidate) {
	if len(names) == 0 {
		names = strategies.Names()
	}
	for _, name := range names {
		candidates = append(candidates, Policy(name, strategies.Named(name)))
	}
	return candidates
}

// Peer returns the candidate that is an outside MCP proxy. Its command is a
// line for sh, and gets the words of mock and a cassette's path after it.
func Peer(name, command string, mock ...string) Candidate {
	return Candidate{Name: name, peer: &peer.Stage{Command: command, Mock: mock}}
}

// strategyOf makes a candidate's strategy for this session.
func (s *sessionRun) strategyOf(ctx context.Context, c Candidate, lists []*toolList, needs map[*recorder.Call][]need) (strategies.Strategy, error) {
	if c.peer == nil {
		return c.New(strategies.Env{Counter: memoCounter{s.tokens}, Store: &s.store, Host: s.host})
	}
	stage := *c.peer
	stage.Host, stage.Calls, stage.Takes, stage.Tools = s.host, s.session.Calls, 1, map[string][]strategies.Tool{}
	for _, list := range lists {
		stage.Tools[list.server] = list.tools
	}
	for _, alternatives := range needs {
		stage.Takes = max(stage.Takes, 1+len(alternatives)*count(s.options.LookingFor))
	}
	return peer.Start(ctx, stage)
}
