// Package document is the form that every format is rendered into: a list of
// units, each of which knows the unit that gives it meaning. Read in order
// they are the compact rendering; picked by a search, each is shown under its
// ancestors.
package document

import "strings"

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
}

// A Document is a rendered result.
type Document struct {
	Units []Unit
	// Omitted names what the rendering leaves out, each in a word or two
	// for the model: "markup", "link targets".
	Omitted []string
}

// Add appends a unit and returns its index, for use as a Parent.
func (d *Document) Add(unit Unit) int {
	d.Units = append(d.Units, unit)
	return len(d.Units) - 1
}

// String returns the whole rendering.
func (d *Document) String() string {
	var b strings.Builder
	for i, unit := range d.Units {
		if i > 0 {
			b.WriteByte('\n')
		}
		b.WriteString(unit.Text)
	}
	return b.String()
}
