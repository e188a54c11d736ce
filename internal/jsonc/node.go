// Package jsonc reads JSON as people write it, with comments and trailing
// commas or as JSON5, and edits it without disturbing its layout.
//
//  1. [Parse] returns a tree whose nodes know where they stand in the text.
//  2. The methods of [Source] describe changes to those nodes as [Edit] values.
//  3. [Source.Apply] makes the changes and copies every other byte.
//
// [Standardize] serves those who only want to decode such a file.
package jsonc

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tare/tare/internal/jsontree"
)

// A Kind is the type of a value.
type Kind byte

// The kinds of value.
const (
	Object  Kind = '{'
	Array   Kind = '['
	String  Kind = '"'
	Literal Kind = '0' // a number, true, false or null
)

// A Span is a range of bytes.
type Span struct{ Start, End int }

// A Node is a value and its place. Its getters accept a nil Node as an absent value.
type Node struct {
	Span
	Kind     Kind
	Key      string // its name, in an object
	KeySpan  Span   // where the name stands; empty, at Start, if it has none
	Comma    int    // the offset of the comma after it, or 0
	Text     string // a string's content, or a literal as JSON spells it
	Children []*Node
}

// Get returns the value at a path of names. Of duplicates, the last counts.
func (n *Node) Get(path ...string) *Node {
	if len(path) == 0 {
		return n
	}
	for _, member := range slices.Backward(n.Of(Object)) {
		if member.Key == path[0] {
			return member.Get(path[1:]...)
		}
	}
	return nil
}

// Is reports whether n is there and of that kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Of returns the children of n if it is of that kind.
func (n *Node) Of(kind Kind) []*Node {
	if !n.Is(kind) {
		return nil
	}
	return n.Children
}

// String returns the text of a string or a literal, and "" for anything else.
func (n *Node) String() string {
	if n == nil {
		return ""
	}
	return n.Text
}

// Strings returns the text of each element of an array.
func (n *Node) Strings() []string {
	var texts []string
	for _, element := range n.Of(Array) {
		texts = append(texts, element.Text)
	}
	return texts
}

// A SyntaxError prints as line:column: cause, ready for a file's name in front.
type SyntaxError struct {
	Line, Column int
	Cause        string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Cause) }

// ErrorAt returns a [SyntaxError] for an offset in text.
func ErrorAt(text string, offset int, format string, args ...any) error {
	before := text[:offset]
	return &SyntaxError{
		Line:   strings.Count(before, "\n") + 1,
		Column: utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1,
		Cause:  fmt.Sprintf(format, args...),
	}
}

// Standardize returns data as strict JSON. Every name and value stays on its
// line, so that a decoder's errors can name a line of the user's file.
func Standardize(data []byte) ([]byte, error) {
	s := standardizer{text: string(data)}
	root, err := Parse(s.text)
	if err != nil {
		return nil, err
	}
	if err := s.write(root); err != nil {
		return nil, err
	}
	return s.out, nil
}

type standardizer struct {
	text string
	done int // the offset up to which line ends have been copied
	out  []byte
}

func (s *standardizer) emit(offset int, token ...byte) {
	s.out = append(s.out, strings.Repeat("\n", strings.Count(s.text[s.done:offset], "\n"))...)
	s.out = append(s.out, token...)
	s.done = offset
}

func (s *standardizer) write(n *Node) error {
	switch n.Kind {
	case String:
		s.emit(n.Start, jsontree.Quote(n.Text)...)
	case Literal:
		if notFinite(n.Text) {
			return ErrorAt(s.text, n.Start, "%s has no form in JSON", n.Text)
		}
		s.emit(n.Start, []byte(n.Text)...)
	default:
		s.emit(n.Start, byte(n.Kind))
		for i, child := range n.Children {
			if i > 0 {
				s.out = append(s.out, ',')
			}
			if n.Kind == Object {
				s.emit(child.KeySpan.Start, append(jsontree.Quote(child.Key), ':')...)
			}
			if err := s.write(child); err != nil {
				return err
			}
		}
		s.emit(n.End, s.text[n.End-1])
	}
	return nil
}
