package discovery

import (
	"cmp"
	"slices"
	"strings"
)

const (
	// suggestions is how many names are offered for a wrong one.
	suggestions = 3
	// longestName is the longest that MCP lets a tool's name be.
	longestName = 128
)

// Nearest returns the tools that a wrong name may have meant: by spelling, and
// then by its words.
func (f *Finder) Nearest(name string) []string {
	names := make([]string, len(f.entries))
	for i, entry := range f.entries {
		names[i] = entry.Name
	}
	near := nearest(name, names)
	for _, entry := range f.index().Search(name, "", suggestions-1) {
		if !slices.Contains(near, entry.Name) {
			near = append(near, entry.Name)
		}
	}
	return near
}

// nearest returns the names spelt most like name, with or without their server.
func nearest(name string, names []string) []string {
	name = strings.ToLower(name[:min(len(name), longestName)])
	distances := make(map[string]int, len(names))
	for _, other := range names {
		whole := strings.ToLower(other)
		distances[other] = editDistance(name, whole)
		if _, own, found := strings.Cut(whole, Separator); found {
			distances[other] = min(distances[other], editDistance(name, own))
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(distances[a], distances[b]) })
	return names[:min(len(names), suggestions)]
}

// editDistance is Levenshtein's, in bytes.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
