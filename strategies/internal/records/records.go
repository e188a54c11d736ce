// Package records renders JSON for reading. Objects become lines of
// "key: value", lists of like objects become tables, and what repeats is said
// once. Keys keep their order, numbers their digits, and strings every character.
package records

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/strategies/internal/document"
	"github.com/tare/tare/strategies/internal/lines"
)

const (
	lineBytes   = 220 // where a line of fields is ended
	inlineBytes = 200 // the largest object or list that is written within a line
	maxIndent   = 32  // deeper values are written as plain JSON
)

// Render renders a text that is JSON, JSON Lines, or either with some prose
// before or after it.
func Render(text string) (*document.Document, bool) {
	found, ok := Find(text)
	if !ok {
		return nil, false
	}
	root := &found.Root
	w := &writer{doc: &document.Document{}, body: Body(root, len(text)), earlier: map[string][]exemplar{}}
	w.doc.Omit("JSON syntax")
	w.prose(found.Before)
	top := place{parent: document.Root}
	if root.Kind == '{' && len(root.Children) > 0 {
		w.object(w.members(root), top, "", document.Text)
	} else {
		w.block("", root, top)
	}
	w.prose(found.After)
	return w.doc, true
}

type writer struct {
	doc     *document.Document
	body    *jsontree.Node
	earlier map[string][]exemplar // by their keys
}

// A place is where in the document a value is written.
type place struct {
	parent int
	indent string
	path   string
}

func (p place) under(parent int, step string) place {
	if p.path != "" && step != "" && step[0] != '[' {
		step = "." + step
	}
	return place{parent, p.indent + " ", p.path + step}
}

func (w *writer) add(text string, at place, kind document.Kind) int {
	return w.doc.Add(document.Unit{Text: at.indent + text, Parent: at.parent, Kind: kind})
}

func (w *writer) prose(text string) {
	if text = strings.TrimSpace(text); text != "" {
		w.doc.Graft(unnumbered(lines.Split(text, lines.Detect(text))), document.Root)
	}
}

func unnumbered(doc *document.Document) *document.Document {
	for i := range doc.Units {
		doc.Units[i].Line = 0
	}
	return doc
}

// object writes members as lines of fields. The first fields mostly say what
// an object is, so they join its opening, a name or a bullet, as the parent of the rest.
func (w *writer) object(members []member, at place, opening string, kind document.Kind) {
	var line, aside []string
	size := 0
	flush := func() {
		text := opening + strings.Join(line, ", ")
		if text == "" && len(aside) == 0 {
			return
		}
		unit := w.add(cmp.Or(strings.TrimRight(text, " \n"), "(URLs)"), at, kind)
		w.doc.Units[unit].Aside = strings.Join(aside, "\n")
		if opening != "" {
			at = at.under(unit, "")
		}
		line, aside, size, opening, kind = nil, nil, 0, "", document.Text
	}
	for _, m := range members {
		name := key(m.Key)
		if m.aside {
			aside = append(aside, name+": "+scalar(m.Node))
			continue
		}
		var set []string
		value, ok := w.inline(m.Node, &set)
		if !ok {
			value, ok = w.reference(m.Node, at.under(0, name).path, &set)
		}
		if !ok {
			if len(line) > 0 || opening != "" {
				flush()
			}
			w.block(name, m.Node, at)
			continue
		}
		room := lineBytes
		if opening != "" && len(line) > 0 { // an opening is shown with each of its children
			room = lineBytes * 2 / 3
		}
		if size += len(name) + len(value); size > room && (len(line) > 0 || opening != "") {
			flush()
			size = len(name) + len(value)
		}
		line, aside = append(line, name+": "+value), append(aside, set...)
	}
	flush()
}

