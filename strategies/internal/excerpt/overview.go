package excerpt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tare/tare/strategies/internal/document"
)

// Overview adds what helps to ask the next question, within a budget: how the
// document starts, its headings, and whatever stands out.
func (s *Selection) Overview(budget int) {
	s.remarks = true
	room := budget - s.tokens
	content := s.content()
	s.fill(content[:1], s.tokens+room/4)
	s.fill(s.standouts(), budget)
	s.headings(min(budget, s.tokens+room/2))
	// Results lead with what matters most, and runs end with their totals.
	if last := content[len(content)-1]; s.doc.Units[last].Kind == document.Row {
		s.add(last, budget)
	}
	if s.Len() == 0 {
		s.Keep(content[0], content[0]+1)
	}
	for _, unit := range content {
		if !s.add(unit, budget-room/3) {
			break
		}
	}
}

// content lists the units that are not chrome, or for want of any, the first.
func (s *Selection) content() []int {
	if units := s.where(func(u *document.Unit) bool { return u.Kind != document.Chrome }); len(units) > 0 {
		return units
	}
	return []int{0}
}

// where lists the units that pass a test.
func (s *Selection) where(test func(*document.Unit) bool) []int {
	var units []int
	for i := range s.doc.Units {
		if test(&s.doc.Units[i]) {
			units = append(units, i)
		}
	}
	return units
}

// fill adds as many of some units as fit.
func (s *Selection) fill(units []int, budget int) {
	const patience = 20
	for misses := 0; len(units) > 0 && misses < patience; units = units[1:] {
		if !s.add(units[0], budget) {
			misses++
		}
	}
}

// standouts lists what no search by words would find, the most telling first.
func (s *Selection) standouts() []int {
	alerts := s.where(func(u *document.Unit) bool { return u.Kind == document.Alert })
	totals := slices.Clone(alerts[max(0, len(alerts)-2):])
	return slices.Concat(
		s.where(func(u *document.Unit) bool { return u.Note != "" }),
		totals,
		s.where(func(u *document.Unit) bool { return u.Kind == document.Alert && u.Unusual }),
		s.where(func(u *document.Unit) bool { return strings.Contains(u.Extreme, "high") }),
		s.where(func(u *document.Unit) bool { return u.Unusual }),
		alerts[:min(len(alerts), 3)],
		s.where(func(u *document.Unit) bool { return u.Kind == document.Control && strings.Contains(u.Text, "box") }),
	)
}

// headings adds the outline: one line of titles, the higher levels first if
// not all fit. The source's own lines come with their numbers.
func (s *Selection) headings(budget int) {
	units := s.where(func(u *document.Unit) bool { return u.Kind == document.Heading })
	const few = 8
	if len(units) < few { // then the terms that are defined say more
		units = s.where(func(u *document.Unit) bool {
			return u.Kind == document.Heading || u.Kind == document.Label && u.Line == 0 && u.Note == ""
		})
	}
	depths, uses := make(map[int]int, len(units)), map[string]int{}
	for _, unit := range units {
		depths[unit] = depths[s.doc.Units[unit].Parent] + 1
		uses[s.doc.Units[unit].Text]++
	}
	// A title that recurs, such as "Note", tells nothing.
	units = slices.DeleteFunc(units, func(unit int) bool { return uses[s.doc.Units[unit].Text] > 2 })
	slices.SortStableFunc(units, func(a, b int) int { return depths[a] - depths[b] })

	fitting := 0
	for ; fitting < len(units) && s.tokens < budget; fitting++ {
		s.tokens += s.count(title(s.doc.Units[units[fitting]])) + 1
	}
	if fitting < 2 {
		return
	}
	var entries []string
	for _, unit := range slices.Sorted(slices.Values(units[:fitting])) {
		entries = append(entries, title(s.doc.Units[unit]))
	}
	if fitting < len(units) {
		entries = append(entries, fmt.Sprintf("and %d more", len(units)-fitting))
	}
	s.outlined = slices.Min(units)
	s.outline = "[outline: " + strings.Join(entries, " | ") + "]"
}

// title shortens a heading to its first words.
func title(heading document.Unit) string {
	const longest = 60
	first, _, _ := strings.Cut(cmp.Or(heading.Title, heading.Text), "\n")
	first = strings.Trim(first, " \t\r#{[:-")
	if len(first) > longest {
		cut := strings.ToValidUTF8(first[:longest], "")
		first = cut[:max(strings.LastIndexByte(cut, ' '), 0)]
		first = cmp.Or(first, cut) + "…"
	}
	if heading.Line > 0 {
		return fmt.Sprintf("%s L%d", first, heading.Line)
	}
	return first
}
