package jsonc

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tare/tare/internal/jsontree"
)

// Parse reads one JSON5 value, of which JSON and JSON with comments are subsets.
// Its errors are of type [*SyntaxError].
func Parse(text string) (*Node, error) {
	p := parser{text: text}
	root, err := p.value(1)
	if err != nil {
		return nil, err
	}
	if p.skip(); p.at < len(text) {
		return nil, p.expected("the end of the file")
	}
	return root, nil
}

// Blank reports whether text holds only space and comments.
func Blank(text string) bool {
	p := parser{text: text}
	p.skip()
	return p.at == len(text)
}

type parser struct {
	text string
	at   int
}

func (p *parser) rest() string { return p.text[p.at:] }

// skip passes space and comments. It stops at a comment that is never closed.
func (p *parser) skip() {
	for {
		rest := strings.TrimLeftFunc(p.rest(), isSpace)
		p.at = len(p.text) - len(rest)
		switch {
		case strings.HasPrefix(rest, "//"):
			p.run(func(r rune) bool { return !isLineEnd(r) })
		case strings.HasPrefix(rest, "/*") && strings.Contains(rest[2:], "*/"):
			p.at += strings.Index(rest[2:], "*/") + len("/**/")
		default:
			return
		}
	}
}

// run consumes the characters that belong, and returns them.
func (p *parser) run(belongs func(rune) bool) string {
	start := p.at
	p.at = len(p.text) - len(strings.TrimLeftFunc(p.rest(), belongs))
	return p.text[start:p.at]
}

// take consumes the next token if it is c.
func (p *parser) take(c byte) bool {
	if p.skip(); p.at < len(p.text) && p.text[p.at] == c {
		p.at++
		return true
	}
	return false
}

func (p *parser) expected(what string) error {
	r, size := utf8.DecodeRuneInString(p.rest())
	found := fmt.Sprintf("%q", r)
	switch {
	case size == 0:
		found = "the end of the file"
	case strings.HasPrefix(p.rest(), "/*"):
		found = "a comment that is never closed"
	}
	return ErrorAt(p.text, p.at, "expected %s, found %s", what, found)
}

func (p *parser) value(depth int) (n *Node, err error) {
	p.skip()
	n = &Node{Span: Span{Start: p.at}, KeySpan: Span{p.at, p.at}}
	switch {
	case p.take('{'):
		n.Kind, err = Object, p.children(n, '}', depth, p.member)
	case p.take('['):
		n.Kind, err = Array, p.children(n, ']', depth, p.value)
	case p.atQuote():
		n.Kind = String
		n.Text, err = p.quoted()
	default:
		n.Kind = Literal
		n.Text, err = p.literal()
	}
	n.End = p.at
	return n, err
}

func (p *parser) children(n *Node, closer byte, depth int, next func(depth int) (*Node, error)) error {
	if depth > jsontree.MaxDepth {
		return ErrorAt(p.text, n.Start, "%v", jsontree.ErrTooDeep)
	}
	for !p.take(closer) {
		if last := len(n.Children) - 1; last >= 0 && n.Children[last].Comma == 0 {
			return p.expected(fmt.Sprintf("',' or %q", closer))
		}
		child, err := next(depth + 1)
		if err != nil {
			return err
		}
		if p.take(',') {
			child.Comma = p.at - 1
		}
		n.Children = append(n.Children, child)
	}
	return nil
}

func (p *parser) member(depth int) (*Node, error) {
	start := p.at
	key, err := p.key()
	if err != nil {
		return nil, err
	}
	span := Span{start, p.at}
	if !p.take(':') {
		return nil, p.expected("':'")
	}
	n, err := p.value(depth)
	n.Key, n.KeySpan = key, span
	return n, err
}

func (p *parser) key() (string, error) {
	if p.atQuote() {
		return p.quoted()
	}
	start := p.at
	name, ok := unescape(p.run(func(r rune) bool { return isNamePart(r) || r == '\\' }))
	if !ok || !isName(name) {
		p.at = start
		return "", p.expected("a name")
	}
	return name, nil
}

func (p *parser) atQuote() bool {
	return p.at < len(p.text) && (p.text[p.at] == '"' || p.text[p.at] == '\'')
}

func (p *parser) quoted() (string, error) {
	start := p.at
	for p.at++; p.at < len(p.text) && p.text[p.at] != '\n' && p.text[p.at] != '\r'; p.at++ {
		switch p.text[p.at] {
		case '\\':
			if p.at++; strings.HasPrefix(p.rest(), "\r\n") {
				p.at++
			}
		case p.text[start]:
			p.at++
			raw := p.text[start+1 : p.at-1]
			if !utf8.ValidString(raw) {
				return "", ErrorAt(p.text, start, "this string is not UTF-8")
			}
			text, ok := unescape(raw)
			if !ok {
				return "", ErrorAt(p.text, start, `this string has a bad escape (a backslash is written \\)`)
			}
			return text, nil
		}
	}
	return "", ErrorAt(p.text, start, "this string is never closed")
}

func (p *parser) literal() (string, error) {
	start := p.at
	word := p.run(func(r rune) bool { return isNamePart(r) || strings.ContainsRune("+-.", r) })
	if word == "true" || word == "false" || word == "null" || notFinite(word) {
		return word, nil
	}
	if number, ok := standardNumber(word); ok {
		return number, nil
	}
	p.at = start
	return "", p.expected("a value")
}

func isLineEnd(r rune) bool { return r == '\n' || r == '\r' || r == '\u2028' || r == '\u2029' }

func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }

func isNameStart(r rune) bool {
	return r == '$' || r == '_' || unicode.IsLetter(r) || unicode.Is(unicode.Nl, r)
}

func isNamePart(r rune) bool {
	return isNameStart(r) || unicode.In(r, unicode.Nd, unicode.Mn, unicode.Mc, unicode.Pc) || r == '\u200C' || r == '\u200D'
}

// isName reports whether JSON5 takes a key without quotes.
func isName(key string) bool {
	return strings.IndexFunc(key, isNameStart) == 0 && strings.TrimLeftFunc(key, isNamePart) == ""
}
