package discovery

import (
	"slices"
	"strings"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/strategies"
)

// A schema is a part of a JSON Schema. The zero value allows anything.
type schema struct {
	jsontree.Node
	root *jsontree.Node // what references point into
}

func schemaOf(tool strategies.Tool) schema {
	root, _ := jsontree.Parse(string(tool.InputSchema)) // what cannot be read says nothing
	return schema{root, &root}.resolved()
}

func (s schema) get(key string) schema {
	for _, child := range s.Children {
		if child.Key == key && s.Kind == '{' {
			return schema{child, s.root}
		}
	}
	return schema{root: s.root}
}

func (s schema) has(key string) bool { return s.get(key).Kind != 0 }

func (s schema) text(key string) string {
	if value := s.get(key); value.Kind == '"' {
		return value.Text
	}
	return ""
}

// list returns the elements or members of a keyword's value.
func (s schema) list(key string) []schema {
	children := s.get(key).Children
	list := make([]schema, len(children))
	for i, child := range children {
		list[i] = schema{child, s.root}
	}
	return list
}

func (s schema) properties() []schema { return s.list("properties") }

func (s schema) requires(name string) bool {
	return slices.ContainsFunc(s.get("required").Children, func(n jsontree.Node) bool { return n.Text == name })
}

// types returns the names under "type", which holds one or several.
func (s schema) types() []string {
	if name := s.text("type"); name != "" {
		return []string{name}
	}
	var names []string
	for _, name := range s.get("type").Children {
		names = append(names, name.Text)
	}
	return names
}

// choices returns the schemas of which a value must fit one, if there are any.
func (s schema) choices() []schema { return append(s.list("anyOf"), s.list("oneOf")...) }

// resolved follows one reference within the document, or an allOf of one.
func (s schema) resolved() schema {
	if all := s.list("allOf"); len(all) == 1 && !s.has("properties") {
		s = all[0]
	}
	pointer, local := strings.CutPrefix(s.text("$ref"), "#/")
	if !local {
		return s
	}
	s = schema{*s.root, s.root}
	for key := range strings.SplitSeq(pointer, "/") {
		s = s.get(key)
	}
	return s
}
