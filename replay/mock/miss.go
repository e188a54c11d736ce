package mock

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/wire"
)

// unrecorded answers a request that matches no exchange.
func (s *session) unrecorded(request *wire.Message) *wire.Message {
	if listKey(request.Method) != "" && request.Param("cursor").Kind() != '"' {
		return succeed(request, s.impliedList(request.Method))
	}
	code, reason := s.explain(request)
	explanation := fmt.Sprintf("not in the cassette: %s: %s", strings.TrimSpace(request.Method+" "+nameOf(request)), reason)
	s.onMiss(explanation)
	return wire.NewError(request.ID, code, "%s", explanation)
}

// explain says how a request differs from the nearest recorded one.
func (c *Cassette) explain(request *wire.Message) (code int, reason string) {
	asked := leavesOf(request)
	var nearest []string
	found := 0
	for _, e := range c.exchanges {
		if e.request.Method == request.Method && nameOf(e.request) == nameOf(request) {
			found++
			if differs := differences(asked, leavesOf(e.request)); found == 1 || len(differs) < len(nearest) {
				nearest = differs
			}
		}
	}
	switch names := c.names(request.Method); {
	case found > 0 && len(nearest) == 0:
		return wire.CodeInvalidParams, "its recording has no final result"
	case found > 0:
		return wire.CodeInvalidParams, fmt.Sprintf("of %d recorded, the nearest differs in %s", found, brief(nearest, "; "))
	case len(names) > 0:
		return wire.CodeInvalidParams, "recorded only for " + brief(names, ", ")
	default:
		return wire.CodeMethodNotFound, "this method was never recorded"
	}
}

// nameOf returns the tool, prompt or resource that a request is for.
func nameOf(request *wire.Message) string {
	return cmp.Or(jsontree.Unquote(request.Param("name")), jsontree.Unquote(request.Param("uri")))
}

// names returns what a method was recorded for, in order.
func (c *Cassette) names(method string) []string {
	names := map[string]bool{}
	for _, e := range c.exchanges {
		if e.request.Method == method {
			names[nameOf(e.request)] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// leavesOf returns the values in a request's parameters, by their dotted paths.
func leavesOf(request *wire.Message) map[string]string {
	leaves := map[string]string{}
	var walk func(n jsontree.Node, path string)
	walk = func(n jsontree.Node, path string) {
		for _, child := range n.Children {
			if child.Kind == '{' && len(child.Children) > 0 {
				walk(child, path+child.Key+".")
			} else {
				leaves[path+child.Key] = child.String()
			}
		}
	}
	walk(paramsOf(request), "")
	return leaves
}

func differences(asked, recorded map[string]string) (found []string) {
	paths := maps.Clone(asked)
	maps.Copy(paths, recorded)
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		if asked[path] != recorded[path] {
			found = append(found, fmt.Sprintf("%s (recorded %.200s, asked %.200s)", path, cmp.Or(recorded[path], "without"), cmp.Or(asked[path], "without")))
		}
	}
	return found
}

func brief(items []string, separator string) string {
	const most = 10
	if len(items) > most {
		items = append(items[:most:most], fmt.Sprintf("and %d more", len(items)-most))
	}
	return strings.Join(items, separator)
}
