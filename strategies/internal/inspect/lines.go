// Package inspect answers exact questions about an original: a range of lines,
// a regular expression, or a jq program. Errors are written for the model.
package inspect

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Lines returns ranges of a text's lines, each under a marker. Ranges are
// written "12", "10-40" or "100-", with commas between them.
func Lines(text, ranges string) (string, error) {
	const mostRanges = 50
	starts := lineStarts(text)
	total := len(starts) - 1
	parts := strings.Split(ranges, ",")
	if pair, ok := strings.CutPrefix(ranges, "["); ok { // [10,40]
		parts = []string{strings.Replace(strings.TrimSuffix(pair, "]"), ",", "-", 1)}
	}
	if len(parts) > mostRanges {
		return "", fmt.Errorf("lines takes at most %d ranges", mostRanges)
	}
	var out []string
	shown := 0
	for _, part := range parts {
		from, to, ok := parseRange(part)
		if !ok {
			return "", fmt.Errorf(`lines is %q, and must be a range such as "10-40"`, ranges)
		}
		if from > total {
			return "", fmt.Errorf("there is no line %d: the last is %d", from, total)
		}
		to = min(to, total)
		if shown += to - from + 1; shown > 2*total {
			return "", fmt.Errorf("the ranges %q overlap", ranges)
		}
		out = append(out, fmt.Sprintf("[lines %d-%d of %d]\n%s", from, to, total, strings.TrimSuffix(text[starts[from-1]:starts[to]], "\n")))
	}
	return strings.Join(out, "\n"), nil
}

func parseRange(text string) (from, to int, ok bool) {
	first, last, ranged := strings.Cut(strings.NewReplacer(" ", "", "..", "-", ":", "-").Replace(text), "-")
	from, err := strconv.Atoi(first)
	switch {
	case err != nil || from < 1:
		return 0, 0, false
	case !ranged:
		return from, from, true
	case last == "":
		return from, math.MaxInt, true
	}
	to, err = strconv.Atoi(last)
	return from, to, err == nil && to >= from
}

// lineStarts returns where each line starts, and then the end of the text.
func lineStarts(text string) []int {
	starts := []int{0}
	for line := range strings.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	return starts
}
