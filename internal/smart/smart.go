// Package smart changes how a server's tools are listed, as a layer over a
// [wire.Conn] that carries no batches. [Trim] shortens the list. [Wrap] hides it:
//
//  1. It reads the whole list from below, and shows three tools instead (catalog.go).
//  2. It answers searches itself, and turns call_tool into a plain call of the
//     tool that it names (calls.go).
//
// It stands above the policy and the gateway, so a result is shaped under the
// real tool's rule, and a tool that they do not list can be neither found nor called.
package smart

import (
	"context"
	"crypto/rand"
	"sync"
	"sync/atomic"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/strategies"
	"github.com/tare/tare/strategies/discovery"
)

// maxWaiting bounds the requests that wait for the tool list.
const maxWaiting = 1024

// Options say whose tools these are.
type Options struct {
	// Server is the name of the one server, if there is no Locate.
	Server string
	// Locate, for a gateway, returns the server behind a listed name. A tool
	// of no server is tare's own, and stays in the list.
	Locate func(name string) (server string, tool strategies.Tool)
	// Pinned, if set, says which tools stay in the list, by listed name.
	Pinned func(name string) bool
}

type session struct {
	Options
	server wire.Conn
	out    *wire.Queue
	ctx    context.Context // ends with the server

	idPrefix string // keeps this layer's requests apart from the client's
	lastID   atomic.Int64

	fetching chan struct{} // holds a token while the list is being read
	catalog  atomic.Pointer[catalog]
	changes  atomic.Int64 // how often the server has said that its list changed
	harmless atomic.Bool  // the client was last told that call_tool only reads

	mu       sync.Mutex
	waiting  map[string]context.CancelFunc  // the client's requests that wait for the list
	lastCall chan struct{}                  // closed once the latest call_tool has been dealt with
	pending  map[string]func(*wire.Message) // what to do with a response, by id
}

// Wrap returns a server's Conn in smart mode.
func Wrap(server wire.Conn, options Options) wire.Conn {
	ctx, stop := context.WithCancel(context.Background())
	s := &session{
		Options: options, server: server, out: wire.NewQueue(), ctx: ctx, idPrefix: "smart-" + rand.Text()[:12], fetching: make(chan struct{}, 1),
		waiting: map[string]context.CancelFunc{}, pending: map[string]func(*wire.Message){},
	}
	go func() {
		defer stop()
		s.out.End(s.readServer())
	}()
	return s
}

func (s *session) Read() (*wire.Message, error) { return s.out.Read() }

func (s *session) Close() error { return s.server.Close() }

func (s *session) Write(m *wire.Message) error {
	if id := m.Cancels(); id != nil {
		s.cancel(wire.Key(id))
	}
	if !m.IsRequest() {
		return s.server.Write(m)
	}
	switch m.Method {
	case "tools/list":
		return s.withCatalog(m, false, s.list, turn{})
	case "tools/call":
		name := jsontree.Unquote(m.Param("name"))
		switch name {
		case discovery.GroupsTool:
			return s.withCatalog(m, s.isCurrent(), s.groups, turn{})
		case discovery.FindTool:
			return s.withCatalog(m, s.isCurrent(), s.find, turn{})
		case discovery.CallTool:
			return s.callInTurn(m)
		}
		// A model may call what a search has shown it directly.
		if c := s.catalog.Load(); c != nil && c.prefix != "" {
			if entry := c.finder.Lookup(name); entry != nil && c.finder.Lookup(c.prefix+name) == nil {
				m = m.With(jsontree.Quote(entry.Tool.Name), "params", "name")
			}
		}
	}
	return s.server.Write(m)
}

// callInTurn keeps calls in the client's order, also while some wait for the list.
func (s *session) callInTurn(m *wire.Message) error {
	s.mu.Lock()
	after, sent := s.lastCall, make(chan struct{})
	s.lastCall = sent
	s.mu.Unlock()
	return s.withCatalog(m, s.isCurrent() && s.catalog.Load().lookUp(m) != nil, s.call, turn{after, sent})
}

// A turn is a request's place in a line. The zero value is in no line.
type turn struct{ after, done chan struct{} }

func (t turn) isDue() bool {
	select {
	case <-t.after:
		return true
	default:
		return t.after == nil
	}
}

func (t turn) wait() {
	if t.after != nil {
		<-t.after
	}
}

func (t turn) end() {
	if t.done != nil {
		close(t.done)
	}
}

// withCatalog serves a request at once if the catalog will do, and else after
// reading the list anew. That must not hold up the client's other messages,
// since the server may want an answer from it first.
func (s *session) withCatalog(m *wire.Message, current bool, serve func(*wire.Message, *catalog) error, t turn) error {
	if current && t.isDue() {
		defer t.end()
		return serve(m, s.catalog.Load())
	}
	ctx, cancel := context.WithCancel(s.ctx)
	key := wire.Key(m.ID)
	s.mu.Lock()
	_, refused := s.waiting[key]
	if refused = refused || len(s.waiting) >= maxWaiting; !refused {
		s.waiting[key] = cancel
	}
	s.mu.Unlock()
	if refused {
		cancel()
		t.end()
		return s.out.Write(wire.NewError(m.ID, wire.CodeInvalidRequest, "this id is in use, or %d requests wait for the tool list already", maxWaiting))
	}
	go func() {
		defer cancel()
		defer t.end()
		tools, failure := s.catalog.Load(), (*wire.Message)(nil)
		if !current {
			tools, failure = s.refresh(ctx, m)
		}
		t.wait()
		s.mu.Lock()
		delete(s.waiting, key)
		s.mu.Unlock()
		// A write fails only once the session has ended.
		if failure != nil {
			_ = s.out.Write(failure.With(m.ID, "id"))
		} else if ctx.Err() == nil {
			_ = serve(m, tools)
		}
	}()
	return nil
}

func (s *session) cancel(key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if delete(s.pending, key); s.waiting[key] != nil {
		s.waiting[key]()
	}
}

// send passes a request down, and has its response handled on the reading goroutine.
func (s *session) send(request *wire.Message, handle func(response *wire.Message)) error {
	s.mu.Lock()
	s.pending[wire.Key(request.ID)] = handle
	s.mu.Unlock()
	return s.server.Write(request)
}

func (s *session) readServer() error {
	for {
		m, err := s.server.Read()
		if err != nil {
			return err
		}
		var handle func(*wire.Message)
		if m.IsResponse() {
			s.mu.Lock()
			handle = s.pending[wire.Key(m.ID)]
			delete(s.pending, wire.Key(m.ID))
			s.mu.Unlock()
		} else if m.Method == "notifications/tools/list_changed" {
			s.changes.Add(1)
		}
		if handle != nil {
			handle(m)
		} else {
			_ = s.out.Write(m) // the queue is ended only after this loop
		}
	}
}