// block writes a value that is too large for a line, under its name.
func (w *writer) block(name string, node *jsontree.Node, at place) {
	kind := document.Label
	if at.parent == document.Root {
		kind = document.Heading
	}
	switch {
	case node.Kind == '"':
		w.text(name, node, at)
	case len(at.indent) > maxIndent || len(node.Children) == 0:
		w.verbatim(at.indent+strings.TrimPrefix(name+": ", ": ")+node.String(), at.parent)
	case node.Kind == '{':
		at.path = at.under(0, name).path
		w.object(w.members(node), at, name+":\n"+at.indent+" ", kind)
	case !w.table(name, node.Children, at):
		label := w.add(fmt.Sprintf("%s[%d]:", name, len(node.Children)), at, kind)
		w.list(node.Children, at.under(label, name))
	}
}

func (w *writer) verbatim(line string, parent int) {
	for i, piece := range lines.Pieces(line) {
		w.doc.Add(document.Unit{Text: piece, Parent: parent, Continues: i > 0})
	}
}

// text writes a long string exactly, between fences that it does not hold.
func (w *writer) text(name string, node *jsontree.Node, at place) {
	if inner, ok := embedded(node.Text); ok {
		w.block(name+" (JSON in a string)", &inner, at)
		return
	}
	fence := `"""`
	for strings.Contains(node.Text, fence) {
		fence += fence
	}
	label := w.add(name+": "+fence, at, document.Label)
	inner := lines.Split(node.Text, lines.Detect(node.Text))
	if node != w.body {
		unnumbered(inner).Editable = false
		for i := range inner.Units { // a field's own headings are no outline of the whole
			if inner.Units[i].Kind == document.Heading {
				inner.Units[i].Kind = document.Label
			}
		}
	}
	w.doc.Graft(inner, label)
	w.doc.Add(document.Unit{Text: fence, Parent: label})
}

// embedded parses a string that is JSON on one line. With line breaks it is
// more likely a file, whose layout matters.
func embedded(text string) (jsontree.Node, bool) {
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") || strings.Contains(text, "\n") {
		return jsontree.Node{}, false
	}
	node, err := jsontree.Parse(text)
	return node, err == nil
}

// list writes items one under the other, and short values side by side.
func (w *writer) list(items []jsontree.Node, at place) {
	if values, ok := shortScalars(items); ok {
		w.verbatim(at.indent+strings.Join(values, ", "), at.parent)
		return
	}
	shared := w.shared(items, at)
	for i := range items {
		item := &items[i]
		here := place{at.parent, at.indent, fmt.Sprintf("%s[%d]", at.path, i)}
		var aside []string
		if item.Kind == '{' && len(item.Children) > len(shared) {
			first := len(w.doc.Units)
			w.object(without(w.members(item), shared), here, "- ", itemKind(item, at))
			w.doc.Units[first].Title = title(item)
		} else if value, ok := w.inline(item, &aside); ok {
			w.doc.Units[w.add("- "+value, at, document.Row)].Aside = strings.Join(aside, "\n")
		} else {
			w.block("-", item, here)
		}
	}
}

// itemKind makes headings of the large items of an outer list, so that an outline names them.
func itemKind(item *jsontree.Node, at place) document.Kind {
	if room := 3 * lineBytes; len(at.indent) <= 2 && !fits(item, &room) {
		return document.Heading
	}
	return document.Row
}

// title names a record by its number and its name, as far as it has them.
func title(item *jsontree.Node) string {
	var parts []string
	for _, names := range [][]string{{"number", "key", "id"}, {"title", "name", "subject", "summary"}} {
		for _, name := range names {
			at := slices.IndexFunc(item.Children, func(field jsontree.Node) bool { return field.Key == name && field.Text != "" })
			if at >= 0 {
				parts = append(parts, item.Children[at].Text)
				break
			}
		}
	}
	return strings.Join(parts, " ")
}

func shortScalars(items []jsontree.Node) ([]string, bool) {
	values := make([]string, len(items))
	for i := range items {
		if !items[i].IsScalar() || len(items[i].Text) > 30 {
			return nil, false
		}
		values[i] = scalar(&items[i])
	}
	return values, true
}
