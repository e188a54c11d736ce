package gateway

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/wire"
)

// maxAsking bounds the requests that one server has open with the client.
const maxAsking = 256

// relayed is a server's own progress token, and whose it is.
type relayed struct {
	link  *link
	token jsontext.Value
}

// track notes an exchange as open, until the function that it returns is called.
func (l *link) track(e *exchange) func() {
	l.g.mu.Lock()
	defer l.g.mu.Unlock()
	l.exchanges = append(l.exchanges, e)
	return func() {
		l.g.mu.Lock()
		defer l.g.mu.Unlock()
		l.exchanges = slices.DeleteFunc(l.exchanges, func(open *exchange) bool { return open == e })
	}
}

// latest returns the newest exchange that fits, with its current round.
func (l *link) latest(fits func(*exchange) bool) (*exchange, *wire.Message) {
	l.g.mu.Lock()
	defer l.g.mu.Unlock()
	for _, e := range slices.Backward(l.exchanges) {
		if fits(e) {
			return e, e.request
		}
	}
	return nil, nil
}

// receive takes the server's requests and notifications, in order.
func (l *link) receive(m *wire.Message) {
	if m.IsRequest() {
		l.asked(m)
		return
	}
	if !m.IsNotification() {
		return
	}
	params, _ := jsontree.ParseObject(l.showTasks(m.Params))
	if meta, err := jsontree.ParseObject(params.Get("_meta")); err == nil {
		params = params.With("_meta", meta.Without(wire.MetaSubscription).JSON())
	}
	shown := wire.NewNotification(m.Method, params.JSON())

	switch capability, isChange := strings.CutSuffix(strings.TrimPrefix(m.Method, "notifications/"), "/list_changed"); {
	case isChange:
		l.g.mu.Lock()
		if capability == tools.capability {
			l.fetches[tools].changes = l.fetches[tools].begun
		}
		l.g.mu.Unlock()
		l.g.announce(topic{change: capability}, shown)
	case m.Method == "notifications/resources/updated":
		l.g.announce(topic{server: l.server, uri: params.Text("uri")}, shown)
	case m.Method == "notifications/tasks":
		l.g.announce(topic{server: l.server, task: jsontree.Unquote(m.Param("taskId"))}, shown)
	case m.Method == "notifications/subscriptions/acknowledged":
		l.acknowledged(m)
	case m.Method == "notifications/cancelled":
		l.g.mu.Lock()
		defer l.g.mu.Unlock()
		if cancel := l.asking[wire.Key(m.Cancels())]; cancel != nil {
			cancel()
		}
	case m.Method == "notifications/progress":
		l.progressed(shown)
	default:
		// A modern client hears logs only in a request that asks for them.
		_, round := l.latest(func(e *exchange) bool { return e.request != nil && e.request.Param("_meta", metaLogLevel) != nil })
		if isClosed(l.g.greeted) && (round != nil || !l.g.whoAsks().modern()) {
			_ = l.g.send(shown)
		}
	}
}

// progressed passes on progress under the token of the request's current
// round. A server can report only on its own requests and tasks.
func (l *link) progressed(m *wire.Message) {
	token := wire.Key(m.Param("progressToken"))
	if _, round := l.latest(func(e *exchange) bool { return e.token == token }); round != nil {
		if current := round.Param("_meta", "progressToken"); current != nil {
			_ = l.g.send(m.With(current, "params", "progressToken"))
		}
	} else if m.Param("_meta", metaTask) != nil {
		_ = l.g.send(m)
	}
}

// asked has a request of the server's answered by the client.
func (l *link) asked(m *wire.Message) {
	key := wire.Key(m.ID)
	ctx, cancel := context.WithCancel(l.ctx)
	l.g.mu.Lock()
	defer l.g.mu.Unlock()
	if len(l.asking) >= maxAsking {
		cancel()
		l.tell(wire.NewError(m.ID, wire.CodeInternal, "tare: %d requests are open already", maxAsking))
		return
	}
	l.asking[key] = cancel
	go func() {
		defer cancel()
		result, err := l.answer(ctx, m)
		l.g.mu.Lock()
		delete(l.asking, key)
		l.g.mu.Unlock()
		response := wire.NewError(m.ID, wire.CodeInternal, "tare: %v", err)
		if err == nil {
			response = wire.NewResponse(m.ID, l.ownTasks(result))
		} else if refusal, ok := errors.AsType[*wire.Error](err); ok {
			body, _ := json.Marshal(refusal, jsontree.Lenient)
			response = response.With(body, "error")
		}
		if ctx.Err() == nil {
			_ = l.conn.Write(response) // a failure shows where the server is read
		}
	}()
}

func (l *link) answer(ctx context.Context, m *wire.Message) (jsontext.Value, error) {
	g := l.g
	if m.Method == "ping" {
		return jsontext.Value("{}"), nil
	}
	if g.whoAsks().modern() {
		return l.askInRound(ctx, m)
	}
	// Servers choose their tokens apart, so two may choose the same.
	if own := m.Param("_meta", "progressToken"); own != nil {
		token := jsontree.Quote("tare-" + rand.Text())
		m = m.With(token, "params", "_meta", "progressToken")
		g.mu.Lock()
		g.relayed[wire.Key(token)] = relayed{l, own}
		g.mu.Unlock()
		defer func() {
			g.mu.Lock()
			defer g.mu.Unlock()
			delete(g.relayed, wire.Key(token))
		}()
	}
	return g.ask(ctx, m.Method, l.showTasks(m.Params))
}

// ask makes a request of a legacy client, under an id of the gateway's.
func (g *Gateway) ask(ctx context.Context, method string, params jsontext.Value) (jsontext.Value, error) {
	select {
	case <-g.greeted:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	result, err := g.asker.Call(ctx, method, params)
	if err == nil && result == nil {
		err = errors.New("the client's response has no result")
	}
	return result, err
}

// askInRound asks a modern client, which can be done only in reply to one of
// its requests. Stdio does not say which a question is about; as it is
// answered by the same client either way, the newest carries it.
func (l *link) askInRound(ctx context.Context, m *wire.Message) (jsontext.Value, error) {
	canCarry := func(e *exchange) bool { return e.questions != nil && !isClosed(e.over) }
	e, _ := l.latest(func(e *exchange) bool { return canCarry(e) && e.request != nil })
	if e == nil {
		e, _ = l.latest(canCarry)
	}
	if e == nil {
		return nil, errors.New("this client can be asked only while it waits for a result")
	}
	q := &question{request: m, answer: make(chan jsontext.Value, 1)}
	select {
	case e.questions <- q:
	case <-e.over:
		return l.askInRound(ctx, m)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	select {
	case answer := <-q.answer:
		if answer == nil {
			return nil, errors.New("the client did not answer")
		}
		return answer, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
