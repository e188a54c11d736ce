package proxy

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/strategies"
)

// listWait is how long a call waits for a tool list that the client never asked for.
const listWait = 3 * time.Second

// DoctorClient is the name of tare's own check. No model sees its lists, so they are not booked.
const DoctorClient = "tare-doctor"

// A catalog holds a server's tools as it listed them.
type catalog struct {
	fetching sync.Mutex
	fetches  int

	mu       sync.Mutex
	tools    map[string]strategies.Tool
	complete bool            // asking the server would add nothing
	booked   map[string]bool // the cursors of the pages that the ledger has
}

func (c *catalog) add(tools []strategies.Tool, last bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.tools == nil {
		c.tools = map[string]strategies.Tool{}
	}
	for _, tool := range tools {
		c.tools[tool.Name] = tool
	}
	c.complete = c.complete || last
}

func (c *catalog) expire() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.complete = false
}

// find returns a tool, or just its name. It is sure unless the server might say more.
func (c *catalog) find(name string) (tool strategies.Tool, listed, sure bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	tool, listed = c.tools[name]
	tool.Name = name
	return tool, listed, listed || c.complete
}

// firstSight reports whether a page is new to this session.
func (c *catalog) firstSight(cursor jsontext.Value) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.booked == nil {
		c.booked = map[string]bool{}
	}
	seen := c.booked[string(cursor)]
	c.booked[string(cursor)] = true
	return !seen
}

// locate returns the server of a tool, and what is known of the tool so far.
func (s *session) locate(name string) (server string, tool strategies.Tool, sure bool) {
	if s.Locate != nil {
		server, tool = s.Locate(name)
		return server, tool, true
	}
	tool, _, sure = s.catalog.find(name)
	return s.Server, tool, sure || s.allRaw
}

// lookUp is like locate, but asks the server for its list if need be: the
// client may have kept one from an earlier process.
func (s *session) lookUp(name string, params jsontree.Object) (string, strategies.Tool) {
	server, tool, sure := s.locate(name)
	if sure {
		return server, tool
	}
	s.catalog.fetching.Lock()
	defer s.catalog.fetching.Unlock()
	if _, _, sure := s.locate(name); !sure {
		s.fetchList(params)
	}
	server, tool, _ = s.locate(name)
	return server, tool
}

// fetchList fills the catalog, in the era of the request with these parameters.
func (s *session) fetchList(like jsontree.Object) {
	timeout := time.After(listWait)
	// Whatever the fault, the tools read so far are all that can be known.
	items, _, _ := wire.Pages(wire.InEraOf(like), "tools", func(params jsontree.Object) (jsontext.Value, error) {
		s.catalog.fetches++
		page := wire.NewRequest(jsontree.Quote(fmt.Sprintf("tare-%s-%d", s.id, s.catalog.fetches)), "tools/list", params.JSON())
		reply := make(chan *wire.Message, 1)
		s.await(page, func(response *wire.Message) { reply <- response })
		go s.server.Write(page) //nolint:errcheck // the timeout covers a server that is gone or does not read
		select {
		case <-timeout:
			return nil, context.DeadlineExceeded
		case response := <-reply:
			return response.Result, nil
		}
	})
	tools, _ := strategies.ParseTools(jsontree.Array(items))
	s.catalog.add(tools, true)
}

// parsePage returns the tools of a tools/list response, and the next cursor or nil.
func parsePage(response *wire.Message) (tools []strategies.Tool, next jsontext.Value, err error) {
	result, _ := jsontree.ParseObject(response.Result)
	if cursor := result.Get("nextCursor"); cursor.Kind() == '"' {
		next = cursor
	}
	tools, err = strategies.ParseTools(result.Get("tools"))
	return tools, next, err
}

// shapeList returns a page of the tool list as the model is to see it. Tare's
// own tools go on the first, which is all that some clients read.
func (s *session) shapeList(request, response *wire.Message) *wire.Message {
	tools, next, err := parsePage(response)
	if err != nil {
		return response
	}
	if s.Locate == nil {
		s.catalog.add(tools, next == nil)
	}
	params, _ := jsontree.ParseObject(request.Params)
	caller, cursor := s.caller(params), params.Get("cursor")
	strategy := s.saver.Strategy(caller)

	shown := make([]strategies.Tool, len(tools))
	for i, tool := range tools {
		name := tool.Name
		server, known, _ := s.locate(name)
		tool.Name = known.Name
		shaped, _ := strategy.ShapeTools(server, []strategies.Tool{tool})
		shown[i] = shaped[0]
		if shown[i].Name = name; s.owns(name) {
			shown[i].Name = aliasPrefix + name
		}
	}
	if cursor.Kind() != '"' {
		shown = append(shown, s.own...)
	}
	list := strategies.ToolsJSON(shown)
	if bytes.Equal(list, strategies.ToolsJSON(tools)) {
		return response
	}
	if s.Discovery == nil && s.clientName(params) != DoctorClient && s.catalog.firstSight(cursor) {
		s.saver.ledger.addListing(caller, s.Server, tools, shown)
	}
	return response.With(list, "result", "tools")
}

// owns reports whether tare answers the tool of that name.
func (s *session) owns(name string) bool {
	return slices.ContainsFunc(s.own, func(tool strategies.Tool) bool { return tool.Name == name })
}

// aliasPrefix is put before the name of a server's tool if tare has taken that name.
const aliasPrefix = "server_"
