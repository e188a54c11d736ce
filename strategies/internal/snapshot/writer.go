package snapshot

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/tare/tare/strategies/internal/document"
	"github.com/tare/tare/strategies/internal/layout"
)

type writer struct {
	*layout.Page
	dialect
	previous string // the text written last
	inTerm   bool
	inCode   bool // the line is preformatted, so its spaces count
}

// flow writes a node's children: as a sentence if there is text among them,
// and otherwise a line each.
func (w *writer) flow(n *node) {
	sentence := !w.trimmed || w.IsInline() || n.role == "paragraph" || n.role == "listitem" || slices.ContainsFunc(n.children, (*node).isPhrase)
	for _, child := range n.children {
		if !sentence {
			w.SoftBreak()
		}
		w.node(child)
	}
}

func (w *writer) node(n *node) {
	if n.role == "text" {
		w.text(n.name)
		return
	}
	body := func() { w.content(n) }
	switch n.role {
	case "RootWebArea":
		w.Line(strings.TrimSpace("Page: "+n.name+n.state), document.Alert)
		w.flow(n)
	case "heading":
		w.Heading(n.level, body)
	case "navigation", "banner", "contentinfo":
		w.Region(document.Chrome, body)
	case "alert", "alertdialog", "status":
		w.Region(document.Alert, body)
	case "list", "table", "grid", "treegrid":
		w.Introduced(body)
	case "listitem":
		w.Item("-", body)
	case "blockquote":
		w.Item(">", body)
	case "term":
		w.inTerm = true
		w.Term(body)
		w.inTerm = false
	case "definition":
		w.Definition(body)
	case "row":
		w.row(n)
	case "paragraph", "separator", "main", "article", "region", "form", "dialog", "complementary", "tabpanel", "figure", "note":
		w.Break()
		body()
		w.Break()
	case "superscript", "subscript":
		if w.Last() != ' ' {
			w.Verbatim(map[string]string{"superscript": "^", "subscript": "_"}[n.role])
			w.previous = "("
		}
		body()
	case "deletion":
		w.text("(deleted:")
		body()
		w.text(")")
	default:
		body()
	}
}

// content writes what n says, once, although its name often repeats its children.
func (w *writer) content(n *node) {
	name, children := strings.TrimSpace(visible(n.name)), n.children
	control := n.isControl()
	if name != "" && len(children) > 0 && !n.isField() {
		squeezed := appendSqueezed(nil, name)
		said := n.appendContent(nil, len(squeezed))
		switch {
		case bytes.Contains(squeezed, said) && !n.has(mustShow):
			children = nil
		case bytes.Equal(squeezed, said) && !control:
			name = ""
		}
	}
	rest := &node{role: n.role, children: children}
	if control {
		w.control(n, name, rest)
		return
	}
	switch n.role {
	case "img", "image":
		if name != "" {
			w.Link(n.url, func() { w.text(`image "` + name + `"`) })
		}
	case "dialog", "alertdialog", "progressbar":
		w.text(strings.TrimSpace(n.role + " " + name))
	default:
		w.text(name)
	}
	if n.state != " active" || n.role != "generic" { // the page itself has the focus
		w.attributes("", n.state)
	}
	if name != "" && len(children) > 0 {
		w.Newline()
	}
	w.flow(rest)
}

// mustShow reports whether n says more than its words.
func mustShow(n *node) bool {
	return n.state != "" || n.isControl() || n.isStructure() || n.isCell() || n.name != "" && len(n.children) > 0
}

// control writes `role "name" [ref state]`, or for a link just `name [ref]`.
func (w *writer) control(n *node, name string, rest *node) {
	bare := n.role == "link" || n.role == "generic" || n.role == "heading" || n.role == "listitem" || n.isCell() || n.isPhrase()
	state := strings.Replace(n.state, ` description="`+name+`"`, "", 1)
	if n.isField() && len(rest.children) == 1 && rest.children[0].role == "text" {
		state, rest.children = state+` value="`+rest.children[0].name+`"`, nil
	}
	// Content that stands in for a name comes before the ref.
	named := name == "" && len(rest.children) > 0 && !n.isField() && !rest.has(func(n *node) bool { return n.isControl() || n.isStructure() })
	w.Link(n.url, func() {
		switch {
		case !bare && name != "":
			w.text(n.role + ` "` + name + `"`)
		case !bare || name == "" && !named:
			w.text(n.role)
		default:
			w.text(name)
		}
		if named {
			w.Inline(func() { w.flow(rest) })
		}
	})
	w.attributes(n.ref, state)
	if !bare {
		w.Mark(document.Control)
	}
	if !named && len(rest.children) > 0 {
		w.Space()
		w.flow(rest)
	}
}

func (w *writer) attributes(ref, state string) {
	if inside := strings.TrimPrefix(ref+state, " "); inside != "" {
		w.Space()
		w.Verbatim("[" + inside + "]")
		w.previous = "]"
	}
}

func (w *writer) row(n *node) {
	cells := n.children
	if len(cells) == 0 || slices.ContainsFunc(cells, func(c *node) bool { return !c.isCell() }) ||
		n.has(func(n *node) bool { return n.role == "row" }) {
		w.Break()
		w.content(n)
		w.Break()
		return
	}
	header := cells[len(cells)-1].role == "columnheader"
	// A name that only repeats the cells is dropped; a ref or state follows them.
	squeezed, own := appendSqueezed(nil, n.name), *n
	if own.children = nil; bytes.Equal(squeezed, n.appendContent(nil, len(squeezed))) {
		own.name = ""
	}
	w.Row(header, len(cells), func(column int) {
		w.previous = "("
		w.content(cells[column])
		if column == len(cells)-1 {
			if own.name != "" {
				own.name = "(row: " + own.name + ")"
			}
			w.content(&own)
		}
	})
}

// text writes a run of text after the one before it.
func (w *writer) text(text string) {
	if text = visible(text); text == "" {
		return
	}
	switch {
	case touches(w.previous, text), w.inTerm && inSignature(w.previous, text):
	case w.trimmed:
		w.Space()
	case w.inCode && strings.HasSuffix(w.previous, "\n"):
	case w.previous == "." && unicode.IsLower(rune(text[0])): // perhaps table.column
		w.Newline()
	case !continues(w.previous, text):
		w.SoftBreak()
		w.inCode = false
	case isWordy(w.Last()) && text[0] != '(':
		w.Space()
	}
	w.previous = text
	if w.trimmed || !w.inCode && !strings.Contains(text, "\n") {
		w.Write(text)
		return
	}
	w.inCode = true
	for line := range strings.Lines(text) {
		line, ended := strings.CutSuffix(line, "\n")
		if w.Verbatim(line); ended {
			w.Newline()
		}
	}
}
