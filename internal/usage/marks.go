package usage

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tare/tare/strategies/gates"
)

// maxLabel keeps a mark's line in the history short.
const maxLabel = 200

// Each session has its own marks, so that two never overwrite each other's.
type markKey struct {
	session *mcp.ServerSession
	name    string
}

type deltaArguments struct {
	Action string     `json:"action"`
	Label  string     `json:"label"`
	Size   gates.Size `json:"task_size"`
}

func (s *Service) delta(ctx context.Context, session *mcp.ServerSession, in deltaArguments) (delta, error) {
	if len(in.Label) > maxLabel {
		return delta{}, fmt.Errorf("a label may have %d bytes at most", maxLabel)
	}
	trouble := s.refresh(ctx)
	latest, err := s.history.Latest()
	if err != nil {
		return delta{}, err
	}
	now := time.Now().UTC()
	key := markKey{session, in.Label}
	line := entry{Reading: latest.AsOf(now)}
	var answer delta
	if in.Action == "mark" {
		m := mark{label{in.Label, in.Size}, line.Reading}
		s.keepMark(key, m)
		answer = m.answer()
		answer.Note = latest.caveat(now)
		if in.Label != "" {
			line.Mark = &m.label
		}
	} else {
		m, note, err := s.findMark(key, now)
		if err != nil {
			return delta{}, err
		}
		answer, line.Task = m.measure(line.Reading, in.Size)
		answer.Note = sentences(note, answer.Note)
	}
	if line.Mark != nil || line.Task != nil {
		if err := s.history.add(line); err != nil {
			trouble = sentences(trouble, "not saved: "+err.Error())
		}
	}
	answer.Note = sentences(answer.Note, trouble)
	return answer, nil
}

// keepMark holds a mark for as long as its session lasts.
func (s *Service) keepMark(key markKey, m mark) {
	if _, replaced := s.marks.Swap(key, m); !replaced {
		go func() {
			_ = key.session.Wait()
			s.marks.Delete(key)
		}()
	}
}

// findMark returns the session's own mark. Failing that, a label finds a saved
// one, so that a measurement outlives a restart of the server.
func (s *Service) findMark(key markKey, now time.Time) (m mark, note string, err error) {
	if own, ok := s.marks.Load(key); ok {
		return own.(mark), "", nil
	}
	past, err := s.history.Since(now.Add(-Week))
	if m, ok := past.markNamed(key.name); ok || err != nil {
		return m, "the mark is from another session", err
	}
	return m, "", errors.New(`there is no such mark: call with action "mark" first, and measure with the same label`)
}
