package gateway

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/wire"
)

// A link is one life of a server: a process, or a session at a URL.
type link struct {
	*server
	conn   wire.Conn
	client *wire.Client
	ctx    context.Context // ends with the link
	close  func()
	modern bool

	exchanges []*exchange                   // the client's requests that it is working on, oldest first
	asking    map[string]context.CancelFunc // its own open requests, by id
	heeding   map[topic]chan struct{}       // closed once it has agreed to report on the topic
}

// connect starts the server, greets it and reads its tools. It tries the
// client's era first, as then there is nothing to translate.
func (s *server) connect() (*link, error) {
	ctx, cancel := context.WithTimeoutCause(s.g.ctx, s.g.times.start, fmt.Errorf("no answer in %v", s.g.times.start))
	defer cancel()
	// A legacy server may meet server/discover with silence, so the first try
	// is short; a modern one that was only slow gets another.
	attempts := []func(*link, context.Context) error{(*link).initialize, (*link).discover}
	if s.g.whoAsks().modern() {
		attempts = slices.Insert(attempts, 0, (*link).probe)
	}
	var l *link
	var fault error
	for i, greet := range attempts {
		var err error
		if l == nil {
			if l, err = s.dial(); err != nil {
				return nil, err
			}
		}
		if err = greet(l, ctx); err == nil {
			s.endHello()
			if fault = l.fetch(tools, true); fault == nil {
				return l, nil
			}
			break
		}
		if i == len(attempts)-2 {
			// Only a refusal of initialize suggests the other era.
			if _, refused := errors.AsType[*wire.Error](err); !refused {
				fault = err
				break
			}
			fault = err
		}
		if l.ctx.Err() != nil || s.Endpoint.URL != "" {
			l.close()
			l = nil
		}
	}
	if l != nil {
		l.close()
		// A failed write says less than the server's exit status does.
		if exit, ok := errors.AsType[*wire.ExitError](l.client.Wait()); ok {
			fault = exit
		}
	}
	return nil, fault
}

func (g *Gateway) whoAsks() client {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.client
}

func (s *server) dial() (*link, error) {
	conn, err := s.g.Dial(s.Name, s.Endpoint)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(s.g.ctx)
	l := &link{
		server: s, conn: conn, ctx: ctx, close: func() { cancel(); conn.Close() },
		asking: map[string]context.CancelFunc{}, heeding: map[topic]chan struct{}{},
	}
	context.AfterFunc(ctx, l.close)
	l.client = wire.NewClient(paced{conn, s.g, cancel}, l.receive)
	return l, nil
}

// paced is a server's Conn that is not read while the client does not read.
type paced struct {
	wire.Conn
	g     *Gateway
	ended func()
}

func (p paced) Read() (*wire.Message, error) {
	p.g.sending.Lock()
	p.g.sending.Unlock() //nolint:staticcheck // only the wait is wanted
	m, err := p.Conn.Read()
	if err != nil {
		p.ended()
	}
	return m, err
}

func (l *link) initialize(ctx context.Context) error {
	c := l.g.whoAsks()
	if c.modern() {
		c.version = wire.LegacyVersion
	}
	capabilities, info := l.g.introduce(c)
	params := fmt.Appendf(nil, `{"protocolVersion":%q,"capabilities":%s,"clientInfo":%s}`, c.version, capabilities, info)
	result, err := l.client.Call(ctx, "initialize", params)
	if err != nil {
		return err
	}
	l.met(result, false)
	return l.conn.Write(wire.NewNotification("notifications/initialized", nil))
}

func (l *link) probe(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, l.g.times.answer)
	defer cancel()
	return l.discover(ctx)
}

func (l *link) discover(ctx context.Context) error {
	result, err := l.client.Call(ctx, "server/discover", l.g.modernParams(nil))
	if err != nil {
		return err
	}
	members, _ := jsontree.ParseObject(result)
	versions, _ := jsontree.ParseArray(members.Get("supportedVersions"))
	if !slices.ContainsFunc(versions, func(v jsontext.Value) bool { return jsontree.Unquote(v) == wire.ModernVersion }) {
		return fmt.Errorf("it does not speak %s", wire.ModernVersion)
	}
	l.met(result, true)
	return nil
}

// met notes the server's greeting.
func (l *link) met(result jsontext.Value, modern bool) {
	members, _ := jsontree.ParseObject(result)
	l.g.mu.Lock()
	defer l.g.mu.Unlock()
	l.modern, l.offer.Capabilities, l.offer.Instructions = modern, members.Get("capabilities"), members.Text("instructions")
}

func (s *server) has(capability string, deeper ...string) bool {
	s.g.mu.Lock()
	defer s.g.mu.Unlock()
	return s.offer.has(capability, deeper...)
}

// catchUp gives a new life of the server what the client has asked for so far.
// It is called with the lock held.
func (l *link) catchUp() {
	if level := l.g.client.logLevel; level != nil {
		go l.setLevel(level)
	}
	topics := map[topic]bool{listChanges: true}
	for w := range l.g.watchers {
		if w.server == l.server {
			topics[w.topic] = true
		}
	}
	for t := range topics {
		go l.heed(l.ctx, t) //nolint:errcheck // nobody is waiting to be told
	}
	for _, kind := range []*list{prompts, resources, templates} {
		// A lazy server's lists must be there for the sessions in which it sleeps.
		if l.isLazy() || l.g.listed[kind] {
			go l.fetch(kind, true) //nolint:errcheck // the last list stands
		}
	}
}

func (l *link) setLevel(level jsontext.Value) {
	if !l.modern && l.has("logging") {
		_, _ = l.call(l.ctx, "logging/setLevel", jsontree.Object{{Name: "level", Value: level}}) // then it logs as it likes
	}
}

// call makes a request of the gateway's own.
func (l *link) call(ctx context.Context, method string, params jsontree.Object) (jsontext.Value, error) {
	if l.modern {
		return l.client.Call(ctx, method, l.g.modernParams(params))
	}
	return l.client.Call(ctx, method, params.JSON())
}

// tell sends a message without waiting for the server to read it.
func (l *link) tell(m *wire.Message) {
	go l.conn.Write(m) //nolint:errcheck // a failure shows where the server is read
}
