package records

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/strategies/internal/document"
	"github.com/tare/tare/strategies/internal/profile"
)

const (
	mostColumns  = 24  // a reader counts cells to find a column
	fewestOthers = 4   // fields that must be left in a record when others are said once
	mostFields   = 200 // of all items together, before those that never vary are taken out
)

// A grid is a list of objects, flattened. A cell is empty where the item has
// no such field, since every value is written as at least one character.
type grid struct {
	columns []string
	rows    []map[string]string
	asides  [][]string
}

// table writes a list of like objects as a header and rows, if it can.
func (w *writer) table(name string, items []jsontree.Node, at place) bool {
	g, ok := w.flatten(items)
	if !ok {
		return false
	}
	var columns, constants []string
	same := g.sameThroughout()
	for _, column := range g.columns {
		if same[column] {
			constants = append(constants, column+": "+g.rows[0][column])
		} else {
			columns = append(columns, column)
		}
	}
	cells, filled := make([][]string, len(items)), 0
	for r, row := range g.rows {
		cells[r] = make([]string, len(columns))
		for c, column := range columns {
			if cells[r][c] = row[column]; row[column] != "" {
				filled++
			}
		}
	}
	if len(columns) == 0 || len(columns) > mostColumns || filled*2 < len(columns)*len(items) {
		return false
	}

	header := w.add(fmt.Sprintf("%s[%d]{%s}:", name, len(items), strings.Join(columns, ",")), at, document.Label)
	if len(constants) > 0 {
		w.amend(header, at.indent+"in every row: "+strings.Join(constants, ", "), nil)
	}
	for c, column := range columns {
		if prefix := trimLinks(cells, c); prefix != "" {
			w.amend(header, fmt.Sprintf("%sin %s, … is %s", at.indent, column, prefix), nil)
		}
	}
	units := make([]int, len(items))
	for r, row := range cells {
		units[r] = w.doc.Add(document.Unit{Text: strings.Join(row, ","), Aside: strings.Join(g.asides[r], "\n"), Parent: header, Kind: document.Row})
		for c, cell := range row {
			if _, number := profile.Number(strings.Trim(cell, `"`)); number { // databases send large numbers as strings
				row[c] = strings.Trim(cell, `"`)
			}
		}
	}
	profile.Table(w.doc, header, columns, cells, units)
	return true
}

func (w *writer) flatten(items []jsontree.Node) (grid, bool) {
	g := grid{asides: make([][]string, len(items))}
	for i := range items {
		if len(items) < 2 || items[i].Kind != '{' || len(items[i].Children) == 0 {
			return g, false
		}
		g.rows = append(g.rows, make(map[string]string, len(g.columns)))
		if next := 0; !w.fill(&g, &items[i], "", &next) {
			return g, false
		}
	}
	return g, true
}

// fill adds an object's fields to the last row. next is the first column that
// the next field may take: an item whose keys come in another order spoils the table.
func (w *writer) fill(g *grid, object *jsontree.Node, prefix string, next *int) bool {
	row, aside := g.rows[len(g.rows)-1], &g.asides[len(g.rows)-1]
	for _, m := range w.members(object) {
		column := prefix + key(m.Key)
		if m.aside {
			*aside = append(*aside, column+": "+scalar(m.Node))
			continue
		}
		if m.Kind == '{' && len(m.Children) > 0 && strings.Count(prefix, ".") < 3 {
			if !w.fill(g, m.Node, column+".", next) {
				return false
			}
			continue
		}
		value, ok := w.inline(m.Node, aside)
		at := *next
		if at == len(g.columns) || g.columns[at] != column {
			if at = slices.Index(g.columns, column); at < 0 {
				at, g.columns = *next, slices.Insert(g.columns, *next, column)
			}
		}
		if !ok || at < *next || len(g.columns) > mostFields {
			return false
		}
		row[column], *next = value, at+1
	}
	return true
}

// sameThroughout returns the columns that are better said once. An object with
// few other fields keeps its own: it costs little, and reads as a whole.
func (g grid) sameThroughout() map[string]bool {
	owner := func(column string) string { return column[:strings.LastIndexByte(column, '.')+1] }
	same, varying := map[string]bool{}, map[string]int{}
	for _, column := range g.columns {
		value := g.rows[0][column]
		if len(g.rows) > 2 && !slices.ContainsFunc(g.rows, func(row map[string]string) bool { return row[column] != value }) {
			same[column] = true
		} else if !strings.HasPrefix(value, "[") {
			varying[owner(column)]++
		}
	}
	maps.DeleteFunc(same, func(column string, _ bool) bool {
		others := varying[owner(column)]
		return others < fewestOthers && (others > 0 || owner(column) == "")
	})
	return same
}

// trimLinks takes from a column of addresses the folders that they share, and returns those.
func trimLinks(cells [][]string, column int) string {
	prefix, links := "", 0
	for _, row := range cells {
		cell := row[column]
		if !strings.HasPrefix(cell, "http") {
			continue
		}
		if links++; links == 1 {
			prefix = cell[:strings.LastIndexByte(cell, '/')+1]
		}
		for !strings.HasPrefix(cell, prefix) {
			prefix = prefix[:strings.LastIndexByte(prefix[:len(prefix)-1], '/')+1]
		}
	}
	if links < 4 || len(prefix) < len("https://a.example/") {
		return ""
	}
	for _, row := range cells {
		if rest, ok := strings.CutPrefix(row[column], prefix); ok {
			row[column] = "…" + rest
		}
	}
	return prefix
}
