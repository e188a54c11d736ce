package excerpt

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Hidden says how much of the document is not chosen: in lines, or in
// characters when a few long lines are most of it.
func (s *Selection) Hidden() string {
	var lines, hiddenLines, characters, hiddenCharacters int
	counted := false // some of the current line is hidden
	for i, unit := range s.doc.Units {
		further := strings.Count(unit.Text, "\n")
		size := utf8.RuneCountInString(unit.Text)
		if i == len(s.doc.Units)-1 && (unit.Text == "" || strings.HasSuffix(unit.Text, "\n")) {
			further-- // nothing follows the last newline
		}
		if !unit.Continues {
			lines, counted = lines+1, false
			size += min(i, 1) // the newline before it
		}
		lines, characters = lines+further, characters+size
		if s.chosen[i] {
			continue
		}
		hiddenLines, hiddenCharacters = hiddenLines+further, hiddenCharacters+size
		if !counted {
			hiddenLines, counted = hiddenLines+1, true
		}
	}
	if lines*2 < len(s.doc.Units) {
		return fmt.Sprintf("%d of %d characters", hiddenCharacters, characters)
	}
	return fmt.Sprintf("%d of %d lines", hiddenLines, lines)
}
