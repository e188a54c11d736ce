package jsonc

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
)

// An Edit puts new text in the place of a span.
type Edit struct {
	Span
	Text string
}

// A Source is the text that nodes were parsed from. Its methods take and give
// values as they are written there. Removing what was inserted restores every byte.
type Source string

// Apply makes edits that don't overlap.
func (s Source) Apply(edits []Edit) Source {
	var out strings.Builder
	done := 0
	for _, edit := range slices.SortedStableFunc(slices.Values(edits), func(a, b Edit) int {
		return cmp.Or(a.Start-b.Start, a.End-b.End)
	}) {
		out.WriteString(string(s[done:edit.Start]))
		out.WriteString(edit.Text)
		done = edit.End
	}
	out.WriteString(string(s[done:]))
	return Source(out.String())
}

// Raw returns a span as it is written.
func (s Source) Raw(span Span) string { return string(s[span.Start:span.End]) }

// Quote returns text as a string value.
func Quote(text string) string { return string(jsontree.Quote(text)) }

// KeyLike spells a key with the quotes that a neighbour's key has.
func (s Source) KeyLike(neighbour *Node, key string) string {
	switch quote := s[neighbour.KeySpan.Start]; {
	case quote == '\'' && !strings.ContainsAny(key, "'\\\r\n"):
		return "'" + key + "'"
	case quote != '"' && isName(key):
		return key
	}
	return Quote(key)
}

// lead returns the line end and indent before a node that starts its line, or "".
func (s Source) lead(n *Node) string {
	before := strings.TrimRight(string(s[:n.KeySpan.Start]), " \t")
	line, starts := strings.CutSuffix(before, "\n")
	if !starts {
		return ""
	}
	return string(s[len(strings.TrimSuffix(line, "\r")):n.KeySpan.Start])
}

// separator is what stands between n and a new neighbour.
func (s Source) separator(n *Node) string { return "," + cmp.Or(s.lead(n), s.space(n)) }

// space is what follows a colon or a comma near n: nothing in minified JSON.
func (s Source) space(n *Node) string {
	if s[n.KeySpan.End:n.Start] == ":" {
		return ""
	}
	return " "
}

// MemberLike spells a member as a neighbour is spelled.
func (s Source) MemberLike(neighbour *Node, key, value string) string {
	return s.KeyLike(neighbour, key) + ":" + s.space(neighbour) + value
}

// After inserts an element, or a member with its key, after n.
func (s Source) After(n *Node, text string) Edit {
	return Edit{Span{n.End, n.End}, s.separator(n) + text}
}

// Prepend inserts elements, or members with their keys, at the start of parent.
func (s Source) Prepend(parent *Node, texts ...string) Edit {
	at, text := parent.Start+1, strings.Join(texts, ", ")
	if len(parent.Children) > 0 {
		first := parent.Children[0]
		at, text = first.KeySpan.Start, text+s.separator(first)
	}
	return Edit{Span{at, at}, text}
}

// Append adds a value to the end of an array, or under a key to an object,
// indented as its neighbours are.
func (s Source) Append(parent *Node, key string, value jsontext.Value) Edit {
	text := string(value)
	if parent.Kind == Object {
		key = Quote(key) + ": "
	}
	last := len(parent.Children) - 1
	if last < 0 {
		return s.Prepend(parent, key+text)
	}
	neighbour := parent.Children[last]
	if lead := s.lead(neighbour); lead != "" {
		step := strings.TrimLeft(strings.TrimPrefix(lead, s.lead(parent)), "\r\n")
		if indented := value.Clone(); indented.Indent(jsontext.WithIndent(step)) == nil {
			text = strings.ReplaceAll(string(indented), "\n", lead)
		}
	}
	return s.After(neighbour, key+text)
}

// Remove deletes children of an object or array, and keeps the comments around them.
func (s Source) Remove(parent *Node, gone ...*Node) []Edit {
	var edits []Edit
	kept := false
	for i, child := range parent.Children {
		if !slices.Contains(gone, child) {
			kept = true
			continue
		}
		span, comma := Span{child.KeySpan.Start, child.End}, child.Comma
		if kept {
			comma = parent.Children[i-1].Comma
			// A line end stays if it closes a comment.
			if strings.TrimSpace(string(s[comma+1:span.Start])) == "" {
				span.Start = comma + 1
			}
		} else if i+1 < len(parent.Children) {
			if next := parent.Children[i+1].KeySpan.Start; strings.TrimSpace(string(s[span.End:next])) == "," {
				span.End, comma = next, 0
			}
		}
		edits = append(edits, Edit{Span: span})
		if comma != 0 {
			edits = append(edits, Edit{Span: Span{comma, comma + 1}})
		}
	}
	return edits
}

// Newline returns the line end that the text uses.
func (s Source) Newline() string {
	if line, _, _ := strings.Cut(string(s), "\n"); strings.HasSuffix(line, "\r") {
		return "\r\n"
	}
	return "\n"
}
