package excerpt

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tare/tare/internal/search"
	"github.com/tare/tare/strategies/internal/document"
)

// A Search hands out the units that match a query, best first, page by page.
type Search struct {
	doc   *document.Document
	query *search.Query
	left  []candidate
}

// NewSearch ranks a document's units.
func NewSearch(doc *document.Document, question string) *Search {
	query := search.NewQuery(question)
	return &Search{doc: doc, query: query, left: rank(doc, query)}
}

// More reports whether matches are left.
func (s *Search) More() bool { return len(s.left) > 0 }

// Fill adds the next matches to a selection, within a budget. It stops early
// at those that score under a share of the best.
func (s *Search) Fill(selection *Selection, budget int, share float64) {
	if !s.More() {
		return
	}
	selection.remarks = selection.remarks || s.query.Extreme
	if selection.Len() == 0 { // a page holds at least one match
		selection.add(s.left[0].unit, math.MaxInt)
		budget = max(budget, selection.tokens)
	}
	floor := s.left[0].score * share
	for s.More() && s.left[0].score >= floor && selection.add(s.left[0].unit, budget) {
		s.showAside(selection, s.left[0].unit)
		s.left = s.left[1:]
	}
}

// showAside adds the few lines set aside from a unit that match terms which the unit lacks.
func (s *Search) showAside(selection *Selection, unit int) {
	const mostLines = 3
	aside := s.doc.Units[unit].Aside
	if aside == "" {
		return
	}
	var shown uint64
	for _, match := range s.query.AppendMatches(nil, s.doc.Units[unit].Text) {
		shown |= 1 << match.Term
	}
	lines := strings.Split(aside, "\n")
	scores := map[string]float64{}
	for _, line := range lines {
		var found uint64
		for _, match := range s.query.AppendMatches(nil, line) {
			if bit := uint64(1) << match.Term; found&bit == 0 && (shown&bit == 0 || s.query.Link) {
				found |= bit
				scores[line] += match.Likeness * s.query.Weight(match.Term)
			}
		}
	}
	lines = slices.DeleteFunc(lines, func(line string) bool {
		return !s.query.Link && (scores[line] < 1 || strings.Contains(line, "{")) || len(line) > 500
	})
	slices.SortStableFunc(lines, func(a, b string) int { return cmp.Compare(scores[b], scores[a]) })
	if len(lines) > 0 {
		selection.asides[unit] = " (" + strings.Join(lines[:min(len(lines), mostLines)], ", ") + ")"
		selection.tokens += selection.count(selection.asides[unit])
	}
}
