package cards

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tare/tare/internal/values"
)

// A candidate is a value that the agent may want again.
type candidate struct {
	text  string
	kind  values.Kind
	step  int // where it last stood
	place int // its order there
	// worth grows with each step that has it: more if the agent wrote it, if
	// the step is recent, and if it had few other values.
	worth float64
}

// candidates ranks the history's values by their worth for their length.
func (h *History) candidates() []*candidate {
	byText := map[string]*candidate{}
	var all []*candidate
	weigh := func(step int, text string, weight float64) {
		var here []*candidate
		often := map[*candidate]float64{}
		for value, kind := range values.In(text) {
			c := byText[value]
			if c == nil {
				c = &candidate{text: value, kind: kind}
				byText[value], all = c, append(all, c)
			}
			if often[c]++; often[c] == 1 {
				here = append(here, c)
			}
		}
		recency := 1 / math.Sqrt(float64(len(h.Steps)-step))
		for place, c := range here {
			c.step, c.place = step, place
			c.worth += weight * recency * math.Sqrt(min(often[c], 4)/float64(len(here)+place))
		}
	}
	const written, read = 10, 1
	for i, step := range h.Steps {
		weigh(i, h.results[i], read)
		text := step.User + step.Agent
		if step.Call != nil {
			for _, leaf := range values.Arguments(step.Call.Arguments) {
				text += leaf.Text + "\n"
			}
		}
		weigh(i, text, written)
	}
	for _, c := range all {
		c.worth /= math.Sqrt(float64(len(c.text) + 4))
	}
	slices.SortStableFunc(all, func(a, b *candidate) int { return cmp.Compare(b.worth, a.worth) })
	return all
}

// addValues fills what is left with one card a step: the step's call, and the
// values in it that no other card shows.
func (d *deck) addValues(candidates []*candidate) {
	shown := map[string]bool{}
	show := func(text string) {
		for value := range values.In(text) {
			shown[value] = true
		}
	}
	for _, c := range d.cards {
		show(c.text)
	}
	chosen := make([][]*candidate, len(d.Steps))
	heads := make([]card, len(d.Steps))
	for _, c := range candidates {
		if d.left < 4 {
			break
		}
		if shown[c.text] {
			continue
		}
		cost := d.env.Counter.Count(" " + c.text)
		if head := &heads[c.step]; head.kind == "" {
			first := card{c.step, "values", ""}
			if d.Steps[c.step].Call != nil {
				first = card{c.step, "call", d.label(c.step)}
			}
			opening := d.cost(first) + 1
			if opening+cost > d.left {
				continue
			}
			*head, d.left = first, d.left-opening
			show(first.text)
		}
		if !shown[c.text] && cost <= d.left {
			chosen[c.step], d.left = append(chosen[c.step], c), d.left-cost
		}
	}
	for step, head := range heads {
		slices.SortStableFunc(chosen[step], func(a, b *candidate) int { return cmp.Compare(a.place, b.place) })
		words := []string{head.text}
		if head.text != "" && len(chosen[step]) > 0 {
			words = append(words, "·")
		}
		for _, c := range chosen[step] {
			words = append(words, c.text)
		}
		if head.text = strings.TrimSpace(strings.Join(words, " ")); head.kind != "" {
			d.cards = append(d.cards, head)
		}
	}
}
