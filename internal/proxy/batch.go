package proxy

import (
	"errors"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/wire"
)

// batches gathers the responses to the client's batches. A batch is taken
// apart, since some of it may be for tare and the rest for several servers.
type batches struct {
	mu   sync.Mutex
	open map[string]*batch // by the id of each unanswered request
}

type batch struct {
	unanswered int
	responses  []jsontext.Value
}

func (s *session) writeBatch(m *wire.Message) error {
	if whole := s.batches.start(m.Batch); whole != nil {
		_ = s.out.Write(whole)
	}
	var err error
	for _, part := range m.Batch {
		if isMessage(part) {
			err = errors.Join(err, s.Write(part))
		}
	}
	return err
}

func isMessage(m *wire.Message) bool { return m.Method != "" || m.ID != nil }

// start notes a batch's requests, and returns its response if that is
// complete already.
func (b *batches) start(parts []*wire.Message) *wire.Message {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.open == nil {
		b.open = map[string]*batch{}
	}
	started := &batch{}
	for _, part := range parts {
		if key := wire.Key(part.ID); part.IsRequest() && b.open[key] == nil {
			b.open[key] = started
			started.unanswered++
		} else if !isMessage(part) {
			started.responses = append(started.responses, wire.NewError(nil, wire.CodeInvalidRequest, "not a JSON-RPC message").Raw)
		}
	}
	return started.whole()
}

// settle takes a request's response, or nil if it was cancelled, and returns
// what is to be sent now: the response, its whole batch, or nothing.
func (b *batches) settle(key string, response *wire.Message) *wire.Message {
	b.mu.Lock()
	defer b.mu.Unlock()
	open := b.open[key]
	if open == nil {
		return response
	}
	delete(b.open, key)
	open.unanswered--
	if response != nil {
		open.responses = append(open.responses, response.Raw)
	}
	return open.whole()
}

func (b *batch) whole() *wire.Message {
	if b.unanswered > 0 || len(b.responses) == 0 {
		return nil
	}
	m, _ := wire.Parse(jsontree.Array(b.responses)) // judging a malformed response is up to the client
	return m
}
