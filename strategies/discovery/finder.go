package discovery

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tare/tare/internal/search"
	"github.com/tare/tare/strategies"
)

const (
	// Budget is the most tokens that a search or a list of groups returns.
	Budget = 1200
	// DefaultLimit and MaxLimit are how many tools a search returns.
	DefaultLimit, MaxLimit = 5, 25
)

// A Finder answers a model's questions about tools. It is safe for concurrent use.
type Finder struct {
	entries []Entry
	byName  map[string]*Entry
	byGroup map[string][]*Entry
	counter strategies.Counter
	index   func() *Index // built for the first search
	cards   sync.Map      // a card for each cardKey so far
}

type cardKey struct {
	entry  *Entry
	detail int
}

// A card is a signature with its cost.
type card struct {
	text   string
	tokens int
}

// NewFinder returns a Finder of entries, which it keeps.
func NewFinder(entries []Entry, counter strategies.Counter) *Finder {
	f := &Finder{
		entries: entries, byName: map[string]*Entry{}, byGroup: map[string][]*Entry{}, counter: counter,
		index: sync.OnceValue(func() *Index { return NewIndex(entries) }),
	}
	for i := range entries {
		entry := &entries[i]
		f.byName[entry.Name], f.byGroup[entry.Group] = entry, append(f.byGroup[entry.Group], entry)
	}
	return f
}

// Lookup returns the entry of that name, or nil.
func (f *Finder) Lookup(name string) *Entry { return f.byName[name] }

// Find returns the signatures of the tools that fit a query, best first, and
// those tools. Within a group, the tools that do not fit come last. The error
// is for the model to read.
func (f *Finder) Find(query, group string, limit int) (string, []*Entry, error) {
	if _, known := f.byGroup[group]; !known && group != "" {
		near := nearest(group, slices.Sorted(maps.Keys(f.byGroup)))
		return "", nil, fmt.Errorf("no group is named %q; the nearest are: %s", clip(group, longestName), strings.Join(near, ", "))
	}
	if limit = min(limit, MaxLimit); limit <= 0 {
		limit = DefaultLimit
	}
	found := f.index().Search(query, group, limit)
	if group != "" {
		for _, entry := range f.byGroup[group] {
			if len(found) < limit && !slices.Contains(found, entry) {
				found = append(found, entry)
			}
		}
	}
	if len(found) == 0 {
		return "No tool matches. Try other words, or " + GroupsTool + ".", nil, nil
	}
	text, shown := f.fit(found, found[0].isCalled(strings.TrimSpace(query)))
	return text, found[:shown], nil
}

const cutNote = "… marks a cut: search for a tool's name to see more of it."

// fit shortens the dearest signature until all are within the budget, sparing
// the best matches most. It returns how many it could show.
func (f *Finder) fit(found []*Entry, named bool) (string, int) {
	levels := slices.Repeat([]int{2}, len(found))
	if levels[0] = 1; named {
		levels[0] = 0
	}
	room := Budget - f.counter.Count(cutNote)
	for len(levels) > 0 {
		total, dearest, highest := 0, -1, 0
		for i, level := range levels {
			tokens := f.card(found[i], level).tokens
			total += tokens
			if price := tokens * (4 + i); price > highest && level < len(details)-1 && (i > 0 || !named || tokens > room/2) {
				dearest, highest = i, price
			}
		}
		if total <= room {
			break
		} else if dearest >= 0 {
			levels[dearest]++
		} else {
			levels = levels[:len(levels)-1]
		}
	}
	var text strings.Builder
	for i, level := range levels {
		text.WriteString(f.card(found[i], level).text)
	}
	if strings.Contains(text.String(), "…") && !named {
		text.WriteString(cutNote)
	}
	return strings.TrimSuffix(text.String(), "\n"), len(levels)
}

func (f *Finder) card(entry *Entry, level int) card {
	kept, known := f.cards.Load(cardKey{entry, level})
	if !known {
		text := entry.signature(details[level]) + "\n"
		kept = card{text, f.counter.Count(text) + 1} // one more, as tokens may part differently at a join
		f.cards.Store(cardKey{entry, level}, kept)
	}
	return kept.(card)
}

// Groups lists the groups, each with its size and what its tools deal with.
func (f *Finder) Groups() string {
	names := slices.Sorted(maps.Keys(f.byGroup))
	if len(names) == 0 {
		return "There are no tools."
	}
	topics := make([][]string, len(names))
	for i, name := range names {
		topics[i] = topicsOf(f.byGroup[name])
	}
	for words, shown := 8, len(names); ; {
		lines := make([]string, shown)
		for i, name := range names[:shown] {
			lines[i] = strings.TrimSpace(fmt.Sprintf("%s (%d) %s", name, len(f.byGroup[name]), strings.Join(topics[i][:min(words, len(topics[i]))], " ")))
		}
		if shown < len(names) {
			lines = append(lines, fmt.Sprintf("… and %d more groups, which %s searches too", len(names)-shown, FindTool))
		}
		if text := strings.Join(lines, "\n"); f.counter.Count(text) <= Budget || shown == 0 {
			return text
		} else if words > 0 {
			words /= 2
		} else {
			shown = shown * 3 / 4
		}
	}
}

// topicsOf returns the words of tools' names, the commonest first and the
// thesaurus's, which any tool might use, last.
func topicsOf(entries []*Entry) []string {
	var words []string
	counts, own := map[string]int{}, search.Terms(entries[0].Group)
	for _, entry := range entries {
		for _, word := range search.Words(entry.ownName()) {
			terms := search.Terms(word)
			if len(terms) == 0 || slices.Contains(own, terms[0]) {
				continue
			}
			if _, seen := counts[word]; !seen {
				words, counts[word] = append(words, word), 0
			}
			if meanings()[terms[0]] == "" {
				counts[word]++
			}
		}
	}
	slices.SortStableFunc(words, func(a, b string) int { return cmp.Compare(counts[b], counts[a]) })
	return words
}
