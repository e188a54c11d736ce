package gateway

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/wire"
)

// A URI means something to the model and to the host, so it stays as it is.
// Only where two servers use the same one does the second become
// tare://SERVER/URI.
const (
	uriScheme = "tare://"
	// maxLinked bounds the memory of links; a forgotten one is searched for.
	maxLinked = 10_000

	codeResourceNotFound = -32002
)

func (s *server) qualifier() string { return uriScheme + strings.TrimSuffix(s.prefix, separator) + "/" }

// owner returns the server that a URI or a template stands for, or nil. It is
// called with the lock held.
func (g *Gateway) owner(uri string) *server {
	if s := g.linked[uri]; s != nil {
		return s
	}
	for _, s := range g.servers {
		if s.index[resources][uri] != nil || s.index[templates][uri] != nil {
			return s
		}
	}
	return nil
}

// showURI returns the server's URI as the client is to see it. It is called with the lock held.
func (s *server) showURI(uri string) string {
	if owner := s.g.owner(uri); owner != nil && owner != s {
		return s.qualifier() + uri
	}
	return uri
}

// showLinks makes the resources that a result links to lead back to this server.
func (s *server) showLinks(result jsontext.Value) jsontext.Value {
	for _, path := range [][]string{{"content", "uri"}, {"messages", "content", "uri"}, {"result", "content", "uri"}} {
		result = rename(result, path, func(uri string) string {
			s.g.mu.Lock()
			defer s.g.mu.Unlock()
			if len(s.g.linked) >= maxLinked {
				clear(s.g.linked)
			}
			s.g.linked[uri] = cmp.Or(s.g.owner(uri), s)
			return s.showURI(uri)
		})
	}
	return result
}

// holders returns the servers that may have a resource, likeliest first, and
// their own URI for it.
func (g *Gateway) holders(ctx context.Context, uri string) ([]*server, string) {
	for _, s := range g.servers {
		if own, ok := strings.CutPrefix(uri, s.qualifier()); ok {
			return []*server{s}, own
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.owner(uri) == nil {
		g.mu.Unlock()
		g.refresh(ctx, resources)
		g.refresh(ctx, templates)
		g.mu.Lock()
	}
	if s := g.owner(uri); s != nil {
		return []*server{s}, uri
	}
	// A server whose template starts as the URI does, or else any with resources.
	fit := map[*server]int{}
	for _, s := range g.servers {
		for template := range s.index[templates] {
			if start, _, _ := strings.Cut(template, "{"); strings.HasPrefix(uri, start) {
				fit[s] = max(fit[s], 1+len(start))
			}
		}
	}
	holders := slices.DeleteFunc(slices.Clone(g.servers), func(s *server) bool {
		return fit[s] == 0 && (len(fit) > 0 || !s.offer.has(resources.capability))
	})
	slices.SortStableFunc(holders, func(a, b *server) int { return fit[b] - fit[a] })
	return holders, uri
}

// askForResource sends a request about the URI at a path in its parameters to
// each server that may have it, until one does.
func (g *Gateway) askForResource(ctx context.Context, m *wire.Message, path ...string) *wire.Message {
	uri := jsontree.Unquote(m.Param(path[0], path[1:]...))
	holders, own := g.holders(ctx, uri)
	var refusal *wire.Message
	for _, s := range holders {
		response := s.forward(ctx, m.With(jsontree.Quote(own), "params", path...), s.takeTurn())
		if response.Failure() == nil {
			return response.With(rename(response.Result, []string{"contents", "uri"}, func(read string) string {
				return strings.TrimSuffix(uri, own) + read
			}), "result")
		}
		refusal = cmp.Or(refusal, response)
	}
	return cmp.Or(refusal, notFound(m, uri))
}

func notFound(m *wire.Message, uri string) *wire.Message {
	code := codeResourceNotFound
	if m.Version() != "" {
		code = wire.CodeInvalidParams
	}
	return wire.NewError(m.ID, code, "no server has the resource").With(jsontree.Quote(uri), "error", "data", "uri")
}
