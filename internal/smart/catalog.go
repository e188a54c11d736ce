package smart

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/tokens"
	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/strategies"
	"github.com/tare/tare/strategies/discovery"
)

// catalogAge is how long a list is trusted, as not every server says when it changes.
const catalogAge = time.Minute

// A catalog is the tool list below, as it was read at one time.
type catalog struct {
	*toolset
	page    jsontree.Object // the result of the last page, whose cache hints are passed on
	read    time.Time
	changes int64
	modern  bool
}

// A toolset is all that follows from the tools, which is kept while they stay the same.
type toolset struct {
	digest  [sha256.Size]byte
	finder  *discovery.Finder
	visible []strategies.Tool
	danger  discovery.Danger
	listens map[string]bool // the tools that take looking_for, by listed name
	prefix  string          // what a listed name lacks of SERVER__TOOL
}

func (s *session) isCurrent() bool {
	c := s.catalog.Load()
	return c != nil && c.changes == s.changes.Load() && time.Since(c.read) < catalogAge
}

// refresh reads the list, in the era of a request. It returns the server's
// error response if there is one, and neither if ctx ends.
func (s *session) refresh(ctx context.Context, like *wire.Message) (*catalog, *wire.Message) {
	asked := time.Now()
	select {
	case s.fetching <- struct{}{}:
		defer func() { <-s.fetching }()
	case <-ctx.Done():
		return nil, nil
	}
	old := s.catalog.Load()
	if s.isCurrent() && old.read.After(asked) && old.modern == (like.Version() != "") {
		return old, nil
	}
	c := &catalog{read: time.Now(), changes: s.changes.Load(), modern: like.Version() != ""}
	params, _ := jsontree.ParseObject(like.Params)
	var last *wire.Message
	items, page, err := wire.Pages(wire.InEraOf(params), "tools", func(params jsontree.Object) (jsontext.Value, error) {
		if last = s.ask(ctx, wire.NewNotification("tools/list", params.JSON())); last == nil {
			return nil, ctx.Err()
		}
		return last.Result, nil
	})
	if last == nil || last.Failure() != nil {
		return nil, last
	}
	list := jsontree.Array(items)
	if c.page = page; err == nil && old != nil && old.digest == sha256.Sum256(list) {
		c.toolset = old.toolset
	} else if tools, fault := strategies.ParseTools(list); err != nil || fault != nil {
		return nil, wire.NewError(nil, wire.CodeInternal, "tare: the server's tools cannot be read: %v", cmp.Or(err, fault))
	} else {
		c.toolset = s.toolsetOf(tools)
		c.digest = sha256.Sum256(list)
	}
	s.catalog.Store(c)
	return c, nil
}

// ask returns the response to a request of this layer's own, or nil if ctx ends.
func (s *session) ask(ctx context.Context, request *wire.Message) *wire.Message {
	reply := make(chan *wire.Message, 1)
	id := jsontree.Quote(fmt.Sprintf("%s-%d", s.idPrefix, s.lastID.Add(1)))
	if err := s.send(request.With(id, "id"), func(response *wire.Message) { reply <- response }); err != nil {
		return wire.NewError(nil, wire.CodeInternal, "the server is gone: %v", err)
	}
	select {
	case response := <-reply:
		return response
	case <-ctx.Done():
		return nil
	}
}

// toolsetOf tells the tools to show from those to search. A pinned one is both.
func (s *session) toolsetOf(tools []strategies.Tool) *toolset {
	set := &toolset{listens: map[string]bool{}}
	if s.Locate == nil {
		set.prefix = s.Server + discovery.Separator
	}
	var entries []discovery.Entry
	for _, tool := range tools {
		server := s.Server
		if s.Locate != nil {
			server, _ = s.Locate(tool.Name)
		}
		own := tool.Name == strategies.ExpandTool || s.Locate != nil && server == ""
		taken := slices.Contains([]string{discovery.GroupsTool, discovery.FindTool, discovery.CallTool}, tool.Name)
		if own || s.Pinned != nil && s.Pinned(tool.Name) && !taken {
			set.visible = append(set.visible, tool)
		}
		if own {
			continue
		}
		tool, listens := tool.WithoutLookingFor()
		if listens {
			set.listens[tool.Name] = true
		}
		set.danger = set.danger.With(tool)
		entries = append(entries, discovery.Entry{Name: set.prefix + tool.Name, Group: server, Tool: tool})
	}
	if len(entries) == 0 { // the servers may be starting still, so assume the worst
		set.danger = set.danger.With(strategies.Tool{})
	}
	set.finder = discovery.NewFinder(entries, tokens.Counter{})
	return set
}

// lookUp returns the tool that a call of call_tool names, or nil. With one
// server, its name may be left off.
func (t *toolset) lookUp(call *wire.Message) *discovery.Entry {
	name := strings.TrimSpace(jsontree.Unquote(call.Param("arguments", "name")))
	if entry := t.finder.Lookup(name); entry != nil {
		return entry
	}
	return t.finder.Lookup(t.prefix + name)
}

func (s *session) list(m *wire.Message, c *catalog) error {
	s.harmless.Store(!c.danger.Writes)
	shown := append(discovery.Tools(c.danger, len(c.listens) > 0), c.visible...)
	return s.out.Write(wire.NewResponse(m.ID, c.page.Without("nextCursor").With("tools", strategies.ToolsJSON(shown)).JSON()))
}
