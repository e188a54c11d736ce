package gateway

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/wire"
)

// A topic is something that a client can be told about: changes to a kind of
// list, or one server's resource or task.
type topic struct {
	change    string // a capability
	server    *server
	uri, task string // as that server knows them
}

// listChanges are the topics that a server is always asked to report on.
var listChanges = topic{change: "*"}

// A watcher is the client's wish to hear of a topic.
type watcher struct {
	topic
	shown  string         // the URI as the client gave it
	listen jsontext.Value // the id of a modern client's subscriptions/listen
}

// announce passes a notification to whoever watches its topic. A legacy
// client hears of every list that changes.
func (g *Gateway) announce(t topic, m *wire.Message) {
	var messages []*wire.Message
	g.mu.Lock()
	if t.change != "" && !g.client.modern() && isClosed(g.greeted) {
		messages = append(messages, m)
	}
	for w := range g.watchers {
		if w.topic != t {
			continue
		}
		m := m
		if w.uri != "" {
			m = m.With(jsontree.Quote(w.shown), "params", "uri")
		}
		if w.listen != nil {
			m = m.With(w.listen, "params", "_meta", wire.MetaSubscription)
		}
		messages = append(messages, m)
	}
	g.mu.Unlock()
	for _, m := range messages {
		_ = g.send(m)
	}
}

// heed has the server report on a topic.
func (l *link) heed(ctx context.Context, t topic) error {
	if !l.modern {
		if t.uri == "" {
			return nil
		}
		_, err := l.call(ctx, "resources/subscribe", jsontree.Object{{Name: "uri", Value: jsontree.Quote(t.uri)}})
		return err
	}
	filter := `{"toolsListChanged":true,"promptsListChanged":true,"resourcesListChanged":true}`
	if t.uri != "" {
		filter = `{"resourceSubscriptions":[` + string(jsontree.Quote(t.uri)) + `]}`
	} else if t.task != "" {
		filter = `{"taskIds":[` + string(jsontree.Quote(t.task)) + `]}`
	}
	// A stream stays open for the server's life: some servers drop all of a
	// client's subscriptions when it closes one.
	ended := make(chan error, 1)
	l.g.mu.Lock()
	agreed := l.heeding[t]
	if agreed == nil {
		agreed = make(chan struct{})
		l.heeding[t] = agreed
		go func() {
			_, err := l.call(l.ctx, "subscriptions/listen", jsontree.Object{{Name: "notifications", Value: jsontext.Value(filter)}})
			l.g.mu.Lock()
			defer l.g.mu.Unlock()
			delete(l.heeding, t)
			ended <- err
		}()
	}
	l.g.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, l.g.times.answer)
	defer cancel()
	select {
	case <-agreed:
		return nil
	case err := <-ended:
		return err
	case <-ctx.Done():
		return errors.New("the server did not agree to report on it")
	}
}

// acknowledged notes the topics that a modern server has agreed to.
func (l *link) acknowledged(m *wire.Message) {
	l.g.mu.Lock()
	defer l.g.mu.Unlock()
	agreed := []topic{listChanges}
	for _, uri := range texts(m.Param("notifications", "resourceSubscriptions")) {
		agreed = append(agreed, topic{server: l.server, uri: uri})
	}
	for _, task := range texts(m.Param("notifications", "taskIds")) {
		agreed = append(agreed, topic{server: l.server, task: task})
	}
	for _, t := range agreed {
		if signal := l.heeding[t]; signal != nil && !isClosed(signal) {
			close(signal)
		}
	}
}

func texts(array jsontext.Value) (texts []string) {
	values, _ := jsontree.ParseArray(array)
	for _, value := range values {
		texts = append(texts, jsontree.Unquote(value))
	}
	return texts
}

// watchResource has the first server that will do so report on a resource.
func (g *Gateway) watchResource(ctx context.Context, uri string, listen jsontext.Value) (watcher, error) {
	holders, own := g.holders(ctx, uri)
	err := errors.New("no server has the resource")
	for _, s := range holders {
		w := watcher{topic{server: s, uri: own}, uri, listen}
		if err = w.begin(ctx); err == nil {
			return w, nil
		}
	}
	return watcher{}, err
}

