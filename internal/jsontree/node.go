package jsontree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxDepth bounds the recursion of everything that walks a [Node].
const MaxDepth = 1000

// ErrTooDeep refuses JSON nested past [MaxDepth].
var ErrTooDeep = fmt.Errorf("JSON nested deeper than %d levels", MaxDepth)

// A Node is a JSON value with all that it holds.
type Node struct {
	Kind     jsontext.Kind // '{', '[', '"', '0', 't', 'f' or 'n'
	Key      string        // its name, in an object
	Text     string        // a string's content, or a number or literal as written
	Children []Node
}

// IsScalar reports whether n is neither an object nor an array.
func (n *Node) IsScalar() bool { return n.Kind != '{' && n.Kind != '[' }

// Parse reads text that holds one JSON value and nothing else.
func Parse(text string) (Node, error) {
	node, rest, err := ParsePrefix(text)
	if err == nil && strings.TrimLeft(rest, " \t\r\n") != "" {
		err = errTrailing
	}
	return node, err
}

// ParsePrefix reads the JSON value that text starts with. It refuses invalid
// UTF-8 and lone surrogates, which a Node could not hold unchanged.
func ParsePrefix(text string) (node Node, rest string, err error) {
	p := parser{text: text, decoder: jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true))}
	if node, err = p.value(1); errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return node, text[p.decoder.InputOffset():], err
}

type parser struct {
	text    string
	decoder *jsontext.Decoder
	pending []Node // the children of the open containers, so that each is allocated once
}

func (p *parser) value(depth int) (Node, error) {
	node := Node{Kind: p.decoder.PeekKind()}
	if node.IsScalar() {
		var err error
		node.Text, err = p.scalar()
		return node, err
	}
	if depth > MaxDepth {
		return node, ErrTooDeep
	}
	if _, err := p.decoder.ReadToken(); err != nil {
		return node, err
	}
	first := len(p.pending)
	for next := p.decoder.PeekKind(); next != '}' && next != ']'; next = p.decoder.PeekKind() {
		var key string
		var err error
		if node.Kind == '{' {
			if key, err = p.scalar(); err != nil {
				return node, err
			}
		}
		child, err := p.value(depth + 1)
		if err != nil {
			return node, err
		}
		child.Key = key
		p.pending = append(p.pending, child)
	}
	node.Children = append(node.Children, p.pending[first:]...)
	p.pending = p.pending[:first]
	_, err := p.decoder.ReadToken()
	return node, err
}

// scalar shares the input's memory wherever it can.
func (p *parser) scalar() (string, error) {
	value, err := p.decoder.ReadValue()
	if err != nil {
		return "", err
	}
	end := int(p.decoder.InputOffset())
	switch {
	case value.Kind() != '"':
		return p.text[end-len(value) : end], nil
	case bytes.IndexByte(value, '\\') < 0:
		return p.text[end-len(value)+1 : end-1], nil
	default:
		return Unquote(value), nil
	}
}

// String returns n as compact JSON.
func (n *Node) String() string { return string(n.Append(nil)) }

// Append appends n as compact JSON.
func (n *Node) Append(out []byte) []byte {
	if n.Kind == '"' {
		return appendQuoted(out, n.Text)
	}
	if n.IsScalar() {
		return append(out, n.Text...)
	}
	out = append(out, byte(n.Kind))
	for i := range n.Children {
		if i > 0 {
			out = append(out, ',')
		}
		if n.Kind == '{' {
			out = append(appendQuoted(out, n.Children[i].Key), ':')
		}
		out = n.Children[i].Append(out)
	}
	if n.Kind == '{' {
		return append(out, '}')
	}
	return append(out, ']')
}
