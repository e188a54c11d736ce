package gateway

import (
	"context"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/strategies"
)

// route decides who answers a request. It runs in the order of the requests.
func (g *Gateway) route(m *wire.Message) job {
	by := func(answer func(context.Context, *wire.Message) *wire.Message) job {
		return func(ctx context.Context) *wire.Message { return answer(ctx, m) }
	}
	for _, kind := range lists {
		if m.Method == kind.method {
			return func(ctx context.Context) *wire.Message { return g.list(ctx, m, kind) }
		}
	}
	switch m.Method {
	case "initialize", "server/discover":
		return by(g.hello)
	case "ping":
		return ready(empty(m))
	case "logging/setLevel":
		return by(g.setLevel)
	case "tools/call":
		return g.routeByName(m, "tool", "name")
	case "prompts/get":
		return g.routeByName(m, "prompt", "name")
	case "tasks/get", "tasks/result", "tasks/cancel", "tasks/update":
		return g.routeByName(m, "task", "taskId")
	case "completion/complete":
		if m.Param("ref", "name") != nil {
			return g.routeByName(m, "prompt", "ref", "name")
		}
		return func(ctx context.Context) *wire.Message { return g.askForResource(ctx, m, "ref", "uri") }
	case "resources/read":
		return func(ctx context.Context) *wire.Message { return g.askForResource(ctx, m, "uri") }
	case "resources/subscribe":
		return by(g.subscribe)
	case "resources/unsubscribe":
		return by(g.unsubscribe)
	case "subscriptions/listen":
		return by(g.listen)
	}
	return ready(wire.NewError(m.ID, wire.CodeMethodNotFound, "a gateway cannot tell which server %.100q is for", m.Method))
}

func ready(response *wire.Message) job {
	return func(context.Context) *wire.Message { return response }
}

// routeByName sends a request to the server whose prefix is on the name at a
// path in its parameters.
func (g *Gateway) routeByName(m *wire.Message, what string, path ...string) job {
	name := jsontree.Unquote(m.Param(path[0], path[1:]...))
	s, own := g.split(name)
	if s == nil {
		return ready(wire.NewError(m.ID, wire.CodeInvalidParams, "unknown %s %.200q: names are SERVER%sNAME", what, name, separator))
	}
	if what == "tool" && !s.offers(own) {
		return ready(wire.NewError(m.ID, wire.CodeInvalidParams, "tool %.200q is not allowed by the gateway's config", name))
	}
	turn := s.takeTurn()
	return func(ctx context.Context) *wire.Message {
		return s.forward(ctx, m.With(jsontree.Quote(own), "params", path...), turn)
	}
}

// A turn keeps a server's requests in the order in which the client sent them.
type turn struct {
	after <-chan struct{} // nil for the first
	end   func()
}

func (s *server) takeTurn() turn {
	sent := make(chan struct{})
	s.g.mu.Lock()
	defer s.g.mu.Unlock()
	t := turn{s.lastTurn, sync.OnceFunc(func() { close(sent) })}
	s.lastTurn = sent
	return t
}

// An exchange is a request of the client's that a server is working on.
type exchange struct {
	link    *link
	token   string        // the Key of the progress token that the server knows
	request *wire.Message // the latest round, which progress is reported to; nil between rounds

	// For a modern client and a legacy server: see [exchange.resume].
	questions chan *question
	asked     *question
	response  chan *wire.Message
	cancel    context.CancelFunc
	over      <-chan struct{} // closed once the server is done with it
}

// forward sends a request to the server, once, and returns the client's response.
func (s *server) forward(ctx context.Context, m *wire.Message, t turn) *wire.Message {
	defer t.end()
	if e := s.unpark(m); e != nil {
		t.end()
		return s.outward(m, e.resume(ctx, m))
	}
	l, err := s.up(ctx)
	if err == nil && t.after != nil {
		select {
		case <-t.after:
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	if err != nil {
		return failed(m, err)
	}
	e := &exchange{link: l, token: wire.Key(m.Param("_meta", "progressToken")), request: m}
	switch modern := m.Version() != ""; {
	case l.modern && !modern:
		return s.outward(m, e.toModern(ctx, m, t))
	case modern && !l.modern:
		return s.outward(m, e.toLegacy(ctx, m, t))
	default:
		return s.outward(m, e.roundTrip(ctx, m, m.Params, t))
	}
}

// roundTrip builds the request anew, so that no header of the client's goes along.
func (e *exchange) roundTrip(ctx context.Context, m *wire.Message, params jsontext.Value, t turn) *wire.Message {
	if ctx.Err() != nil {
		return failed(m, ctx.Err())
	}
	defer e.link.track(e)()
	await := e.link.client.Send(wire.NewNotification(m.Method, e.link.ownTasks(params)))
	t.end()
	response, err := await(ctx)
	if err != nil {
		return failed(m, lostError{e.link.Name, err})
	}
	return response
}

type lostError struct {
	server string
	cause  error
}

func (e lostError) Error() string {
	return "server " + e.server + " did not answer (" + e.cause.Error() + "). The request may or may not have run, and was not sent again"
}

// failed tells of a server's failure: in a tool's result, where the model sees it, or else in an error.
func failed(m *wire.Message, err error) *wire.Message {
	if m.Method == "tools/call" && m.Param("task") == nil {
		return wire.NewResponse(m.ID, strategies.ErrorResult("tare: "+err.Error()+".").JSON())
	}
	return wire.NewError(m.ID, wire.CodeInternal, "tare: %v", err)
}

// outward gives a server's response the client's id, and the names that the client knows.
func (s *server) outward(m, response *wire.Message) *wire.Message {
	switch {
	case response.Failure() != nil:
		return wire.NewError(m.ID, wire.CodeInternal, "").With(response.Error, "error")
	case response.Result == nil:
		return wire.NewError(m.ID, wire.CodeInternal, "tare: server %s sent a malformed response", s.Name)
	}
	return wire.NewResponse(m.ID, s.showLinks(s.showTasks(response.Result)))
}
