// Package layout turns the parts of a page into a document. A reader of HTML,
// Markdown or a browser snapshot walks its input and says what it meets: text,
// a heading, a list item, a row. The [Page] cuts that into units, and gives
// each its parent.
package layout

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tare/tare/strategies/internal/document"
)

const (
	// shortUnit is the size in bytes under which a line, such as a caption or
	// a lone figure, says too little to be found without the next.
	shortUnit = 120
	// longUnit is the size past which a unit ends with its next line.
	longUnit = 600
	// longLabel bounds how much of a link's text is repeated beside its target.
	longLabel = 80
)

// A Page collects units. Text flows into the open unit until a break.
type Page struct {
	doc document.Document

	text   []byte // the open unit
	aside  []byte
	kind   document.Kind
	gap    byte   // the space or newline that is owed before more text
	marker string // what the next unit starts with

	scope
	inline int  // inside so many parts that must stay on one line
	adopt  bool // the next unit becomes the parent of those after it
	term   int  // the term that a definition would belong to
	header int  // the latest header of a table
}

// A scope is what nested parts inherit.
type scope struct {
	parent  int
	outline [7]int        // for each level, the latest heading at or above it
	region  document.Kind // overrides the kind of each unit, unless Text
	indent  string
}

// New returns an empty page.
func New() *Page {
	p := &Page{term: document.Root, header: document.Root}
	p.Restart()
	return p
}

// Restart puts what follows under no heading.
func (p *Page) Restart() {
	p.Break()
	p.parent = document.Root
	for level := range p.outline {
		p.outline[level] = document.Root
	}
}

// Document ends the page.
func (p *Page) Document() *document.Document {
	p.Break()
	if last := len(p.doc.Units) - 1; last >= 0 && len(p.aside) > 0 {
		p.attachAside(last)
	}
	return &p.doc
}

// Omit notes something that the rendering leaves out.
func (p *Page) Omit(what string) {
	if !slices.Contains(p.doc.Omitted, what) {
		p.doc.Omitted = append(p.doc.Omitted, what)
	}
}

// Write adds text, with each run of white space as one space.
func (p *Page) Write(text string) {
	start := 0
	for i := 0; i < len(text); i++ {
		if c := text[i]; c > ' ' || c == ' ' && i > start && i+1 < len(text) && text[i+1] > ' ' {
			continue
		}
		p.Verbatim(text[start:i])
		p.Space()
		start = i + 1
	}
	p.Verbatim(text[start:])
}

// Verbatim adds text as it is.
func (p *Page) Verbatim(text string) {
	switch {
	case text == "":
		return
	case len(p.text) == 0:
		p.text = append(p.text, p.marker...)
		p.marker = ""
	case p.gap != 0:
		p.text = append(p.text, p.gap)
	}
	p.text, p.gap = append(p.text, text...), 0
}

// Last returns the character that the next text would touch, or a space.
func (p *Page) Last() rune {
	if p.gap != 0 || len(p.text) == 0 {
		return ' '
	}
	last, _ := utf8.DecodeLastRune(p.text)
	return last
}

// Space separates what follows from what came before.
func (p *Page) Space() {
	if p.gap == 0 {
		p.gap = ' '
	}
}

// Newline starts a line within the unit.
func (p *Page) Newline() {
	if p.inline > 0 || len(p.text) > longUnit {
		p.Break()
	} else {
		p.gap = '\n'
	}
}

// SoftBreak starts a line, and a unit too if the open one can stand alone.
func (p *Page) SoftBreak() {
	last, _ := utf8.DecodeLastRune(p.text)
	if len(p.text) >= shortUnit || strings.ContainsRune(".!?。！？", last) {
		p.Break()
	} else {
		p.Newline()
	}
}

// Break ends the open unit.
func (p *Page) Break() {
	if p.inline > 0 {
		p.Space()
		return
	}
	if len(p.text) == 0 {
		p.kind = document.Text
		return
	}
	unit := document.Unit{Text: string(p.text), Aside: string(p.aside), Parent: p.parent, Kind: p.kind}
	if p.region != document.Text {
		unit.Kind = p.region
	}
	index := p.doc.Add(unit)
	if p.term = document.Root; p.kind == document.Label {
		p.term = index
	}
	if p.adopt {
		p.parent, p.adopt = index, false
	}
	p.text, p.aside, p.kind, p.gap = p.text[:0], p.aside[:0], document.Text, 0
}

// Mark gives the open unit a kind, unless it has one.
func (p *Page) Mark(kind document.Kind) {
	if p.kind == document.Text {
		p.kind = kind
	}
}

// Line adds a line of plain text as a unit.
func (p *Page) Line(text string, kind document.Kind) {
	p.Break()
	p.Verbatim(strings.TrimRight(text, " \t\r\n"))
	p.Mark(kind)
	p.Break()
}

// Inline keeps all that body writes on one line.
func (p *Page) Inline(body func()) {
	p.inline++
	body()
	p.inline--
}

// IsInline reports whether breaks are being held back.
func (p *Page) IsInline() bool { return p.inline > 0 }

// Link shows what body writes, and sets the target aside under those words.
func (p *Page) Link(target string, body func()) {
	units, start := len(p.doc.Units), len(p.text)
	body()
	if target == "" {
		return
	}
	p.Omit("link targets")
	if target[0] == '#' || strings.HasPrefix(target, "data:") || strings.HasPrefix(target, "javascript:") {
		return
	}
	if len(p.aside) > 0 {
		p.aside = append(p.aside, '\n')
	}
	if len(p.doc.Units) > units {
		p.aside = append(p.aside, target...)
		p.attachAside(units)
		return
	}
	if label := bytes.TrimSpace(p.text[start:]); len(label) > 0 && len(label) <= longLabel {
		p.aside = append(append(p.aside, label...), ": "...)
	}
	p.aside = append(p.aside, target...)
}

func (p *Page) attachAside(index int) {
	unit := &p.doc.Units[index]
	unit.Aside = strings.TrimPrefix(unit.Aside+"\n"+string(p.aside), "\n")
	p.aside = p.aside[:0]
}