func (w watcher) begin(ctx context.Context) error {
	l, err := w.server.up(ctx)
	if err != nil {
		return err
	}
	return l.heed(ctx, w.topic)
}

func (g *Gateway) subscribe(ctx context.Context, m *wire.Message) *wire.Message {
	uri := jsontree.Unquote(m.Param("uri"))
	w, err := g.watchResource(ctx, uri, nil)
	if err != nil {
		return wire.NewError(m.ID, wire.CodeInvalidParams, "tare: cannot subscribe to %.200q: %v", uri, err)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	maps.DeleteFunc(g.watchers, func(old *watcher, _ bool) bool { return old.shown == uri && old.listen == nil })
	g.watchers[&w] = true
	return empty(m)
}

func (g *Gateway) unsubscribe(ctx context.Context, m *wire.Message) *wire.Message {
	uri := jsontree.Unquote(m.Param("uri"))
	for _, w := range g.unwatch(func(w *watcher) bool { return w.shown == uri && w.listen == nil }) {
		w.end(ctx)
	}
	return empty(m)
}

// unwatch removes watchers, and returns those that were their topic's last.
func (g *Gateway) unwatch(gone func(*watcher) bool) []*watcher {
	g.mu.Lock()
	defer g.mu.Unlock()
	last := map[topic]*watcher{}
	for w := range g.watchers {
		if gone(w) {
			delete(g.watchers, w)
			last[w.topic] = w
		}
	}
	for w := range g.watchers {
		delete(last, w.topic)
	}
	return slices.Collect(maps.Values(last))
}

func (w *watcher) end(ctx context.Context) {
	if w.uri == "" {
		return
	}
	w.server.g.mu.Lock()
	l := w.server.link
	w.server.g.mu.Unlock()
	if l != nil && !l.modern {
		// If it goes on reporting, nobody is told.
		_, _ = l.call(ctx, "resources/unsubscribe", jsontree.Object{{Name: "uri", Value: jsontree.Quote(w.uri)}})
	}
}

// listen serves a modern client's stream of notifications until it is cancelled.
func (g *Gateway) listen(ctx context.Context, m *wire.Message) *wire.Message {
	filter, err := jsontree.ParseObject(m.Param("notifications"))
	if err != nil {
		return wire.NewError(m.ID, wire.CodeInvalidParams, "subscriptions/listen needs notifications")
	}
	var watchers []watcher
	var agreed jsontree.Object
	for _, kind := range []*list{tools, prompts, resources} {
		if name := kind.capability + "ListChanged"; filter.Get(name).Kind() == 't' {
			watchers = append(watchers, watcher{topic: topic{change: kind.capability}, listen: m.ID})
			agreed = agreed.With(name, filter.Get(name))
		}
	}
	var uris, ids []jsontext.Value
	for _, uri := range texts(filter.Get("resourceSubscriptions")) {
		if w, err := g.watchResource(ctx, uri, m.ID); err == nil {
			watchers, uris = append(watchers, w), append(uris, jsontree.Quote(uri))
			agreed = agreed.With("resourceSubscriptions", jsontree.Array(uris))
		}
	}
	for _, id := range texts(filter.Get("taskIds")) {
		s, own := g.split(id)
		if w := (watcher{topic: topic{server: s, task: own}, listen: m.ID}); s != nil && own != "" && w.begin(ctx) == nil {
			watchers, ids = append(watchers, w), append(ids, jsontree.Quote(id))
			agreed = agreed.With("taskIds", jsontree.Array(ids))
		}
	}

	// The acknowledgement comes first, yet nothing after it may be missed.
	g.sending.Lock()
	g.mu.Lock()
	for i := range watchers {
		g.watchers[&watchers[i]] = true
	}
	g.mu.Unlock()
	_ = g.out.Write(wire.NewNotification("notifications/subscriptions/acknowledged", nil).
		With(agreed.JSON(), "params", "notifications").With(m.ID, "params", "_meta", wire.MetaSubscription))
	g.sending.Unlock()

	<-ctx.Done()
	for _, w := range g.unwatch(func(w *watcher) bool { return wire.Key(w.listen) == wire.Key(m.ID) }) {
		go w.end(g.ctx)
	}
	return empty(m)
}
