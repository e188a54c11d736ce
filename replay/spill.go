package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tare/tare/internal/search"
	"github.com/tare/tare/recorder"
	"github.com/tare/tare/strategies"
)

// A model of what an agent does with a result that its host moved to a file.
// It leans to the host's side: its search ranks passages, as grep does not,
// and its reads carry no line numbers.
const (
	spillPath      = "/home/user/.claude/projects/project/session/tool-results/mcp-result.txt"
	spillNotice    = "The result (%d characters) exceeds the maximum allowed tokens and was saved to %s. Search that file, or read it in parts with offset and limit."
	passageBytes   = 500
	passagesAPage  = 8
	spillReadBytes = 50_000
)

// deliver yields a step as the host hands it over: as it is, or as a reference
// to a file followed by searches and reads. It reports whether to go on.
func (s *subject) deliver(reply step, tool strategies.Tool, n need, yield func(step) bool) bool {
	if !s.spills(tool, reply.shown) {
		return yield(reply)
	}
	file := s.files.of(reply.shown)
	reply.shown = fmt.Sprintf(spillNotice, utf8.RuneCountInString(reply.shown), spillPath)
	if !yield(reply) {
		return false
	}
	if n.searchable() {
		sent := fmt.Sprintf(`{"pattern":%q,"path":%q}`, n.Question, spillPath)
		for found := range slices.Chunk(file.search(n.Question, searchPages*passagesAPage), passagesAPage) {
			if !yield(step{rungFile, sent, strings.Join(found, "")}) {
				return false
			}
		}
	}
	for i, part := range file.parts {
		if !yield(step{rungFile, fmt.Sprintf(`{"file_path":%q,"offset":%d}`, spillPath, i), part}) {
			return false
		}
	}
	return true
}

// spills reports whether the host would move a text to a file. A built-in
// tool's result was recorded as the host showed it.
func (s *subject) spills(tool strategies.Tool, text string) bool {
	return s.call.Server != recorder.Builtin && s.host.Spills(tool, text, s.tokens.of(text))
}

// A spillFile is a text cut for reading and for searching.
type spillFile struct {
	parts    []string
	passages []string
	terms    func() [][]string // by passage
}

func newSpillFile(text string) *spillFile {
	f := &spillFile{parts: cut(text, spillReadBytes), passages: cut(text, passageBytes)}
	f.terms = sync.OnceValue(func() (terms [][]string) {
		for _, passage := range f.passages {
			terms = append(terms, search.Terms(passage))
		}
		return terms
	})
	return f
}

// search returns the passages that match a question best.
func (f *spillFile) search(question string, most int) (found []string) {
	scores := make([]float64, len(f.passages))
	for _, term := range slices.Compact(slices.Sorted(slices.Values(search.Terms(question)))) {
		often := map[int]float64{}
		for i, terms := range f.terms() {
			for _, t := range terms {
				if t == term {
					often[i]++
				}
			}
		}
		for i := range often {
			scores[i] += search.Rarity(len(often), len(scores)) * search.Saturation(often[i], 1)
		}
	}
	var hits []int
	for i, score := range scores {
		if score > 0 {
			hits = append(hits, i)
		}
	}
	slices.SortStableFunc(hits, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	for _, i := range hits[:min(most, len(hits))] {
		found = append(found, f.passages[i])
	}
	return found
}

// cut splits text into pieces of at most size bytes, after a line where one
// ends in the second half of a piece.
func cut(text string, size int) (pieces []string) {
	for len(text) > size {
		end := strings.LastIndexByte(text[:size], '\n') + 1
		if end < size/2 {
			for end = size; end > size-utf8.UTFMax && !utf8.RuneStart(text[end]); end-- {
			}
		}
		pieces, text = append(pieces, text[:end]), text[end:]
	}
	return append(pieces, text)
}
