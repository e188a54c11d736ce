package profile

import (
	"strings"

	"github.com/tare/tare/strategies/internal/document"
)

// Log marks a log's failures and totals as alerts, the first entries of each
// rare kind as unusual, and those with a number far above its like as extreme.
func Log(doc *document.Document) {
	words := map[string]int{}
	slots := map[slot]*numbers{}
	var lastAlert *document.Unit
	for i := range doc.Units {
		unit := &doc.Units[i]
		if isAlert(unit.Text) {
			unit.Kind, unit.RunnerUp = document.Alert, lastAlert == nil
			lastAlert = unit
		}
		fields(unit.Text, func(word string) { words[word]++ }, func(at slot, value string) {
			if slots[at] == nil {
				slots[at] = &numbers{counts: map[string]int{}}
			}
			slots[at].add(value, i)
		})
	}

	rare := max(2, len(doc.Units)/50)
	var unusual []int
	seen := map[string]bool{}
	for i, unit := range doc.Units {
		odd := false
		fields(unit.Text, func(word string) {
			if (words[word] <= rare || unit.Kind == document.Alert) && !seen[word] {
				odd, seen[word] = true, true
			}
		}, func(at slot, value string) {
			n := slots[at]
			odd = odd || len(n.counts) <= 2*mostKinds && n.total > 50 && n.counts[value] <= 3
		})
		if odd {
			unusual = append(unusual, i)
		}
	}
	for _, i := range unusual {
		// Where most entries say something new, that singles out none.
		doc.Units[i].Unusual = len(unusual)*4 <= len(doc.Units) || doc.Units[i].Kind == document.Alert
	}
	if lastAlert != nil {
		lastAlert.RunnerUp = true
	}
	doc.Units[0].RunnerUp, doc.Units[len(doc.Units)-1].RunnerUp = true, true
	for at, n := range slots {
		if n.total < 4 || !n.measures() {
			continue
		}
		for place, high := range n.highest {
			if high.value > 2*(n.sum-high.value)/float64(n.total-1) {
				// A whole number may be a port or a line as well as an amount.
				if place == 0 && (at.nth == duration || n.fractions && !IsPass(doc.Units[high.unit].Text)) {
					doc.Units[high.unit].Extreme = "a high value"
				} else {
					doc.Units[high.unit].RunnerUp = true
				}
			}
		}
	}
}

// A slot is where a number stands in entries of one kind: after which word,
// and how many numbers after it.
type slot struct {
	after string
	nth   int
}

// duration stands for nth in the slot of a number with a unit of time.
const duration = -1

type numbers struct {
	counts    map[string]int // up to a few more than are worth counting
	total     int
	sum       float64
	highest   []reading
	fractions bool
	rising    int
}

type reading struct {
	value float64
	unit  int
}

func (n *numbers) add(value string, unit int) {
	if len(n.counts) <= 2*mostKinds {
		n.counts[value]++
	}
	number, _ := Number(value)
	n.total++
	n.sum += number
	n.fractions = n.fractions || strings.Contains(value, ".")
	if len(n.highest) == 0 || number > n.highest[0].value {
		n.rising++
	}
	n.highest = podium(n.highest, reading{number, unit}, func(other reading) bool { return number > other.value })
}

// measures tells a quantity from a counter, which only rises.
func (n *numbers) measures() bool { return n.fractions || n.rising*2 <= n.total }

// fields yields a line's words and numbers. A field of both letters and
// digits is most often an id, and is passed over.
func fields(text string, word func(string), number func(slot, string)) {
	var at slot
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool {
		return r < 0x80 && r != '.' && r != ':' && r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
	}) {
		field = strings.TrimFunc(field, func(r rune) bool { return r == '.' || r == ':' })
		digits := 0
		for digits < len(field) && (isDigit(rune(field[digits])) || field[digits] == '.') {
			digits++
		}
		switch unit := field[digits:]; {
		case field == "" || strings.Count(field[:digits], ".") > 1:
		case unit == "":
			number(at, field)
			at.nth++
		case digits > 0 && (unit == "s" || unit == "ms" || unit == "µs" || unit == "ns"):
			number(slot{unit, duration}, field[:digits])
		case !strings.ContainsFunc(field, isDigit):
			word(field)
			at = slot{after: field}
		}
	}
}
