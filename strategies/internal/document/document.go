// Package document is the form that every format is rendered into: a list of
// units, each of which knows the unit that gives it meaning. Read in order
// they are the compact rendering; picked by a search, each is shown under its
// ancestors.
package document

import (
	"slices"
	"strings"
)

// A Kind is the part that a unit plays.
type Kind uint8

// The kinds of unit.
const (
	Text    Kind = iota // a paragraph, list item, line or block of code
	Heading             // titles its children; the outline is made of these
	Label               // explains its children without being a heading: a table's header, a defined term
	Row                 // one of many alike, under a Label
	Control             // something to act on: a field, button or link with its ref
	Alert               // an error, a failure or a total, which a view shows unasked
	Chrome              // navigation, banners and footers around the content
)

// Root is the Parent of a unit that has none.
const Root = -1

// A Unit is the least text that is worth showing on its own.
type Unit struct {
	Text   string // one line or more, with no final newline
	Aside  string // what Text leaves out and a search can still show: link targets
	Parent int    // the index of an earlier unit, or Root
	Kind   Kind

	Line      int    // where Text starts in the source, if it is the source's own lines
	Continues bool   // Text goes on from the unit before, in the same line
	Title     string // names a heading in an outline, where its first words would not
	Note      string // sums up the unit's children, for a view
	Extreme   string // why it stands out by a number: "highest price"
	RunnerUp  bool   // it comes just after an extreme, or is the first or last of many
	Unusual   bool   // it differs from the many like it
}

// A Document is a rendered result.
type Document struct {
	Units []Unit
	// Omitted names what the rendering leaves out, each in a word or two
	// for the model: "markup", "link targets".
	Omitted []string
	// Editable marks text that an agent may quote in an edit.
	Editable bool
}

// Add appends a unit and returns its index, for use as a Parent.
func (d *Document) Add(unit Unit) int {
	d.Units = append(d.Units, unit)
	return len(d.Units) - 1
}

// Graft takes over another document's units, under a parent.
func (d *Document) Graft(other *Document, parent int) {
	base := len(d.Units)
	if base == 0 {
		d.Units = other.Units
	} else {
		d.Units = append(d.Units, other.Units...)
	}
	for i := base; i < len(d.Units); i++ {
		if unit := &d.Units[i]; unit.Parent == Root {
			unit.Parent = parent
		} else {
			unit.Parent += base
		}
	}
	d.Omit(other.Omitted...)
	d.Editable = d.Editable || other.Editable
}

// Omit notes what the rendering leaves out.
func (d *Document) Omit(things ...string) {
	for _, what := range things {
		if !slices.Contains(d.Omitted, what) {
			d.Omitted = append(d.Omitted, what)
		}
	}
}

// Size returns about how many bytes the whole rendering has.
func (d *Document) Size() int {
	size := len(d.Units)
	for i := range d.Units {
		size += len(d.Units[i].Text)
	}
	return size
}

// String returns the whole rendering.
func (d *Document) String() string {
	var b strings.Builder
	b.Grow(d.Size())
	for i, unit := range d.Units {
		if i > 0 && !unit.Continues {
			b.WriteByte('\n')
		}
		b.WriteString(unit.Text)
	}
	return b.String()
}
