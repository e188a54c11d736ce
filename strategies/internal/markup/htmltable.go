package markup

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	// widestSpan bounds the columns in which spans are followed, and so the
	// cells that a row can gain.
	widestSpan = 64
	// longestRepeat is the most bytes of a cell that are said again in each
	// row that it spans.
	longestRepeat = 60
)

// A span is a cell that reaches into the rows below.
type span struct {
	rows int
	text string
}

func (w *htmlWriter) table(table *html.Node) {
	if isLayout(table) {
		w.paragraph(func() { w.children(table) })
		return
	}
	var spans [widestSpan]span
	first := true
	w.Introduced(func() {
		for part := range table.ChildNodes() {
			if part.DataAtom != atom.Thead && part.DataAtom != atom.Tbody && part.DataAtom != atom.Tfoot {
				w.node(part)
				continue
			}
			clear(spans[:])
			for row := range part.ChildNodes() {
				if row.DataAtom == atom.Tr {
					w.row(row, part.DataAtom == atom.Thead || first && isHeader(row), &spans)
					first = false
				}
			}
		}
	})
}

// row writes each cell in its own column, whatever spans come before it.
func (w *htmlWriter) row(row *html.Node, header bool, spans *[widestSpan]span) {
	type slot struct {
		cell *html.Node
		text string // of a span from above
	}
	slots := make([]slot, 0, 16)
	inherit := func() {
		for len(slots) < widestSpan && spans[len(slots)].rows > 0 {
			spans[len(slots)].rows--
			slots = append(slots, slot{text: spans[len(slots)].text})
		}
	}
	for cell := range row.ChildNodes() {
		if cell.DataAtom != atom.Td && cell.DataAtom != atom.Th {
			continue
		}
		inherit()
		column := len(slots)
		slots = append(slots, slot{cell: cell})
		for more := numberAttribute(cell, "colspan", 1) - 1; more > 0 && len(slots) < widestSpan; more-- {
			slots = append(slots, slot{})
		}
		if below := numberAttribute(cell, "rowspan", 1) - 1; below > 0 && column < widestSpan {
			for i := column; i < len(slots); i++ {
				spans[i] = span{rows: below}
			}
			if spans[column].text = strings.TrimSpace(string(appendText(nil, cell))); len(spans[column].text) > longestRepeat {
				spans[column].text = "(as above)"
			}
		}
	}
	inherit()
	w.Row(header, len(slots), func(column int) {
		if cell := slots[column].cell; cell != nil {
			w.children(cell)
		} else {
			w.Write(slots[column].text)
		}
	})
}

func isHeader(row *html.Node) bool {
	for cell := range row.ChildNodes() {
		if cell.DataAtom == atom.Td && cell.FirstChild != nil {
			return false
		}
	}
	return true
}

// isLayout reports whether a table arranges a page rather than holding data.
func isLayout(table *html.Node) bool {
	for n := range table.Descendants() {
		switch n.DataAtom {
		case atom.Table, atom.H1, atom.H2:
			return true
		}
	}
	return attribute(table, "role") == "presentation"
}
