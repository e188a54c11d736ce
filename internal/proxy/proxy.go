// Package proxy runs a policy on live traffic, as a layer over a server's
// [wire.Conn]. In a session it
//
//  1. shapes each page of the tool list, and adds tare's own tools (tools.go);
//  2. takes looking_for out of a call, or answers the call itself (calls.go);
//  3. shapes a complete result, whether it comes at once or through a task
//     (results.go).
//
// Every other message passes as it was written. The [Saver] does the shaping
// and keeps the ledger; it knows nothing of the protocol, so hooks use it too.
package proxy

import (
	"cmp"
	"context"
	"crypto/rand"
	"runtime"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/semaphore"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/strategies"
)

const (
	// workBytes bounds the results that are being shaped or wait for the
	// client. Past it the server is not read, so it feels the back-pressure.
	workBytes = 16 << 20
	// lateReply is how long the reply to a cancelled request is still expected.
	lateReply = time.Minute
)

// Options describe one session.
type Options struct {
	// Identity is whose handles the session makes and opens.
	Identity string
	// Server is the name of the server in policies and in the ledger.
	Server string
	// Locate, for a gateway, returns the server behind a listed name and the
	// tool as that server lists it. It does not block.
	Locate func(name string) (server string, tool strategies.Tool)
	// Secrets, if set, are removed too wherever the policy redacts.
	Secrets *Secrets
	// Extra has tools to offer beside the server's, under their own names.
	Extra *mcp.Server
	// Discovery is a layer on top that shows the model another tool list.
	// The ledger then leaves the list out, claiming neither cost nor saving.
	Discovery func(wire.Conn) wire.Conn
}

// A session is a server's Conn as the client is to see it.
type session struct {
	Options
	saver   *Saver
	server  wire.Conn
	out     *wire.Queue
	id      string
	own     []strategies.Tool // the tools that tare answers itself
	extra   *extra
	catalog catalog
	tasks   tasks
	// What the policy's rules have in common.
	allRaw, someRedact bool

	memory *semaphore.Weighted
	cores  chan struct{} // keeps a crowd of results from running each other past the time limit

	mu      sync.Mutex
	client  string              // its name in initialize
	pending map[string]*awaited // by request id
}

// awaited is what is to be done with the response to a request.
type awaited struct {
	handle func(response *wire.Message)
}

// Wrap returns a server's Conn with the policy applied to it.
func (s *Saver) Wrap(server wire.Conn, options Options) (wire.Conn, error) {
	c := &session{
		Options: options, saver: s, server: server, out: wire.NewQueue(), id: rand.Text()[:12], allRaw: options.Extra == nil,
		memory: semaphore.NewWeighted(workBytes), cores: make(chan struct{}, 2*runtime.GOMAXPROCS(0)),
		pending: map[string]*awaited{},
	}
	for rule := range s.policy.Rules() {
		c.someRedact = c.someRedact || rule.Redacts()
		c.allRaw = c.allRaw && rule.Strategy == "raw" && !rule.Redacts()
	}
	_, c.own = s.Strategy(c.caller(nil)).ShapeTools(c.Server, nil)
	if options.Extra != nil {
		var err error
		if c.extra, err = connectExtra(options.Extra); err != nil {
			server.Close()
			return nil, err
		}
		c.own = append(c.own, c.extra.tools...)
	}
	go c.readServer()
	switch {
	case options.Discovery != nil:
		return &unbatched{Conn: options.Discovery(c), open: map[string]*batch{}}, nil
	case c.allRaw && options.Locate == nil:
		return c, nil
	default:
		return &unbatched{Conn: c, open: map[string]*batch{}}, nil
	}
}

func (s *session) Read() (*wire.Message, error) { return s.out.Read() }

// Close ends the server, whose last replies can still be read.
func (s *session) Close() error {
	err := s.server.Close()
	time.AfterFunc(timeLimit, func() { s.out.Close() }) // in case nobody reads them
	return err
}

func (s *session) Write(m *wire.Message) error {
	if id := m.Cancels(); id != nil {
		s.cancel(wire.Key(id))
	}
	if !m.IsRequest() {
		return s.server.Write(m)
	}
	switch m.Method {
	case "initialize":
		s.mu.Lock()
		s.client = jsontree.Unquote(m.Param("clientInfo", "name"))
		s.mu.Unlock()
	case "tools/list":
		s.await(m, func(response *wire.Message) { s.send(s.shapeList(m, response)) })
	case "tools/call":
		return s.writeCall(m)
	case "tasks/result":
		s.await(m, func(response *wire.Message) { s.deliver(s.tasks.of(m), inResponse(response)) })
	case "tasks/get":
		s.await(m, func(response *wire.Message) { s.deliver(s.tasks.of(m), inTask(response, response.Result, "result")) })
	}
	return s.server.Write(m)
}

// clientName is in a modern request's _meta, or else was in initialize.
func (s *session) clientName(params jsontree.Object) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return cmp.Or(params.Text("_meta", wire.MetaClientInfo, "name"), s.client)
}

func (s *session) caller(params jsontree.Object) Caller {
	return Caller{Identity: s.Identity, Session: s.id, Host: strategies.HostOf(s.clientName(params))}
}

// await has the response to a request handled, on the reading goroutine.
func (s *session) await(request *wire.Message, handle func(*wire.Message)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pending[wire.Key(request.ID)] = &awaited{handle}
}

// cancel stops waiting for a response, which a server need not send now. One
// that might have to be redacted is waited for to the end.
func (s *session) cancel(key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if cancelled := s.pending[key]; cancelled != nil && !s.someRedact {
		time.AfterFunc(lateReply, func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			if s.pending[key] == cancelled {
				delete(s.pending, key)
			}
		})
	}
}

func (s *session) readServer() {
	for {
		m, err := s.server.Read()
		if err != nil {
			s.background(workBytes, func() {}) // starts once all other work is done
			s.extra.close()
			s.out.End(err)
			return
		}
		if s.allRaw {
			s.receive(m)
			continue
		}
		for _, part := range m.Parts() {
			s.receive(part)
		}
	}
}

func (s *session) receive(m *wire.Message) {
	switch {
	case m.Method == "notifications/tools/list_changed":
		s.catalog.expire()
	case m.Method == "notifications/tasks":
		s.deliver(s.tasks.of(m), inTask(m, m.Params, "params"))
		return
	case m.IsResponse():
		key := wire.Key(m.ID)
		s.mu.Lock()
		request := s.pending[key]
		delete(s.pending, key)
		s.mu.Unlock()
		if request != nil {
			request.handle(m)
			return
		}
	}
	s.send(m)
}

// send passes a message to the client, if that is still there.
func (s *session) send(m *wire.Message) { _ = s.out.Write(m) }

// background runs work that holds size bytes, so that it delays no other message.
func (s *session) background(size int, work func()) {
	weight := min(int64(size), workBytes)
	_ = s.memory.Acquire(context.Background(), weight) // fails only with its context
	go func() {
		defer s.memory.Release(weight)
		work()
	}()
}
