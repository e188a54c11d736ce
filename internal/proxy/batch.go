package proxy

import (
	"errors"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/wire"
)

// unbatched takes the client's batches apart, since some of one may be for
// tare and the rest for several servers, and gathers their responses.
type unbatched struct {
	wire.Conn

	mu   sync.Mutex
	open map[string]*batch // by the id of each unanswered request
}

type batch struct {
	unanswered int
	responses  []jsontext.Value
}

func (u *unbatched) Write(m *wire.Message) error {
	u.mu.Lock()
	// A cancelled request gets no response, and the rest of its batch would wait for ever.
	parts := slices.DeleteFunc(slices.Clone(m.Parts()), func(part *wire.Message) bool { return u.open[wire.Key(part.Cancels())] != nil })
	if slices.ContainsFunc(m.Batch, (*wire.Message).IsRequest) {
		parts = u.start(parts)
	}
	u.mu.Unlock()
	var err error
	for _, part := range parts {
		err = errors.Join(err, u.Conn.Write(part))
	}
	return err
}

// start notes a batch's requests, and returns the parts that are messages.
func (u *unbatched) start(parts []*wire.Message) (messages []*wire.Message) {
	b := &batch{}
	for _, part := range parts {
		if part.Method == "" && part.ID == nil {
			b.responses = append(b.responses, wire.NewError(nil, wire.CodeInvalidRequest, "not a JSON-RPC message").Raw)
			continue
		}
		if key := wire.Key(part.ID); part.IsRequest() && u.open[key] == nil {
			u.open[key] = b
			b.unanswered++
		}
		messages = append(messages, part)
	}
	return messages
}

func (u *unbatched) Read() (*wire.Message, error) {
	for {
		m, err := u.Conn.Read()
		if err != nil || !m.IsResponse() {
			return m, err
		}
		if m = u.gather(m); m != nil {
			return m, nil
		}
	}
}

// gather returns what is to be sent now: the response, its whole batch, or nil.
func (u *unbatched) gather(response *wire.Message) *wire.Message {
	key := wire.Key(response.ID)
	u.mu.Lock()
	defer u.mu.Unlock()
	b := u.open[key]
	if b == nil {
		return response
	}
	delete(u.open, key)
	b.responses = append(b.responses, response.Raw)
	if b.unanswered--; b.unanswered > 0 {
		return nil
	}
	whole, _ := wire.Parse(jsontree.Array(b.responses)) // judging a malformed response is up to the client
	return whole
}
