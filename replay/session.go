package replay

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/tare/tare/internal/tokens"
	"github.com/tare/tare/recorder"
	"github.com/tare/tare/strategies"
)

// A sessionRun replays one session, and adds what it finds to an outcome.
type sessionRun struct {
	*Replay
	*outcome
	session *recorder.Session
	input   int
	host    strategies.Host
	tokens  *memo[int]
	store   callStore
	players []*player
	tariff  tariff
}

// A player is a candidate in one session.
type player struct {
	name     string
	strategy strategies.Strategy
	expanded map[string]bool // the servers whose results the reader expanded
}

// callStore keeps originals for one call, which is as long as the reader needs them.
type callStore struct{ *strategies.MemoryStore }

// memoCounter spares a strategy the counting that another has done.
type memoCounter struct{ *memo[int] }

func (c memoCounter) Count(text string) int {
	const worthKeeping = 256 // bytes; a shorter text is counted as fast as it is stored
	if len(text) < worthKeeping {
		return c.compute(text)
	}
	return c.of(text)
}

func (r *Replay) newSessionRun(input int, session *recorder.Session, out *outcome) *sessionRun {
	s := &sessionRun{Replay: r, outcome: out, session: session, input: input, tokens: newMemo(tokens.Counter{}.Count)}
	s.host = strategies.HostOf(session.Client)
	if chosen, err := strategies.HostNamed(r.options.Host); err == nil {
		s.host = chosen
	}
	return s
}

func (r *Replay) replaySession(ctx context.Context, input int, session *recorder.Session, source needSource, out *outcome) (err error) {
	s := r.newSessionRun(input, session, out)
	s.warnings = append(s.warnings, session.Warnings...)
	lists, needs := listsOf(session), source.needs(session)
	defer func() { err = errors.Join(err, s.dismiss()) }()
	if err := s.enlist(ctx, lists, needs); err != nil {
		return err
	}

	timeline := s.timeline(lists)
	s.tokens.keep() // an estimate has counted every result and tool
	s.tariff = timeline.price(r.prices)
	s.rows.Sessions = append(s.rows.Sessions, SessionRow{
		Input: input, Session: session.Name, Host: s.host.String(), Needs: string(source.mode), Model: timeline.model(),
		Calls: len(session.Calls), Turns: len(timeline.turns), Recorded: timeline.recorded, Priced: s.tariff.priced, BillUSD: s.tariff.bill,
	})
	for i, call := range session.Calls {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		s.scoreCall(ctx, i, needs[call], timeline.readers[i])
	}
	s.scoreLists(lists)
	s.scoreDiscovery(lists)
	return s.scoreHistory(ctx, timeline)
}

// enlist makes each candidate's strategy for this session.
func (s *sessionRun) enlist(ctx context.Context, lists []*toolList, needs map[*recorder.Call][]need) error {
	for _, candidate := range s.options.Candidates {
		strategy, err := s.strategyOf(ctx, candidate, lists, needs)
		if err != nil {
			return fmt.Errorf("%s: %w", candidate.Name, err)
		}
		s.players = append(s.players, &player{candidate.Name, strategy, map[string]bool{}})
	}
	return nil
}

func (s *sessionRun) dismiss() (err error) {
	for _, p := range s.players {
		if closer, ok := p.strategy.(io.Closer); ok {
			if failure := closer.Close(); failure != nil {
				err = errors.Join(err, fmt.Errorf("%s on %s: %w", p.name, s.session.Path, failure))
			}
		}
	}
	return err
}

func (s *sessionRun) warn(call *recorder.Call, err error) {
	s.warnings = append(s.warnings, &recorder.PlaceError{Path: s.session.Path, Line: call.Line, Err: err})
}
