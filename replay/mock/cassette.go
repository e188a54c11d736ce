// Package mock serves a cassette as an MCP server.
//
//  1. [Load] pairs each recorded request with what the server sent for it.
//  2. A live request is matched by its method and parameters, whatever its id,
//     its _meta and the order of its keys.
//  3. The recorded messages are fitted to the request's id, progress token and era.
//
// A request that was never recorded gets an error that says how it differs
// from the nearest one that was.
package mock

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/recorder"
	"github.com/tare/tare/recorder/redact"
)

// A Cassette is what one server said in a recording. It does not change, so
// any number of sessions may play it.
type Cassette struct {
	// Warnings name the lines that were skipped.
	Warnings []error

	server    string
	exchanges []*exchange            // in the order of their responses
	byKey     map[string][]*exchange // likewise
}

// An exchange is a recorded request with all that the server sent for it.
type exchange struct {
	request  *wire.Message
	interim  []*wire.Message // notifications and the server's own requests
	response *wire.Message
}

// Load reads one server's part of a cassette. The name may be empty if there is only one.
func Load(path, server string) (*Cassette, error) {
	reader, err := recorder.Open(path)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	c := &Cassette{server: server, byKey: map[string][]*exchange{}}
	servers := map[string]bool{}
	open := map[string]openExchanges{} // by connection
	for {
		line, err := reader.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		if line.Msg == nil {
			continue
		}
		servers[line.Server] = true
		if c.server = cmp.Or(c.server, line.Server); line.Server != c.server {
			continue
		}
		if open[line.Conn] == nil {
			open[line.Conn] = openExchanges{}
		}
		m, _ := wire.Parse(line.Msg) // what is no message has no part in an exchange
		for _, part := range m.Parts() {
			c.add(open[line.Conn].note(line.From, part))
		}
	}
	c.Warnings = reader.Warnings
	switch names := strings.Join(slices.Sorted(maps.Keys(servers)), ", "); {
	case len(servers) == 0:
		return nil, fmt.Errorf("%s holds no messages", path)
	case server == "" && len(servers) > 1:
		return nil, fmt.Errorf("%s holds %w: %s", path, ErrSeveralServers, names)
	case !servers[c.server]:
		return nil, fmt.Errorf("%s has no server %q, only %s", path, server, names)
	}
	return c, nil
}

// ErrSeveralServers refuses to guess which server to play.
var ErrSeveralServers = errors.New("several servers")

func (c *Cassette) add(e *exchange) {
	if e != nil {
		key := keyOf(e.request)
		c.exchanges, c.byKey[key] = append(c.exchanges, e), append(c.byKey[key], e)
	}
}

// openExchanges are those of one connection that await a response, by id.
type openExchanges map[string]*exchange

// note takes a recorded message, and returns the exchange that it completes, if any.
func (open openExchanges) note(from recorder.Speaker, m *wire.Message) *exchange {
	switch {
	case from == recorder.FromClient && m.IsRequest() && m.Method != "subscriptions/listen":
		open[wire.Key(m.ID)] = &exchange{request: m}
	case from == recorder.FromClient:
		delete(open, wire.Key(m.Cancels()))
	case m.IsResponse():
		e := open[wire.Key(m.ID)]
		if delete(open, wire.Key(m.ID)); e != nil {
			e.response = m
		}
		return e
	default:
		token := m.Param("progressToken")
		for _, e := range open {
			if token == nil && len(open) == 1 || token != nil && wire.Key(token) == wire.Key(progressToken(e.request)) {
				e.interim = append(e.interim, m)
			}
		}
	}
	return nil
}

// keyOf is the same for requests that ask the same.
func keyOf(request *wire.Message) string {
	params := paramsOf(request)
	return request.Method + params.String()
}

// paramsOf returns the parameters that matter, redacted as a cassette would
// hold them, with their keys in order.
func paramsOf(request *wire.Message) jsontree.Node {
	params, err := jsontree.Parse(string(redact.JSON(request.Params)))
	if len(request.Params) == 0 || params.Kind == 'n' {
		return jsontree.Node{Kind: '{'}
	}
	if err != nil {
		return jsontree.Node{Kind: '"', Text: string(request.Params)}
	}
	params.Children = slices.DeleteFunc(params.Children, func(n jsontree.Node) bool {
		return n.Key == "_meta" || n.Kind == 'n' || n.Kind == '{' && len(n.Children) == 0
	})
	sortKeys(&params)
	return params
}

func sortKeys(n *jsontree.Node) {
	slices.SortStableFunc(n.Children, func(a, b jsontree.Node) int { return cmp.Compare(a.Key, b.Key) })
	for i := range n.Children {
		sortKeys(&n.Children[i])
	}
}
