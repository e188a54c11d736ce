package replay

import (
	"context"
	"fmt"
	"slices"

	"github.com/tare/tare/internal/hooked"
	"github.com/tare/tare/recorder"
	"github.com/tare/tare/strategies"
)

// scoreCall adds the rows of one call under every strategy, given its place
// in the session and the turn that reads its result first.
func (s *sessionRun) scoreCall(ctx context.Context, place int, needs []need, turn int) {
	call, toll := s.session.Calls[place], s.options.Toll
	subject := s.subjectOf(call)
	needs = s.usable(subject, needs)
	weight := 1 / float64(len(needs))

	worstAlone := subject.walk(assumed, subject.alone(assumed))
	shared := CallRow{
		Input: s.input, Session: s.session.Name, Call: place + 1, Server: call.Server, Tool: call.Tool.Name, Reach: reachOf(call),
		Format: strategies.FormatOf(subject.asked(""), call.Result), Spilled: subject.spills(call.Tool, subject.original),
		OriginalView: worstAlone.view, WorstOriginal: worstAlone.spent().tokens(toll),
	}
	alone := make([]walk, len(needs))
	for i, n := range needs {
		alone[i] = subject.walk(n, subject.alone(n))
		shared.Original += weight * float64(alone[i].spent().tokens(toll))
		shared.OriginalUSD += weight * s.tariff.dollars(turn, alone[i].spent())
	}

	for _, p := range s.players {
		reader := s.readerOf(ctx, subject, p.strategy)
		worst := subject.walk(assumed, reader.steps(assumed))
		row := shared
		row.Strategy, row.WorstCost = p.name, worst.expense(worstAlone).tokens(toll)
		row.WorstLossUSD = s.tariff.dollars(turn, worst.expense(worstAlone)) - s.tariff.dollars(turn, worstAlone.spent())
		for i, n := range needs {
			w := worst
			if n.Kind != kindWhole {
				w = subject.walk(n, reader.steps(n))
			}
			cost := w.expense(alone[i])
			row.View += weight * float64(w.view)
			row.Context += weight * float64(cost.context)
			row.Trips += weight * float64(cost.trips)
			row.Cost += weight * float64(cost.tokens(toll))
			row.CostUSD += weight * s.tariff.dollars(turn, cost)
			p.expanded[call.Server] = p.expanded[call.Server] || w.expands()
			s.rows.Needs = append(s.rows.Needs, NeedRow{
				Input: row.Input, Session: row.Session, Call: row.Call, Need: i + 1, Strategy: row.Strategy,
				Server: row.Server, Tool: row.Tool, Format: row.Format, Reach: row.Reach, Kind: n.Kind, Source: n.source,
				Weight: weight, Original: alone[i].spent().tokens(toll), View: w.view,
				Cost: cost.tokens(toll), Trips: w.trips(), MetBy: w.metBy(), Lost: w.lost,
			})
		}
		s.rows.Calls = append(s.rows.Calls, row)
		if reader.fault != nil {
			s.warn(call, fmt.Errorf("%s let the result through: %w", p.name, reader.fault))
		}
	}
}

// subjectOf starts on a call, and drops what was kept for the last.
func (s *sessionRun) subjectOf(call *recorder.Call) *subject {
	s.tokens.forget()
	s.store.MemoryStore = new(strategies.MemoryStore)
	return newSubject(call, s.host, s.tokens)
}

// usable returns a call's needs as they can be scored: one whose evidence the
// host does not show counts as whole, and so does a call with none.
func (s *sessionRun) usable(subject *subject, needs []need) []need {
	for i, n := range needs {
		if subject.holds(n) {
			continue
		}
		needs[i].Kind = kindWhole
		if n.source == string(Labelled) && s.host == strategies.TextHost {
			s.warn(subject.call, fmt.Errorf("the result lacks the evidence of its need %d, which counts as whole", i+1))
		}
	}
	if len(needs) == 0 {
		return []need{assumed}
	}
	return needs
}

func (s *sessionRun) readerOf(ctx context.Context, subject *subject, strategy strategies.Strategy) *reader {
	call := subject.call
	shaped, added := strategy.ShapeTools(call.Server, []strategies.Tool{call.Tool})
	var expandTool strategies.Tool
	if i := slices.IndexFunc(added, func(t strategies.Tool) bool { return t.Name == strategies.ExpandTool }); i >= 0 {
		expandTool = added[i]
	}
	hints := s.options.LookingFor && call.Server != recorder.Builtin &&
		shaped[0].Takes(strategies.LookingFor) && !call.Tool.Takes(strategies.LookingFor)
	return newReader(ctx, subject, strategy, expandTool, hints)
}

func reachOf(call *recorder.Call) string {
	switch {
	case call.Server != recorder.Builtin:
		return ReachMCP
	case hooked.Texts(call.Tool.Name) != nil && !call.Result.IsError: // the host runs no hook after a failure
		return ReachBuiltin
	}
	return ReachNone
}
