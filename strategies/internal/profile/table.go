// Package profile finds what stands out among many rows or log entries. Words
// cannot find the largest value or the odd line out, so these are marked ahead.
package profile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tare/tare/strategies/internal/document"
)

const (
	fewestRows = 8 // below this a table is shown whole or not at all
	mostKinds  = 8 // distinct values of a column that are worth counting out
)

// Table notes each column's range or values on the header, and marks the rows
// that hold an extreme or a rare value. units are the rows' places in doc.
func Table(doc *document.Document, header int, columns []string, rows [][]string, units []int) {
	if len(rows) < fewestRows {
		return
	}
	notes := []string{fmt.Sprintf("%d rows", len(rows))}
	for c, name := range columns {
		counts := map[string]int{}
		for _, row := range rows {
			if counts[row[c]]++; len(counts) > mostKinds {
				break
			}
		}
		if len(counts) <= mostKinds && len(counts)*3 <= len(rows) {
			notes = append(notes, name+": "+tally(counts))
			for r, row := range rows {
				if counts[row[c]] <= 3 && counts[row[c]]*10 <= len(rows) {
					doc.Units[units[r]].Unusual = true
				}
			}
		} else if low, high := extremes(rows, c); len(high) > 0 && low != high[0] {
			notes = append(notes, fmt.Sprintf("%s %s to %s", name, rows[low][c], rows[high[0]][c]))
			mark(&doc.Units[units[low]], "lowest "+name)
			for place, r := range high {
				if place == 0 {
					mark(&doc.Units[units[r]], "highest "+name)
				} else {
					doc.Units[units[r]].RunnerUp = true
				}
			}
		}
	}
	doc.Units[units[0]].RunnerUp, doc.Units[units[len(units)-1]].RunnerUp = true, true
	doc.Units[header].Note = strings.Join(notes, "; ")
}

// Tables profiles the tables of a rendered page, whose cells stand between bars.
func Tables(doc *document.Document) {
	rows, units := map[int][][]string{}, map[int][]int{}
	for i, unit := range doc.Units {
		if unit.Kind == document.Row && unit.Parent != document.Root {
			rows[unit.Parent], units[unit.Parent] = append(rows[unit.Parent], strings.Split(unit.Text, "|")), append(units[unit.Parent], i)
		}
	}
	for header, cells := range rows {
		columns := strings.Split(doc.Units[header].Text, "|")
		if len(columns) > 1 && !slices.ContainsFunc(cells, func(row []string) bool { return len(row) != len(columns) }) {
			Table(doc, header, columns, cells, units[header])
		}
	}
}

func mark(unit *document.Unit, why string) {
	if unit.Extreme != "" {
		why = unit.Extreme + ", " + why
	}
	unit.Extreme = why
}

func tally(counts map[string]int) string {
	values := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	})
	for i, value := range values {
		shown := cmp.Or(value, "(none)")
		if len(value) > 40 || strings.ContainsAny(value, "\r\n") {
			shown = fmt.Sprintf("%.30q…", value)
		}
		values[i] = fmt.Sprintf("%s ×%d", shown, counts[value])
	}
	return strings.Join(values, ", ")
}

// extremes returns the first row with a column's lowest value and the few
// with its highest, if all that it holds are numbers, or dates written alike.
func extremes(rows [][]string, column int) (low int, high []int) {
	var lowest quantity
	var highest []quantity
	for r, row := range rows {
		if row[column] == "" || row[column] == "null" {
			continue
		}
		q, ok := quantityOf(row[column], r)
		if !ok || highest != nil && q.scale != lowest.scale {
			return 0, nil
		}
		if highest == nil || lowest.exceeds(q) {
			lowest = q
		}
		highest = podium(highest, q, q.exceeds)
	}
	for _, q := range highest {
		high = append(high, q.row)
	}
	return lowest.row, high
}

// podium returns the top three, with a newcomer in its place.
func podium[T any](top []T, newcomer T, beats func(T) bool) []T {
	const places = 3
	place := len(top)
	for place > 0 && beats(top[place-1]) {
		place--
	}
	if place == places {
		return top
	}
	top = slices.Insert(top, place, newcomer)
	return top[:min(len(top), places)]
}
