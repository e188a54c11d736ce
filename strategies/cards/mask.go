package cards

import (
	"fmt"
	"slices"

	"github.com/tare/tare/strategies"
)

// smallResult is the size in tokens up to which a result costs little more than its marker.
const smallResult = 50

// Mask returns the history with a handle in place of each result.
func Mask(h *History) (Compressed, error) {
	results, handles := slices.Clone(h.results), make([]string, len(h.Steps))
	for i, size := range h.sizes {
		if size <= smallResult {
			continue
		}
		var err error
		if handles[i], err = h.keepStep(i); err != nil {
			return Compressed{}, err
		}
		results[i] = fmt.Sprintf("[%d tokens not shown; original intact: %s handle=%q]", size, strategies.ExpandTool, handles[i])
	}
	return Compressed{h.transcript(results), handles}, nil
}
