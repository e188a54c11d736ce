package layout

import (
	"bytes"
	"strings"

	"github.com/tare/tare/strategies/internal/document"
)

// deepestIndent bounds the indentation of nested lists.
const deepestIndent = 8

// nested runs body between breaks, and undoes what it does to the scope.
func (p *Page) nested(body func()) {
	p.Break()
	outer := p.scope
	body()
	p.Break()
	p.scope = outer
}

// Heading writes the heading, of level 1 to 6, of what follows.
func (p *Page) Heading(level int, body func()) {
	p.Break()
	if p.IsInline() {
		body()
		p.Space()
		return
	}
	level = min(max(level, 1), 6)
	index, parent := len(p.doc.Units), p.parent
	p.parent, p.marker = p.outline[level-1], "###### "[6-level:]
	p.kind = document.Heading
	p.Inline(body)
	p.Break()
	if p.marker = ""; len(p.doc.Units) == index {
		p.parent = parent
		return
	}
	p.parent = index
	for ; level < len(p.outline); level++ {
		p.outline[level] = index
	}
}

// Region gives every unit of body one kind: Chrome or Alert. Its headings do
// not reach past it.
func (p *Page) Region(kind document.Kind, body func()) {
	p.nested(func() {
		p.region = kind
		body()
	})
}

// Introduced writes a list, table or the like, which belongs to the unit
// before it if that ends in a colon.
func (p *Page) Introduced(body func()) {
	p.nested(func() {
		if last := len(p.doc.Units) - 1; last >= 0 && p.doc.Units[last].Parent == p.parent {
			if text := p.doc.Units[last].Text; strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：") {
				p.parent = last
			}
		}
		body()
	})
}

// Item writes a list item, whose first unit is the parent of the rest.
func (p *Page) Item(marker string, body func()) {
	if p.IsInline() {
		p.Space()
		p.Verbatim(marker)
		p.Space()
		body()
		return
	}
	p.nested(func() {
		if p.marker == "" {
			p.marker = p.indent
		}
		p.marker += marker + " "
		if p.adopt = true; len(p.indent) < deepestIndent {
			p.indent += " "
		}
		body()
	})
	p.marker, p.adopt = "", false
}

// Term writes a term. Terms in a row share a unit, as they share a definition.
func (p *Page) Term(body func()) {
	if p.kind == document.Label {
		p.Newline()
	} else {
		p.Break()
	}
	p.Inline(body)
	if !p.IsInline() {
		p.kind = document.Label
	}
}

// Definition writes what belongs to the term before it.
func (p *Page) Definition(body func()) {
	p.Break()
	term := p.term
	p.nested(func() {
		if term != document.Root {
			p.parent = term
		}
		body()
	})
	p.term = term
}

// Code writes preformatted text: fenced unless it is one bare line, and in
// several units if it is long.
func (p *Page) Code(language, code string) {
	code = strings.TrimRight(strings.TrimLeft(code, "\r\n"), " \t\r\n")
	fence := "```"
	if strings.Contains(code, fence) {
		fence = "~~~~"
	}
	p.Introduced(func() {
		if language == "" && !strings.Contains(code, "\n") {
			p.Verbatim(code)
			return
		}
		for code != "" {
			var piece string
			piece, code = cutCode(code)
			p.Verbatim(fence + language + "\n" + piece + "\n" + fence)
			p.Break()
		}
	})
}

// cutCode cuts long code at a blank line if one is near, or else at any line.
func cutCode(code string) (piece, rest string) {
	if len(code) <= 2*longUnit {
		return code, ""
	}
	end := strings.Index(code[longUnit:2*longUnit], "\n\n") + 1
	if end == 0 {
		end = strings.IndexByte(code[longUnit:], '\n')
	}
	if end < 0 {
		return code, ""
	}
	return code[:longUnit+end], code[longUnit+end+1:]
}

// Row writes a row of so many cells, each through cell. A header is the parent
// of the rows after it, within [Page.Introduced].
func (p *Page) Row(header bool, cells int, cell func(column int)) {
	p.Break()
	if !p.IsInline() {
		p.kind = document.Row
		if header {
			p.kind = document.Label
			p.underTable()
		}
	}
	p.Inline(func() {
		for column := range cells {
			if column > 0 {
				p.gap = 0
				p.Verbatim("|")
			}
			start := len(p.text)
			cell(column)
			p.tidyCell(start)
		}
	})
	p.adopt = p.adopt || header && len(p.text) > 0 && !p.IsInline()
	p.Break()
}

// underTable keeps a table's later headers from nesting without end: each
// takes the place of the one before, unless that is the line above.
func (p *Page) underTable() {
	if p.parent != document.Root && p.parent == p.header && p.parent < len(p.doc.Units)-1 {
		p.parent = p.doc.Units[p.parent].Parent
	}
	p.header = len(p.doc.Units)
}

// tidyCell trims the cell that starts at an offset, and escapes its bars so
// that no value seems to stand in another column.
func (p *Page) tidyCell(start int) {
	if p.inline > 1 {
		return // a table within a line, whose own bars may be escaped in turn
	}
	cell := p.text[start:]
	if start > 0 {
		cell = bytes.TrimPrefix(cell, []byte(" "))
	}
	if bytes.IndexByte(cell, '|') >= 0 {
		cell = bytes.ReplaceAll(cell, []byte("|"), []byte(`\|`))
	}
	p.text = append(p.text[:start], cell...)
}
