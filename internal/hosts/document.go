package hosts

import (
	"strings"

	"github.com/tare/tare/internal/jsonc"
)

// A document is a parsed config in either syntax.
type document struct {
	jsonc.Source
	syntax
	root *jsonc.Node
}

// A syntax makes the edits that JSON and TOML spell differently. Values are given as written.
type syntax interface {
	rename(n *jsonc.Node, key string) []jsonc.Edit
	// insert puts a member after a sibling, or first if that is nil.
	insert(parent, after *jsonc.Node, key, value string) jsonc.Edit
	remove(parent *jsonc.Node, gone ...*jsonc.Node) []jsonc.Edit
	// inline returns a value so that it can be inserted.
	inline(n *jsonc.Node) string
	// object returns an object of one member.
	object(like *jsonc.Node, key, value string) string
}

func parse(name, text string) (*document, error) {
	if strings.HasPrefix(text, "\xFF\xFE") || strings.HasPrefix(text, "\xFE\xFF") {
		return nil, jsonc.ErrorAt(text, 0, "the file is UTF-16; hosts read UTF-8, so save it as that")
	}
	if strings.HasSuffix(name, ".toml") {
		return parseTOML(text)
	}
	source := jsonc.Source(text)
	if jsonc.Blank(text) {
		return &document{source, jsonSyntax{source}, nil}, nil
	}
	root, err := jsonc.Parse(text)
	if err == nil && root.Kind != jsonc.Object {
		err = jsonc.ErrorAt(text, root.Start, "expected an object of settings")
	}
	return &document{source, jsonSyntax{source}, root}, err
}

// set replaces a value.
func set(n *jsonc.Node, value string) jsonc.Edit { return jsonc.Edit{Span: n.Span, Text: value} }

type jsonSyntax struct{ source jsonc.Source }

func (s jsonSyntax) rename(n *jsonc.Node, key string) []jsonc.Edit {
	return []jsonc.Edit{{Span: n.KeySpan, Text: s.source.KeyLike(n, key)}}
}

func (s jsonSyntax) insert(parent, after *jsonc.Node, key, value string) jsonc.Edit {
	member := s.source.MemberLike(parent.Children[0], key, value)
	if after == nil {
		return s.source.Prepend(parent, member)
	}
	return s.source.After(after, member)
}

func (s jsonSyntax) remove(parent *jsonc.Node, gone ...*jsonc.Node) []jsonc.Edit {
	return s.source.Remove(parent, gone...)
}

func (s jsonSyntax) inline(n *jsonc.Node) string { return s.source.Raw(n.Span) }

func (s jsonSyntax) object(like *jsonc.Node, key, value string) string {
	return "{" + s.source.MemberLike(like, key, value) + "}"
}
