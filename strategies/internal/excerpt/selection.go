// Package excerpt chooses the parts of a document to show, and prints them so
// that each keeps its meaning and every gap is plain to see.
package excerpt

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tare/tare/strategies/internal/document"
)

// markerTokens is about what "[lines 10-20]" costs.
const markerTokens = 8

// A Selection is some of a document's units. With each come its ancestors.
type Selection struct {
	doc    *document.Document
	count  func(string) int
	chosen map[int]bool
	asides map[int]string // what a search found among a unit's asides
	tokens int            // about what printing it costs

	outline  string
	outlined int  // the unit whose part the outline goes before
	remarks  bool // notes on tables and extremes are printed
}

// New returns an empty selection.
func New(doc *document.Document, count func(string) int) *Selection {
	return &Selection{doc: doc, count: count, chosen: map[int]bool{}, asides: map[int]string{}}
}

// Len returns the number of units chosen.
func (s *Selection) Len() int { return len(s.chosen) }

// cost returns the tokens that adding a unit would add.
func (s *Selection) cost(unit int) int {
	tokens := 0
	for ; unit != document.Root && !s.chosen[unit]; unit = s.doc.Units[unit].Parent {
		tokens += s.count(s.doc.Units[unit].Text) + 1
		switch {
		case s.chosen[unit-1] || s.chosen[unit+1]:
		case s.doc.Units[unit].Line > 0:
			tokens += markerTokens
		default:
			tokens++
		}
	}
	return tokens
}

// add chooses a unit, if the selection then stays within a budget.
func (s *Selection) add(unit, budget int) bool {
	cost := s.cost(unit)
	if s.tokens+cost > budget {
		return false
	}
	s.tokens += cost
	for ; unit != document.Root && !s.chosen[unit]; unit = s.doc.Units[unit].Parent {
		s.chosen[unit] = true
	}
	return true
}

// Keep chooses all units from one index up to another.
func (s *Selection) Keep(from, to int) {
	for unit := from; unit < to; unit++ {
		s.add(unit, math.MaxInt)
	}
}

// Print returns the chosen units from one index up to another. The source's own
// lines come in ranges that are marked with their numbers; other gaps are a
// line of "…".
func (s *Selection) Print(from, to int) string {
	units := slices.DeleteFunc(slices.Sorted(maps.Keys(s.chosen)), func(unit int) bool { return unit < from || unit >= to })
	var out []string
	if s.outline != "" && from <= s.outlined && s.outlined < to {
		out = append(out, s.outline)
	}
	next := from // the unit that would follow with no gap
	for len(units) > 0 {
		run := s.run(units)
		first, last := units[0], units[run-1]
		if s.doc.Units[first].Line > 0 {
			out = append(out, s.marker(first, last))
		} else if first > next {
			out = append(out, "…")
		}
		text := (&document.Document{Units: s.doc.Units[first : last+1]}).String()
		if remark := s.remark(first); remark != "" && s.doc.Units[first].Line == 0 {
			text += " [" + remark + "]"
		}
		out = append(out, text)
		if aside := s.asides[last]; aside != "" {
			out = append(out, aside)
		}
		units, next = units[run:], last+1
	}
	if next < to && (next == from || s.doc.Units[next-1].Line == 0) {
		out = append(out, "…")
	}
	return strings.Join(out, "\n")
}

// run returns how many of the first units are printed as one stretch.
func (s *Selection) run(units []int) int {
	n := 1
	for ; n < len(units) && units[n] == units[n-1]+1; n++ {
		before, unit := units[n-1], units[n]
		if s.remark(before) != "" || s.remark(unit) != "" || s.asides[before] != "" ||
			(s.doc.Units[before].Line > 0) != (s.doc.Units[unit].Line > 0) {
			break
		}
	}
	return n
}

func (s *Selection) remark(unit int) string {
	if !s.remarks {
		return ""
	}
	return s.doc.Units[unit].Note + s.doc.Units[unit].Extreme
}

func (s *Selection) marker(first, last int) string {
	units := s.doc.Units
	from, to := units[first].Line, units[last].Line+strings.Count(units[last].Text, "\n")
	if last == len(units)-1 && (units[last].Text == "" || strings.HasSuffix(units[last].Text, "\n")) {
		to = max(from, to-1) // nothing follows the last newline
	}
	marker := fmt.Sprintf("lines %d-%d", from, to)
	if from == to {
		marker = fmt.Sprintf("line %d", from)
	}
	if units[first].Continues || last+1 < len(units) && units[last+1].Continues {
		marker = "part of " + marker
	}
	if remark := s.remark(first); remark != "" {
		marker += ": " + remark
	}
	return "[" + marker + "]"
}
