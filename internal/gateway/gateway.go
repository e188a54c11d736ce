// Package gateway makes many MCP servers look like one [wire.Conn].
//
//  1. [Load] reads which servers there are, and which tools each may offer.
//  2. The gateway greets the client itself (hello.go). It starts each server,
//     greets it in an era that it speaks, and restarts it (server.go, link.go).
//  3. Lists are joined, with each name under its server's prefix (lists.go).
//  4. Any other request goes to the one server that it names (route.go), and
//     is translated if client and server are of different eras (bridge.go).
//  5. What a server sends unasked is passed to the client (inbound.go).
//
// Results are not shortened here: package proxy is a layer on top.
package gateway

import (
	"context"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/strategies"
)

// maxOpen bounds the memory of a client that sends requests faster than they are answered.
const maxOpen = 4096

// A Dialer starts a session with a server.
type Dialer func(name string, endpoint wire.Endpoint) (wire.Conn, error)

// Options are what a gateway needs beside its config.
type Options struct {
	Dial Dialer
	// Warn is told when a server fails.
	Warn func(error)
	// Version is tare's, for serverInfo.
	Version string
	// Smart says that tools are searched for and not listed. Servers then
	// start lazily, and their instructions are not passed on.
	Smart bool
}

// A Gateway serves one client. It is a [wire.Conn].
type Gateway struct {
	Options
	config  *Config
	servers []*server
	times   times

	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup // the servers

	out     *wire.Queue
	sending sync.Mutex    // held while out is full, which stops the servers being read
	answers *wire.Queue   // the client's responses
	asker   *wire.Client  // puts the servers' requests to the client
	greeted chan struct{} // closed once the client may be sent requests
	greet   func()

	// mu guards what follows, and the state of every server, link and exchange.
	mu       sync.Mutex
	client   client
	open     map[string]context.CancelFunc // the client's requests, by id
	progress time.Time                     // when a server last began or finished its first start
	listed   map[*list]bool                // what the client has asked for
	linked   map[string]*server            // the resources that results have linked to
	watchers map[*watcher]bool
	parked   map[string]*exchange // by requestState
	relayed  map[string]relayed   // by the progress token that the client sees
}

// times are how long a gateway waits.
type times struct {
	// hello is for the servers' instructions, before the client is greeted.
	hello time.Duration
	// patience is for a server to start, since any other last did; then lists
	// go out without it. A call waits as long for a restart to be due.
	patience time.Duration
	// answer is for a running server's list, or its reply to server/discover.
	answer time.Duration
	// start is for a server's greeting and tools, which may take a download or a sign-in.
	start time.Duration
	// The pause before a restart doubles from minPause to maxPause.
	minPause, maxPause time.Duration
}

// New returns a gateway. It starts no server before the client's first request.
func New(config *Config, options Options) *Gateway {
	g := &Gateway{
		Options: options, config: config, out: wire.NewQueue(), answers: wire.NewQueue(), greeted: make(chan struct{}),
		times: times{
			hello: time.Second, patience: 5 * time.Second, answer: 2 * time.Second, start: 3 * time.Minute,
			minPause: 250 * time.Millisecond, maxPause: time.Minute,
		},
		client: client{version: wire.LegacyVersion},
		open:   map[string]context.CancelFunc{}, listed: map[*list]bool{}, linked: map[string]*server{},
		watchers: map[*watcher]bool{}, parked: map[string]*exchange{}, relayed: map[string]relayed{},
	}
	g.ctx, g.stop = context.WithCancel(context.Background())
	g.greet = sync.OnceFunc(func() { close(g.greeted) })
	g.asker = wire.NewClient(clientSide{g.answers, g}, nil)
	for _, server := range config.Servers {
		g.servers = append(g.servers, newServer(g, server))
	}
	return g
}

// clientSide is the Conn on which the gateway is the one who asks.
type clientSide struct {
	*wire.Queue
	gateway *Gateway
}

func (c clientSide) Write(m *wire.Message) error { return c.gateway.send(m) }

// Read implements [wire.Conn].
func (g *Gateway) Read() (*wire.Message, error) { return g.out.Read() }

// Close ends every server.
func (g *Gateway) Close() error {
	g.mu.Lock()
	g.stop() // under the lock, so that no server starts after it
	g.mu.Unlock()
	g.out.Close()
	g.answers.Close()
	g.running.Wait()
	return nil
}

// Write implements [wire.Conn]. It never waits for a server.
func (g *Gateway) Write(m *wire.Message) error {
	for _, part := range m.Parts() {
		switch {
		case g.ctx.Err() != nil:
			return io.ErrClosedPipe
		case part.IsRequest():
			g.accept(part)
		case part.IsResponse():
			_ = g.answers.Write(part) // fails only once closed
		case part.IsNotification():
			// A call without an id would reach every server, past its deny list.
			if strings.HasPrefix(part.Method, "notifications/") {
				g.notified(part)
			}
		default:
			_ = g.send(wire.NewError(nil, wire.CodeParse, "not a JSON-RPC message"))
		}
	}
	return nil
}

func (g *Gateway) send(m *wire.Message) error {
	g.sending.Lock()
	defer g.sending.Unlock()
	return g.out.Write(m)
}

// A job answers a request, unless its context ends first.
type job func(context.Context) *wire.Message

func (g *Gateway) accept(m *wire.Message) {
	if refusal := g.meet(m); refusal != nil {
		_ = g.send(refusal)
		return
	}
	key := wire.Key(m.ID)
	ctx, cancel := context.WithCancel(g.ctx)
	g.mu.Lock()
	isRefused := g.open[key] != nil || len(g.open) >= maxOpen
	if !isRefused {
		g.open[key] = cancel
	}
	g.mu.Unlock()
	if isRefused {
		cancel()
		_ = g.send(wire.NewError(m.ID, wire.CodeInvalidRequest, "this id is in use, or %d requests are open already", maxOpen))
		return
	}
	answer := g.route(m)
	go func() {
		defer cancel()
		response := answer(ctx)
		// The id is free before the client hears, yet counts while it does not read.
		g.sending.Lock()
		defer g.sending.Unlock()
		g.mu.Lock()
		delete(g.open, key)
		g.mu.Unlock()
		if ctx.Err() == nil {
			_ = g.out.Write(inEra(m, response))
		}
	}()
}

func (g *Gateway) notified(m *wire.Message) {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch m.Method {
	case "notifications/initialized":
		g.greet()
	case "notifications/cancelled":
		if cancel := g.open[wire.Key(m.Cancels())]; cancel != nil {
			cancel()
		}
	case "notifications/progress":
		if to, ok := g.relayed[wire.Key(m.Param("progressToken"))]; ok {
			to.link.tell(m.With(to.token, "params", "progressToken"))
		}
	default:
		for _, s := range g.servers {
			if s.link != nil && !s.link.modern {
				s.link.tell(m)
			}
		}
	}
}

// Locate returns the server behind a listed name, and the tool as that server
// last listed it, or else just its name.
func (g *Gateway) Locate(name string) (string, strategies.Tool) {
	s, own := g.split(name)
	if s == nil {
		return "", strategies.Tool{Name: name}
	}
	g.mu.Lock()
	item := s.index[tools][own]
	g.mu.Unlock()
	tool, _ := strategies.ParseTool(item)
	tool.Name = own
	return s.Name, tool
}

func (g *Gateway) split(name string) (*server, string) {
	if i, own := g.config.split(name); i >= 0 {
		return g.servers[i], own
	}
	return nil, name
}
