package excerpt

import (
	"math"

	"github.com/tare/tare/strategies/internal/document"
)

// Stretch chooses the units from one on, up to a size in tokens and in bytes,
// and returns the first that it left.
func (s *Selection) Stretch(from, tokens, bytes int) int {
	s.add(from, math.MaxInt)
	for unit := from; unit != document.Root; unit = s.doc.Units[unit].Parent {
		bytes -= len(s.doc.Units[unit].Text) + 1
	}
	at := from + 1
	for ; at < len(s.doc.Units); at++ {
		if bytes -= len(s.doc.Units[at].Text) + 1; bytes < 0 || !s.add(at, tokens) {
			break
		}
	}
	return at
}
