package excerpt

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tare/tare/internal/search"
	"github.com/tare/tare/strategies/internal/document"
)

// How much a term counts for a unit when it stands elsewhere.
var ()

// A candidate is a unit that may answer a query.
type candidate struct {
	unit  int
	terms []float64 // what each term adds to its score
	bonus float64   // for terms side by side, and for standing out
	scale float64   // a short unit is the cheaper bet
}

func (c *candidate) score(freshness []float64) float64 {
	score := c.bonus
	for t, worth := range c.terms {
		score += worth * freshness[t]
	}
	return score * c.scale
}

// A ranker scores units with BM25, and lends each the terms of its
// surroundings: an answer seldom repeats the words of its heading.
type ranker struct {
	units    []document.Unit
	query    *search.Query
	own      [][]float64 // by unit and term; nil for a unit with no match
	pairs    map[int][]int
	weight   []float64 // by term
	exact    []uint64
	sections map[int][]float64
	children map[int]int
}

// rank returns the best candidates, best first.
func rank(doc *document.Document, query *search.Query, most int) []candidate {
	r := ranker{units: doc.Units, query: query, own: make([][]float64, len(doc.Units)), pairs: map[int][]int{}, exact: make([]uint64, len(doc.Units))}
	r.match(float64(doc.Size()) / float64(len(doc.Units)))
	fresh := slices.Repeat([]float64{1}, query.Len())
	type scored struct {
		unit  int
		score float64
	}
	var all []scored
	scratch := make([]float64, query.Len())
	for unit := range r.units {
		c := r.candidate(unit, scratch)
		if score := c.score(fresh); score > 0 {
			all = append(all, scored{unit, score})
		}
	}
	slices.SortFunc(all, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), a.unit-b.unit) })
	best := make([]candidate, min(most, len(all)))
	for i := range best {
		best[i] = r.candidate(all[i].unit, make([]float64, query.Len()))
	}
	return best
}

func (r *ranker) match(mean float64) {
	holders := make([]float64, r.query.Len())
	exact := make([]int, r.query.Len())
	var matches []search.Match
	often := make([]float64, r.query.Len())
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
		for m, match := range matches {
			if m >= inText {
				own[match.Term] = max(own[match.Term], match.Likeness*T("inAside", 0.5))
				continue
			}
			own[match.Term] = max(own[match.Term], match.Likeness)
			often[match.Term]++
			if before := matches[max(0, m-1)]; before.Term == match.Term-1 && before.Position >= 0 &&
				match.Position > before.Position && match.Position-before.Position <= 3 && !slices.Contains(r.pairs[i], match.Term) {
				r.pairs[i] = append(r.pairs[i], match.Term)
			}
		}
		for t := range own {
			holders[t] += own[t]
			if own[t] == 1 {
				exact[t]++
				r.exact[i] |= 1 << t
			}
			own[t] *= search.Saturation(min(max(1, often[t]), T("tf", 3)), 1+T("b", 0.3)*(float64(len(unit.Text))/mean-1))
		}
		r.own[i] = own
	}
	// A term is as rare as its own word, and its look-alikes as rare as all together.
	for t, some := range holders {
		own, all := search.Rarity(exact[t], len(r.units)), search.Rarity(int(math.Ceil(some)), len(r.units))
		own = all + T("exact", 1)*(own-all)
		r.weight = append(r.weight, r.query.Weight(t)*math.Pow(all, T("idf", 1)))
		for unit, terms := range r.own {
			if terms != nil && r.exact[unit]&(1<<t) != 0 {
				terms[t] *= own / all
			}
		}
	}
	r.sections = map[int][]float64{}
	r.children = map[int]int{}
	for unit, terms := range r.own {
		parent := r.units[unit].Parent
		r.children[parent]++
		if terms == nil {
			continue
		}
		if r.sections[parent] == nil {
			r.sections[parent] = make([]float64, len(terms))
		}
		for t := range terms {
			r.sections[parent][t] += terms[t]
		}
	}
}

func (r *ranker) candidate(at int, terms []float64) candidate {
	unit := &r.units[at]
	clear(terms)
	lend := func(from int, share float64) {
		if from >= 0 && from < len(r.own) {
			for t, strength := range r.own[from] {
				terms[t] = max(terms[t], strength*share)
			}
		}
	}
	share, below := T("inAncestor", 0.9), at
	for above := unit.Parent; above != document.Root && share > 0.1; above = r.units[above].Parent {
		// What comes first under a heading is most likely about it.
		lend(above, share*(T("far", 0.6)+(1-T("far", 0.6))/float64(below-above)))
		share, below = share*T("up", 0.85), above
	}
	near := T("inNeighbour", 0.4)
	if unit.Kind == document.Row {
		near *= T("rownear", 0.4)
	}
	for distance := 1; distance <= 3; distance++ {
		lend(at-distance, near/float64(distance))
		lend(at+distance, near/float64(distance)*T("after", 0.8))
	}
	for t, sum := range r.sections[unit.Parent] {
		terms[t] = max(terms[t], T("sec", 0.4)*sum/(sum+T("seck", 0.2)*float64(r.children[unit.Parent])))
	}
	for t, strength := range r.own[at] {
		terms[t] = max(terms[t], strength) + T("both", 0.3)*min(terms[t], strength)
	}
	for t := range terms {
		terms[t] *= r.weight[t]
	}

	c := candidate{unit: at, terms: terms, scale: math.Pow(float64(len(unit.Text)+100)/200, -T("len", 0.2))}
	for _, t := range r.pairs[at] {
		c.bonus += T("pair", 0.3) * min(terms[t-1], terms[t])
	}
	c.bonus += r.standing(unit)
	// An entry is often explained by the one next to it.
	for _, next := range []int{at - 1, at + 1} {
		if next >= 0 && next < len(r.units) && r.units[next].Note == "" {
			c.bonus += T("halo", 0.3) * r.standing(&r.units[next])
		}
	}
	if unit.Kind == document.Chrome {
		c.scale *= T("chrome", 0.7)
	}
	return c
}

// standing is what a unit is worth whatever its words.
func (r *ranker) standing(unit *document.Unit) float64 {
	rare := search.Rarity(1, len(r.units))
	switch {
	case unit.Extreme != "" && r.query.Extreme:
		return rare * (T("ext", 0.8) + 0.5*float64(min(1, len(r.query.AppendMatches(nil, unit.Extreme)))))
	case unit.RunnerUp && r.query.Extreme:
		return rare * T("runner", 0.6)
	case unit.Unusual || strings.Contains(unit.Extreme, "high") || unit.Note != "":
		return rare * T("unusual", 0.25)
	case unit.Kind == document.Alert || unit.RunnerUp:
		return rare * T("alert", 0.15)
	}
	return 0
}
