package cards

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tare/tare/strategies"
)

// The default budget is a share of the history, within bounds.
const (
	defaultShare = 0.14
	leastDefault = 300
	mostDefault  = 20_000
)

// MinBudget holds the heading and the opening of one request.
const MinBudget = 80

// A card is one fact about a step or, past the last step, about the whole history.
type card struct {
	step int
	kind string
	text string
}

// anyHandle stands in for a handle while cards are measured. It is as dear as most.
const anyHandle = "h_3f9a2c71d4"

func (c card) line(handle string) string { return c.kind + " " + handle + ": " + c.text + "\n" }

// A deck is the cards chosen so far.
type deck struct {
	*History
	cards []card
	left  int // tokens
}

func (d *deck) cost(c card) int { return d.env.Counter.Count(c.line(anyHandle)) }

func (d *deck) add(c card) bool {
	cost := d.cost(c)
	if cost > d.left {
		return false
	}
	d.cards, d.left = append(d.cards, c), d.left-cost
	return true
}

// Cards returns the history as fact cards of at most budget tokens, which is
// at least [MinBudget]. With a budget of 0, every request is kept whole, and
// the rest fills up to 14% of the history's size.
func Cards(h *History, budget int) (Compressed, error) {
	whole, err := h.keepText(h.transcript(h.results))
	if err != nil {
		return Compressed{}, err
	}
	requests, candidates := h.requests(), h.candidates()
	if budget == 0 {
		budget = min(max(int(defaultShare*float64(h.Tokens)), leastDefault), mostDefault)
		budget = max(budget, h.total(requests)+max(budget/5, MinBudget))
	}
	// Cards are measured one by one, so their sum may be a little off.
	for room := budget; ; {
		d := deck{History: h, left: room - h.env.Counter.Count(heading(whole, 0))}
		unshown := d.addRequests(requests)
		d.addFacts()
		d.addValues(candidates)
		d.addLatest(h.openings(), d.left)
		out, err := d.write(whole, unshown)
		over := h.env.Counter.Count(out.Text) - budget
		if err != nil || over <= 0 || len(d.cards) == 0 {
			return out, err
		}
		room -= over
	}
}

func heading(handle string, unshown int) string {
	requests := ""
	if unshown > 0 {
		requests = fmt.Sprintf(" Requests left out: %d.", unshown)
	}
	return fmt.Sprintf("Cards of earlier turns.%s The rest is intact: %s handle=%q\n",
		requests, strategies.ExpandTool, handle)
}

func (h *History) total(cards []card) (tokens int) {
	for _, c := range cards {
		tokens += h.env.Counter.Count(c.line(anyHandle))
	}
	return tokens
}

// requests returns the user's messages. Of equal ones, the last stands for all.
func (h *History) requests() []card {
	last := map[string]card{}
	for i, step := range h.Steps {
		if text := strings.TrimSpace(step.User); text != "" {
			last[text] = card{i, "request", text}
		}
	}
	return slices.SortedFunc(maps.Values(last), byStep)
}

func byStep(a, b card) int { return cmp.Compare(a.step, b.step) }

// addRequests adds every request, whole if all fit, or else cut to a common
// length and followed by the constraints in what was cut. If even their
// openings do not fit, it keeps the first and the latest, and counts the rest.
func (d *deck) addRequests(requests []card) (unshown int) {
	const shortest = 60 // bytes
	shown := requests
	if d.total(requests) > d.left {
		for length := 8 * d.left; length > shortest && d.total(shown) > d.left*2/3; {
			length, shown = max(length*3/4, shortest), slices.Clone(requests)
			for i := range shown {
				shown[i].text = clip(shown[i].text, length)
			}
		}
	}
	for i := range shown { // the first, then from the latest backwards
		if !d.add(shown[(len(shown)-i)%len(shown)]) {
			unshown++
		}
	}
	var constraints []card
	for i, request := range requests {
		for _, sentence := range sentencesWith(request.text, constraintCues) {
			if !strings.Contains(shown[i].text, sentence) {
				constraints = append(constraints, card{request.step, "constraint", clip(sentence, sentenceLength)})
			}
		}
	}
	d.addLatest(constraints, d.left/2)
	return unshown
}

// addLatest adds cards from the last backwards, within an allowance of tokens.
func (d *deck) addLatest(cards []card, allowance int) {
	floor := d.left - allowance
	for _, c := range slices.Backward(cards) {
		if d.left-d.cost(c) >= floor {
			d.add(c)
		}
	}
}

// write stores each card's source, and lists the cards in the order of their steps.
func (d *deck) write(whole string, unshown int) (Compressed, error) {
	handles := slices.Repeat([]string{whole}, len(d.Steps)+1)
	var b strings.Builder
	b.WriteString(heading(whole, unshown))
	slices.SortStableFunc(d.cards, byStep)
	for _, c := range d.cards {
		if c.step < len(d.Steps) && handles[c.step] == whole {
			var err error
			if handles[c.step], err = d.keepStep(c.step); err != nil {
				return Compressed{}, err
			}
		}
		b.WriteString(c.line(handles[c.step]))
	}
	return Compressed{b.String(), handles[:len(d.Steps)]}, nil
}
