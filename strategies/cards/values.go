package cards

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/tare/tare/internal/values"
)

// A candidate is a value that the agent may want again.
type candidate struct {
	text  string
	step  int // the last result that has it, or else where it was first written
	place int // its order there
	// worth grows with each step that has it: more if the agent wrote it, if
	// the step is recent, and if it had few other values.
	worth float64
}

// candidates ranks the history's values by their worth for their length.
func (h *History) candidates() []*candidate {
	byText := map[string]*candidate{}
	var all []*candidate
	const written, read = 10, 1
	weigh := func(step int, text string, weight float64) {
		var here []*candidate
		often := map[*candidate]float64{}
		for value := range worthKeeping(text) {
			c := byText[value]
			if c == nil {
				c = &candidate{text: value}
				byText[value], all = c, append(all, c)
			}
			if often[c]++; often[c] == 1 {
				here = append(here, c)
			}
		}
		recency := 1 / math.Sqrt(float64(len(h.Steps)-step))
		for place, c := range here {
			if weight == read || c.worth == 0 {
				c.step, c.place = step, place
			}
			c.worth += weight * recency * math.Sqrt(min(often[c], 4)/float64(len(here)+place))
		}
	}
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
		c.worth /= float64(len(c.text) + 8)
	}
	slices.SortStableFunc(all, func(a, b *candidate) int { return cmp.Compare(b.worth, a.worth) })
	return all
}

// worthKeeping yields a text's values, and two sorts that hold spaces: a path
// alone on its line, and a command or name that stands in backticks.
func worthKeeping(text string) iter.Seq[string] {
	const longestPath, longestQuote = 240, 60
	return func(yield func(string) bool) {
		for line := range strings.Lines(text) {
			if path := strings.TrimSpace(line); isSpacedPath(path) && len(path) <= longestPath {
				if !yield(path) {
					return
				}
				continue
			}
			for value := range values.In(withoutKeys(line)) {
				if !yield(value) {
					return
				}
			}
			for quoted := range values.Between(line, "`", "`") {
				if len(quoted) > 2 && len(quoted) <= longestQuote && values.KindOf(quoted) == 0 && quoted == oneLine(quoted) && !yield("`"+quoted+"`") {
					return
				}
			}
		}
	}
}

// withoutKeys drops the names of JSON members, which are the same in every result.
func withoutKeys(line string) string {
	if !strings.Contains(line, `":`) {
		return line
	}
	parts := strings.Split(line, `":`)
	for i, part := range parts[:len(parts)-1] {
		if quote := strings.LastIndexByte(part, '"'); values.KindOf(part[quote+1:]) == values.Name {
			parts[i] = part[:quote+1]
		}
	}
	return strings.Join(parts, " ")
}

func isSpacedPath(line string) bool {
	space := strings.LastIndexByte(line, ' ')
	return space > 0 && line[0] == '/' && values.KindOf(line[:strings.IndexByte(line, ' ')]) == values.Path &&
		values.KindOf(line[space+1:]) == values.Path && line == oneLine(line)
}

// addValues fills what is left with the values that no card shows yet: a card
// for each step or, where the handles would take most of the room, one for all.
func (d *deck) addValues(candidates []*candidate) {
	const roomPerStep = 40
	roomy := d.left > roomPerStep*len(d.Steps)
	shown := map[string]bool{}
	show := func(text string) {
		for value := range worthKeeping(text) {
			shown[value] = true
		}
	}
	for _, c := range d.cards {
		show(c.text)
	}
	at := map[int]int{} // by step: its card's place in d.cards
	var chosen []*candidate
	stepOf := func(c *candidate) int {
		if roomy {
			return c.step
		}
		return len(d.Steps)
	}
	for _, c := range candidates {
		if shown[c.text] || len(c.text) > 8*d.left {
			continue
		}
		cost := d.env.Counter.Count(" " + c.text)
		if _, open := at[stepOf(c)]; !open {
			head := card{stepOf(c), "values", ""}
			if roomy && d.Steps[c.step].Call != nil {
				head = card{c.step, "call", d.label(c.step) + " ·"}
			}
			if d.cost(head)+cost > d.left {
				continue
			}
			at[head.step] = len(d.cards)
			d.add(head)
			show(head.text)
		}
		if !shown[c.text] && cost <= d.left {
			chosen, d.left = append(chosen, c), d.left-cost
		}
	}
	slices.SortStableFunc(chosen, func(a, b *candidate) int { return cmp.Or(cmp.Compare(a.step, b.step), cmp.Compare(a.place, b.place)) })
	lists := map[int][]string{}
	for _, c := range chosen {
		lists[stepOf(c)] = append(lists[stepOf(c)], c.text)
	}
	for step, i := range at {
		d.cards[i].text = strings.TrimSuffix(strings.TrimSpace(d.cards[i].text+" "+strings.Join(lists[step], " ")), " ·")
	}
}
