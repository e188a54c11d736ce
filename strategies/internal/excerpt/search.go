package excerpt

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tare/tare/internal/search"
	"github.com/tare/tare/strategies/internal/document"
)

// mostCandidates is more than several pages hold. Past them, grep is the tool.
const mostCandidates = 600

// A Search hands out the units that match a query, best first, page by page.
type Search struct {
	doc       *document.Document
	query     *search.Query
	left      []candidate
	freshness []float64 // by term: lower once it has been shown, so that the other terms get their turn
}

// NewSearch ranks a document's units.
func NewSearch(doc *document.Document, question string) *Search {
	query := search.NewQuery(question)
	return &Search{doc: doc, query: query, left: rank(doc, query, mostCandidates), freshness: slices.Repeat([]float64{1}, query.Len())}
}

// More reports whether matches are left.
func (s *Search) More() bool { return len(s.left) > 0 }

// Fill adds the next matches to a selection, within a budget. It stops early
// at those that score under a share of the best.
func (s *Search) Fill(selection *Selection, budget int, share float64) {
	selection.remarks = selection.remarks || s.query.Extreme
	floor := 0.0
	for s.More() {
		best, top := 0, 0.0
		for i := range s.left {
			if score := s.left[i].score(s.freshness); score > top {
				best, top = i, score
			}
		}
		c := s.left[best]
		worth := c.score(slices.Repeat([]float64{1}, len(s.freshness)))
		if selection.Len() == 0 { // a page holds at least one match
			selection.add(c.unit, math.MaxInt)
		}
		if worth < floor || !selection.add(c.unit, budget) {
			return
		}
		floor = max(floor, worth*share)
		s.left = slices.Delete(s.left, best, best+1)
		s.showAside(selection, c.unit)
		for t, part := range c.terms {
			s.freshness[t] *= 1 - T("decay", 0.1)*min(1, part*c.scale/worth*2)
		}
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
