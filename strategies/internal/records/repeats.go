package records

import (
	"slices"
	"strings"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/strategies/internal/document"
)

// mostExemplars bounds the comparisons that one object costs.
const mostExemplars = 6

// An exemplar is an object that was written out, which later ones can refer to.
type exemplar struct {
	node *jsontree.Node
	path string
}

// reference writes an object as an earlier one with few changes. It keeps the
// first two fields, so that the line says what the object is when shown alone.
// An object with no such twin is remembered.
func (w *writer) reference(node *jsontree.Node, path string, aside *[]string) (string, bool) {
	if node.Kind != '{' {
		return "", false
	}
	var keys strings.Builder
	for i := range node.Children {
		keys.WriteString(key(node.Children[i].Key) + ",")
	}
	earlier := w.earlier[keys.String()]
	for _, twin := range earlier {
		if fields, set, ok := w.differences(node, twin.node); ok {
			*aside = append(*aside, set...)
			return "{" + strings.Join(append(fields, "the rest as in "+twin.path), ", ") + "}", true
		}
	}
	if len(earlier) < mostExemplars {
		w.earlier[keys.String()] = append(earlier, exemplar{node, path})
	}
	return "", false
}

func (w *writer) differences(node, twin *jsontree.Node) (fields, aside []string, ok bool) {
	named, changed := 0, 0
	for i, m := range w.members(node) {
		same := Equal(m.Node, &twin.Children[i])
		if same && (named == 2 || !m.IsScalar() || isLink(m.Node)) {
			continue
		}
		if !same {
			changed++
		}
		value, ok := w.inline(m.Node, &aside)
		if !ok || changed*6 > len(node.Children) {
			return nil, nil, false
		}
		// A link that differs is written too: "the rest" would cover it, and be false.
		fields = append(fields, key(m.Key)+": "+value)
		if !m.aside {
			named = min(named+1, 2)
		}
	}
	return fields, aside, true
}

// shared says once the small fields that all items of a list have alike, and
// returns their names.
func (w *writer) shared(items []jsontree.Node, at place) map[string]bool {
	if len(items) < 3 || slices.ContainsFunc(items, func(item jsontree.Node) bool { return item.Kind != '{' }) {
		return nil
	}
	type tally struct {
		value        *jsontree.Node
		alike, named int
	}
	tallies := map[string]*tally{}
	for i := range items {
		for c := range items[i].Children {
			field := &items[i].Children[c]
			if i == 0 && tallies[field.Key] == nil {
				tallies[field.Key] = &tally{value: field}
			}
			if t := tallies[field.Key]; t != nil {
				if t.named++; t.alike == i && Equal(field, t.value) {
					t.alike++
				}
			}
		}
	}
	names := map[string]bool{}
	var fields, aside []string
	for _, m := range w.members(&items[0]) {
		if t := tallies[m.Key]; t.alike == len(items) && t.named == len(items) && !m.aside {
			if value, ok := w.inline(m.Node, &aside); ok {
				names[m.Key], fields = true, append(fields, key(m.Key)+": "+value)
			}
		}
	}
	if len(fields) == 0 || slices.ContainsFunc(items, func(item jsontree.Node) bool { return len(item.Children) < len(names)+fewestOthers }) {
		return nil
	}
	w.amend(at.parent, at.indent+"in every item: "+strings.Join(fields, ", "), aside)
	return names
}

// amend adds a line to a label, so that it is shown wherever the label is.
func (w *writer) amend(label int, line string, aside []string) {
	unit := &w.doc.Units[label]
	unit.Text += "\n" + line
	unit.Aside = strings.Join(aside, "\n")
	unit.Kind = document.Label
}

func without(members []member, names map[string]bool) []member {
	return slices.DeleteFunc(members, func(m member) bool { return names[m.Key] })
}
