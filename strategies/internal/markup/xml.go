package markup

import (
	"encoding/xml"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tare/tare/strategies/internal/document"
)

const (
	// deepestElement is the nesting past which XML is left as it is.
	deepestElement = 200
	// longestRow is the most bytes of XML that an element may take and still be one line.
	longestRow = 1200
)

// An element is also text (with no name) or a comment.
type element struct {
	name       string
	attributes []xml.Attr
	text       string
	children   []*element
	size       int
}

// XML renders XML as an outline in which each value follows its name, and an
// element that holds only values is one row. What follows a fault or a cut is
// kept as written.
func XML(text string) (*document.Document, bool) {
	preamble, body, ok := cutPreamble(text)
	if !ok || !strings.HasPrefix(body, "<") || declaresHTML(body) || !utf8.ValidString(text) {
		return nil, false
	}
	root, rest, elements := parseXML(body)
	const fewestElements = 3
	if elements < fewestElements || len(rest) > len(body)/2 {
		return nil, false
	}
	doc := pageAfter(preamble).Document()
	for _, e := range root.children {
		e.write(doc, document.Root, "")
	}
	for line := range strings.Lines(strings.TrimSpace(rest)) {
		if line = strings.TrimRight(line, "\r\n"); line != "" {
			doc.Add(document.Unit{Text: line, Parent: document.Root})
		}
	}
	return doc, true
}

// parseXML reads as far as it can. It counts the elements that were closed,
// or none if the text is not well nested.
func parseXML(text string) (root *element, rest string, closed int) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Entity = xml.HTMLEntity
	// Whatever encoding the text declares, it arrived in JSON and is UTF-8 by now.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	open := []*element{{}}
	for len(open) <= deepestElement {
		start := int(decoder.InputOffset())
		token, err := decoder.RawToken()
		if err != nil {
			return open[0], text[start:], closed
		}
		parent, end := open[len(open)-1], int(decoder.InputOffset())
		switch token := token.(type) {
		case xml.StartElement:
			e := &element{name: qualified(token.Name), attributes: token.Attr, size: len(text) - start}
			parent.children, open = append(parent.children, e), append(open, e)
		case xml.EndElement:
			if parent.name != qualified(token.Name) {
				return nil, "", 0
			}
			parent.size -= len(text) - end
			open = open[:len(open)-1]
			closed++
		case xml.CharData:
			parent.addText(string(token))
		default:
			parent.addText(text[start:end])
		}
	}
	return nil, "", 0
}

func qualified(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}

func (e *element) addText(text string) {
	if text = strings.TrimSpace(text); text != "" {
		e.children = append(e.children, &element{text: text})
	}
}

// isValue reports whether e holds no more than one text.
func (e *element) isValue() bool {
	return e.name != "" && (len(e.children) == 0 || len(e.children) == 1 && e.children[0].name == "")
}

func (e *element) isRow() bool {
	for _, child := range e.children {
		if !child.isValue() {
			return false
		}
	}
	return e.size <= longestRow
}

func (e *element) write(doc *document.Document, parent int, indent string) {
	unit := document.Unit{Parent: parent, Kind: document.Row}
	switch {
	case e.name == "":
		unit.Text, unit.Kind = indent+e.text, document.Text
	case e.isValue():
		unit.Text = indent + e.value("\n")
	case e.isRow():
		values := make([]string, len(e.children))
		for i, child := range e.children {
			values[i] = child.value("\n|")
		}
		unit.Text = indent + e.tag() + ": " + strings.Join(values, " | ")
	default:
		unit.Text, unit.Kind = indent+e.tag()+":", document.Label
	}
	if index := doc.Add(unit); unit.Kind == document.Label {
		for _, child := range e.children {
			child.write(doc, index, indent+" ")
		}
	}
}

// tag returns e's name and attributes.
func (e *element) tag() string {
	var b strings.Builder
	b.WriteString(e.name)
	for _, a := range e.attributes {
		b.WriteString(" " + qualified(a.Name) + "=" + quoted(a.Value, " \n\"|="))
	}
	return b.String()
}

func (e *element) value(special string) string {
	if len(e.children) == 0 {
		return e.tag()
	}
	return e.tag() + ": " + quoted(e.children[0].text, special)
}

// quoted quotes a value that is empty or has one of the special characters.
func quoted(value, special string) string {
	if value == "" || strings.ContainsAny(value, special) {
		return strconv.Quote(value)
	}
	return value
}
