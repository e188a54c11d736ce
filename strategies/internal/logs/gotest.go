package logs

import (
	"strings"

	"github.com/tare/tare/strategies/internal/document"
)

// withoutIdleStarts drops the lines that only say that a Go test started. One
// with output after it stays, as it tells whose output that is.
func (f *folder) withoutIdleStarts(entries []document.Unit) []document.Unit {
	finished := finishedTests(entries)
	if len(finished) == 0 {
		return entries
	}
	var kept []document.Unit
	for i, entry := range entries {
		fields := strings.Fields(entry.Text)
		starts := len(fields) == 3 && fields[0] == "===" && finished[fields[2]]
		if starts && i+1 < len(entries) && isRunnersOwn(entries[i+1].Text) {
			f.doc.Omit("the start lines of finished tests")
		} else {
			kept = append(kept, entry)
		}
	}
	return kept
}

func isRunnersOwn(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "=== ") || strings.HasPrefix(line, "--- ")
}

// finishedTests lists the Go tests that have a verdict, which repeats their name.
func finishedTests(entries []document.Unit) map[string]bool {
	finished := map[string]bool{}
	for _, entry := range entries {
		if verdict, ok := strings.CutPrefix(strings.TrimSpace(entry.Text), "--- "); ok {
			if fields := strings.Fields(verdict); len(fields) > 1 {
				finished[fields[1]] = true
			}
		}
	}
	return finished
}
