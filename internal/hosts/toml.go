package hosts

import (
	"errors"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/tare/tare/internal/jsonc"
)

// tomlSyntax edits TOML through the same tree as JSON. Arrays and inline
// tables are lists with commas, as in JSON. Other tables are spread over
// lines, and their nodes have an empty span.
type tomlSyntax struct {
	source   jsonc.Source
	offset   int                          // the length of a byte order mark, which the parser does not see
	mentions map[*jsonc.Node][]jsonc.Span // every place where a node's key is spelled
	lines    map[*jsonc.Node][]jsonc.Span // the headers and assignments that make up a node
	children map[tomlKey]*jsonc.Node
}

type tomlKey struct {
	table *jsonc.Node
	name  string
}

func parseTOML(text string) (*document, error) {
	body := strings.TrimPrefix(text, "\uFEFF")
	// The decoder checks what the parser leaves out, such as a key defined twice.
	if err := toml.Unmarshal([]byte(body), &struct{}{}); err != nil {
		cause := &jsonc.SyntaxError{Line: 1, Column: 1, Cause: strings.TrimPrefix(err.Error(), "toml: ")}
		if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
			cause.Line, cause.Column = placed.Position()
		}
		return nil, cause
	}
	s := &tomlSyntax{
		source: jsonc.Source(text), offset: len(text) - len(body), children: map[tomlKey]*jsonc.Node{},
		mentions: map[*jsonc.Node][]jsonc.Span{}, lines: map[*jsonc.Node][]jsonc.Span{},
	}
	root := &jsonc.Node{Kind: jsonc.Object}
	table := []*jsonc.Node{root}
	var parser unstable.Parser
	for parser.Reset([]byte(body)); parser.NextExpression(); {
		var path []*jsonc.Node
		var line jsonc.Span
		if e := parser.Expression(); e.Kind == unstable.KeyValue {
			path, line = slices.Concat(table, s.assign(table[len(table)-1], e)), s.span(e.Raw)
		} else {
			table, line = s.walk(root, e.Key())
			path, line.Start = table, strings.LastIndexByte(text[:line.Start], '[')
			line.End += strings.IndexByte(text[line.End:], ']') + 1
		}
		for _, n := range path {
			s.lines[n] = append(s.lines[n], line)
		}
	}
	return &document{s.source, s, root}, parser.Error()
}

func (s *tomlSyntax) span(r unstable.Range) jsonc.Span {
	return jsonc.Span{Start: s.offset + int(r.Offset), End: s.offset + int(r.Offset+r.Length)}
}

// walk follows a dotted key down from a table, adding what is missing.
func (s *tomlSyntax) walk(table *jsonc.Node, key unstable.Iterator) (path []*jsonc.Node, whole jsonc.Span) {
	for key.Next() {
		name, span := string(key.Node().Data), s.span(key.Node().Raw)
		child := s.children[tomlKey{table, name}]
		if child == nil {
			child = &jsonc.Node{Kind: jsonc.Object, Key: name, KeySpan: span}
			s.children[tomlKey{table, name}], table.Children = child, append(table.Children, child)
		}
		if path == nil {
			whole.Start = span.Start
		}
		s.mentions[child] = append(s.mentions[child], span)
		table, path, whole.End = child, append(path, child), span.End
	}
	return path, whole
}

// assign reads `key = value` into a table.
func (s *tomlSyntax) assign(table *jsonc.Node, e *unstable.Node) []*jsonc.Node {
	path, key := s.walk(table, e.Key())
	s.read(path[len(path)-1], e.Value(), s.skip(s.skip(key.End)+len("=")))
	return path
}

// read fills n with the value that starts at an offset. The parser has no spans for lists.
func (s *tomlSyntax) read(n *jsonc.Node, value *unstable.Node, at int) {
	n.Start = at
	switch value.Kind {
	case unstable.Array:
		n.Kind = jsonc.Array
	case unstable.InlineTable:
		n.Kind = jsonc.Object
	case unstable.String:
		n.Kind, n.Text, n.End = jsonc.String, string(value.Data), s.span(value.Raw).End
		return
	default:
		n.Kind, n.Text, n.End = jsonc.Literal, string(value.Data), at+len(value.Data)
		return
	}
	at = s.skip(at + 1)
	for items := value.Children(); items.Next(); {
		child := &jsonc.Node{KeySpan: jsonc.Span{Start: at, End: at}}
		if n.Kind == jsonc.Array {
			s.read(child, items.Node(), at)
			n.Children = append(n.Children, child)
		} else {
			path := s.assign(n, items.Node())
			child = path[len(path)-1]
		}
		if at = s.skip(child.End); s.source[at] == ',' {
			child.Comma, at = at, s.skip(at+1)
		}
	}
	n.End = at + 1
}

