package gateway

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/wire"
)

// A list is a kind of thing that servers list.
type list struct {
	method     string
	member     string // of the result, which holds the items
	key        string // the member of an item that identifies it
	capability string
}

var (
	tools     = &list{"tools/list", "tools", "name", "tools"}
	prompts   = &list{"prompts/list", "prompts", "name", "prompts"}
	resources = &list{"resources/list", "resources", "uri", "resources"}
	templates = &list{"resources/templates/list", "resourceTemplates", "uriTemplate", "resources"}
	tasks     = &list{"tasks/list", "tasks", "taskId", "tasks"}
	lists     = []*list{tools, prompts, resources, templates, tasks}
)

func (l *list) changed() string { return "notifications/" + l.capability + "/list_changed" }

// fetches is the state of one server's one list.
type fetches struct {
	begun, held int  // the numbers of the latest fetch, and of the one that is held
	changes     int  // what begun was when the server last announced a change
	overdue     bool // a client has stopped waiting for a fetch that goes on
}

// list answers with all servers' items on one page, in the order of the
// config. A server that is down, asleep or slow is represented by its last list.
func (g *Gateway) list(ctx context.Context, m *wire.Message, kind *list) *wire.Message {
	if m.Param("cursor").Kind() == '"' {
		return wire.NewError(m.ID, wire.CodeInvalidParams, "unknown cursor: this list has one page")
	}
	g.refresh(ctx, kind)
	g.mu.Lock()
	defer g.mu.Unlock()
	var items []jsontext.Value
	for _, s := range g.servers {
		for _, item := range s.offer.Lists[kind.member] {
			if shown := s.show(kind, item, m.Version() != ""); shown != nil {
				items = append(items, shown)
			}
		}
	}
	return wire.NewResponse(m.ID, jsontree.Object{{Name: kind.member, Value: jsontree.Array(items)}}.JSON())
}

// show returns an item as the client is to see it, or nil.
func (s *server) show(kind *list, item jsontext.Value, modern bool) jsontext.Value {
	members, _ := jsontree.ParseObject(item)
	key := members.Text(kind.key)
	switch {
	case key == "", kind == tools && !s.offers(key):
		return nil
	case kind == resources || kind == templates:
		return members.With(kind.key, jsontree.Quote(s.showURI(key))).With("name", jsontree.Quote(s.prefix+members.Text("name"))).JSON()
	case kind == tools && !modern && members.Text("outputSchema", "type") != "object":
		members = members.Without("outputSchema") // a legacy client would refuse the whole list
	}
	return members.With(kind.key, jsontree.Quote(s.prefix+key)).JSON()
}

// refresh brings the running servers' lists up to date, as far as they answer in time.
func (g *Gateway) refresh(ctx context.Context, kind *list) {
	for _, s := range g.servers {
		s.awaitFirst(ctx, s.firstTools)
	}
	g.mu.Lock()
	g.listed[kind] = true
	g.mu.Unlock()
	g.eachRunning(ctx, func(l *link) {
		g.mu.Lock()
		state := l.fetches[kind]
		skip := state.overdue || kind == tools && state.held > state.changes
		g.mu.Unlock()
		if skip {
			return
		}
		done := false
		patience, cancel := context.WithTimeout(l.ctx, g.times.answer)
		defer cancel()
		wait(patience, func() {
			_ = l.fetch(kind, false) // the last list stands
			g.mu.Lock()
			defer g.mu.Unlock()
			state.overdue, done = false, true
		})
		g.mu.Lock()
		defer g.mu.Unlock()
		state.overdue = state.overdue || !done
	})
}

// fetch reads a list from the server, holds it and caches it. The client is
// told of a change that it is not waiting to see.
func (l *link) fetch(kind *list, unasked bool) error {
	g, state := l.g, l.fetches[kind]
	ctx, cancel := context.WithTimeoutCause(l.ctx, g.times.start, fmt.Errorf("no answer to %s in %v", kind.method, g.times.start))
	defer cancel()
	g.mu.Lock()
	state.begun++
	number := state.begun
	g.mu.Unlock()

	items, err := l.pages(ctx, kind)
	if failure, ok := errors.AsType[*wire.Error](err); err != nil && (!ok || failure.Code != wire.CodeMethodNotFound) {
		return err
	}
	g.mu.Lock()
	if number < state.held {
		g.mu.Unlock()
		return nil
	}
	differs := !slices.EqualFunc(items, l.offer.Lists[kind.member], func(a, b jsontext.Value) bool { return bytes.Equal(a, b) })
	isNews := differs && g.listed[kind] && (unasked || state.overdue)
	state.held = number
	l.hold(kind, items)
	g.mu.Unlock()

	if kind != tasks && (differs || kind == tools) {
		l.remember()
	}
	if isNews && kind != tasks {
		g.announce(topic{change: kind.capability}, wire.NewNotification(kind.changed(), nil))
	}
	return nil
}

// remember caches the server's offer. The last to write has the latest.
func (s *server) remember() {
	s.caching.Lock()
	defer s.caching.Unlock()
	s.g.mu.Lock()
	kept := s.offer
	kept.Lists = maps.Clone(kept.Lists)
	s.g.mu.Unlock()
	delete(kept.Lists, tasks.member)
	s.cache(kept)
}

func (l *link) pages(ctx context.Context, kind *list) (items []jsontext.Value, err error) {
	// Some servers have tools without saying so.
	if kind != tools && !l.has(kind.capability) {
		return nil, nil
	}
	items, _, err = wire.Pages(nil, kind.member, func(params jsontree.Object) (jsontext.Value, error) { return l.call(ctx, kind.method, params) })
	if _, refused := errors.AsType[*wire.Error](err); refused && !l.has(kind.capability) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return items, nil
}

// hold makes items the server's list, each key once. It is called with the lock held.
func (s *server) hold(kind *list, items []jsontext.Value) {
	index := make(map[string]jsontext.Value, len(items))
	var held []jsontext.Value
	for _, item := range items {
		members, _ := jsontree.ParseObject(item)
		if key := members.Text(kind.key); index[key] == nil {
			index[key], held = item, append(held, item)
		}
	}
	s.offer.Lists[kind.member], s.index[kind] = held, index
}
