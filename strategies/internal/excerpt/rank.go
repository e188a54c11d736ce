package excerpt

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tare/tare/internal/search"
	"github.com/tare/tare/strategies/internal/document"
)

// What a term is worth to a unit when it stands elsewhere, as a share.
const (
	inAside     = 0.5
	inParent    = 1.2 // a heading's or a defined term's words are chosen with care
	inNeighbour = 0.45
	inNextRow   = 0.18 // rows have little to do with each other
	inBoth      = 0.3  // of the weaker, when the unit has the term itself too
	sideBySide  = 0.3  // added for two terms that are neighbours in the query and in the unit
)

// A candidate is a unit that may answer a query.
type candidate struct {
	unit  int
	score float64
}

// A ranker scores units with BM25, and lends each the terms of its
// surroundings: an answer seldom repeats the words of its heading.
type ranker struct {
	units  []document.Unit
	query  *search.Query
	own    [][]float64   // how strongly each unit holds each term; nil for none
	pairs  map[int][]int // by unit, the terms that follow the term before them there
	rarity []float64     // by term
	unique float64       // the rarity of a term that one unit has
	terms  []float64     // scratch
}

// rank returns the units that have some bearing on a query, best first.
func rank(doc *document.Document, query *search.Query) []candidate {
	r := ranker{
		units: doc.Units, query: query, own: make([][]float64, len(doc.Units)), pairs: map[int][]int{},
		unique: search.Rarity(1, len(doc.Units)), terms: make([]float64, query.Len()),
	}
	r.match(float64(doc.Size()) / float64(len(doc.Units)))
	var candidates []candidate
	for at, unit := range r.units {
		if score := r.score(at); score > 0 && strings.TrimSpace(unit.Text) != "" {
			candidates = append(candidates, candidate{at, score})
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.score, a.score), a.unit-b.unit) })
	return candidates
}

func (r *ranker) match(meanSize float64) {
	holders, often := make([]float64, r.query.Len()), r.terms
	var matches []search.Match
	for i := range r.units {
		unit := &r.units[i]
		matches = r.query.AppendMatches(matches[:0], unit.Text)
		inText := len(matches)
		if unit.Aside != "" {
			matches = r.query.AppendMatches(matches, unit.Aside)
		}
		if len(matches) == 0 {
			continue
		}
		own := make([]float64, r.query.Len())
		clear(often)
		for _, match := range matches[inText:] {
			own[match.Term] = max(own[match.Term], match.Likeness*inAside)
		}
		for m, match := range matches[:inText] {
			own[match.Term] = max(own[match.Term], match.Likeness)
			often[match.Term]++
			if m > 0 && match.Follows(matches[m-1]) && !slices.Contains(r.pairs[i], match.Term) {
				r.pairs[i] = append(r.pairs[i], match.Term)
			}
		}
		for t := range own {
			holders[t] += own[t]
			own[t] *= search.Saturation(min(max(1, often[t]), 2), 1+0.7*(float64(len(unit.Text))/meanSize-1))
		}
		r.own[i] = own
	}
	for _, some := range holders {
		r.rarity = append(r.rarity, search.Rarity(int(math.Ceil(some)), len(r.units)))
	}
}

func (r *ranker) score(at int) float64 {
	r.borrow(at)
	var score, covered, all float64
	for t, strength := range r.terms {
		weight := r.query.Weight(t)
		if r.own[at] != nil {
			strength = max(strength, r.own[at][t]) + inBoth*min(strength, r.own[at][t])
		}
		covered, all = covered+min(1, strength)*weight, all+weight
		r.terms[t] = strength * weight * r.rarity[t]
		score += r.terms[t]
	}
	for _, t := range r.pairs[at] {
		score += sideBySide * min(r.terms[t-1], r.terms[t])
	}
	// An entry that stands out is often explained by the one next to it.
	score += r.standing(at) + 0.3*(r.standing(at-1)+r.standing(at+1))
	if score == 0 {
		return 0
	}
	if r.units[at].Kind == document.Chrome {
		score *= 0.7
	}
	// A unit that bears on the whole question is the likelier, and a short one the cheaper bet.
	return score * math.Sqrt((covered+0.5)/(all+0.5)) / math.Sqrt(math.Sqrt(float64(len(r.units[at].Text)+100)))
}

// borrow fills terms with what a unit's ancestors and neighbours hold.
func (r *ranker) borrow(at int) {
	clear(r.terms)
	take := func(from int, share float64) {
		if from >= 0 && from < len(r.own) {
			for t, strength := range r.own[from] {
				r.terms[t] = max(r.terms[t], strength*share)
			}
		}
	}
	share, below := inParent, at
	for above := r.units[at].Parent; above != document.Root && share > 0.3; above = r.units[above].Parent {
		// What comes first under a heading is most likely about it.
		take(above, share*(0.6+0.4/float64(below-above)))
		share, below = share*0.8, above
	}
	share = inNeighbour
	if r.units[at].Kind == document.Row {
		share = inNextRow
	}
	for distance := 1; distance <= 3; distance++ {
		take(at-distance, share/float64(distance))
		take(at+distance, share/float64(distance)*0.8)
	}
}

// standing is what a unit is worth whatever its words.
func (r *ranker) standing(at int) float64 {
	if at < 0 || at == len(r.units) {
		return 0
	}
	switch unit := &r.units[at]; {
	case unit.Extreme != "" && r.query.Extreme && len(r.query.AppendMatches(nil, unit.Extreme)) > 0:
		return r.unique * 1.3
	case unit.Extreme != "" && r.query.Extreme:
		return r.unique * 0.8
	case unit.RunnerUp && r.query.Extreme:
		return r.unique * 0.6
	case unit.Unusual || strings.Contains(unit.Extreme, "high"):
		return r.unique * 0.25
	case unit.Kind == document.Alert && unit.RunnerUp:
		return r.unique * 0.25
	case unit.Kind == document.Alert || unit.RunnerUp:
		return r.unique * 0.08
	}
	return 0
}