// skip returns the first offset from at that is neither space nor comment.
func (s *tomlSyntax) skip(at int) int {
	for {
		at = len(s.source) - len(strings.TrimLeft(string(s.source[at:]), " \t\r\n"))
		if s.source[at] != '#' {
			return at
		}
		at = s.lineEnd(at)
	}
}

func (s *tomlSyntax) lineStart(at int) int {
	return max(s.offset, strings.LastIndexByte(string(s.source[:at]), '\n')+1)
}

func (s *tomlSyntax) lineEnd(at int) int {
	line, _, _ := strings.Cut(string(s.source[at:]), "\n")
	return at + len(strings.TrimSuffix(line, "\r"))
}

func isSpread(n *jsonc.Node) bool { return n.End == 0 }

// keyLike spells a key with the quotes of the one at a span, and adds them if it needs some.
func (s *tomlSyntax) keyLike(span jsonc.Span, key string) string {
	if strings.Trim(strings.ToLower(key), "abcdefghijklmnopqrstuvwxyz0123456789_-") != "" {
		return jsonc.Quote(key)
	}
	if quote := string(s.source[span.Start]); strings.ContainsAny(quote, `"'`) {
		return quote + key + quote
	}
	return key
}

func (s *tomlSyntax) rename(n *jsonc.Node, key string) []jsonc.Edit {
	var edits []jsonc.Edit
	for _, span := range s.mentions[n] {
		edits = append(edits, jsonc.Edit{Span: span, Text: s.keyLike(span, key)})
	}
	return edits
}

func (s *tomlSyntax) insert(parent, after *jsonc.Node, key, value string) jsonc.Edit {
	member := s.keyLike(parent.Children[0].KeySpan, key) + " = " + value
	switch {
	case !isSpread(parent) && after == nil:
		return s.source.Prepend(parent, member)
	case !isSpread(parent):
		return s.source.After(after, member)
	}
	// A sibling's line has the indent and the dotted keys that the new line needs.
	sibling := after
	if after == nil || isSpread(after) {
		sibling = parent.Children[slices.IndexFunc(parent.Children, func(n *jsonc.Node) bool { return !isSpread(n) })]
	}
	start, end := s.lineStart(sibling.KeySpan.Start), s.lineEnd(sibling.End)
	member = string(s.source[start:sibling.KeySpan.Start]) + member
	if after == nil {
		return jsonc.Edit{Span: jsonc.Span{Start: start, End: start}, Text: member + s.source.Newline()}
	}
	return jsonc.Edit{Span: jsonc.Span{Start: end, End: end}, Text: s.source.Newline() + member}
}

func (s *tomlSyntax) remove(parent *jsonc.Node, gone ...*jsonc.Node) []jsonc.Edit {
	if !isSpread(parent) {
		return s.source.Remove(parent, gone...)
	}
	var lines []jsonc.Span
	for _, n := range gone {
		lines = append(lines, s.lines[n]...)
	}
	slices.SortFunc(lines, func(a, b jsonc.Span) int { return a.Start - b.Start })
	var edits []jsonc.Edit
	top := s.offset // where the first line that stays begins
	for _, line := range lines {
		switch start, end := s.lineStart(line.Start), s.lineEnd(line.End); {
		case strings.TrimSpace(string(s.source[line.End:end])) != "": // its comment stays
		case start == top:
			top = end + strings.IndexByte(string(s.source[end:]), '\n') + 1
			line = jsonc.Span{Start: start, End: top}
		default: // it goes with the line end before it, as insert would add it
			line = jsonc.Span{Start: len(strings.TrimSuffix(string(s.source[:start-1]), "\r")), End: end}
		}
		edits = append(edits, jsonc.Edit{Span: line})
	}
	return edits
}

func (s *tomlSyntax) inline(n *jsonc.Node) string {
	if !isSpread(n) {
		return s.source.Raw(n.Span)
	}
	var members []string
	for _, child := range n.Children {
		members = append(members, s.source.Raw(child.KeySpan)+" = "+s.inline(child))
	}
	return "{ " + strings.Join(members, ", ") + " }"
}

func (s *tomlSyntax) object(_ *jsonc.Node, key, value string) string {
	return "{ " + key + " = " + value + " }"
}
