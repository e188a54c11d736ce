package strategies

import (
	"fmt"
	"strings"

	"github.com/tare/tare/strategies/internal/excerpt"
	"github.com/tare/tare/strategies/internal/lines"
)

// A page stays under the strictest host's limits, 25,000 of its own tokens
// (up to 1.6 for each of ours) and 50,000 characters.
const (
	pageTokens = 15_000
	pageBytes  = 48_000
)

// A pager remembers where the pages of something end, as far as it has read.
type pager []int

// bounds returns where a page starts and ends among size things, given a way
// to find the end of a page from its start.
func (p *pager) bounds(number, size int, end func(from int) int) (from, to int, err error) {
	if len(*p) == 0 {
		*p = pager{0, end(0)}
	}
	for last := len(*p) - 1; last < number; last++ {
		if (*p)[last] == size {
			return 0, 0, noSuchPage(number, last)
		}
		*p = append(*p, end((*p)[last]))
	}
	return (*p)[number-1], (*p)[number], nil
}

// page returns one page of a text, exactly, with the page line as a block of its own.
func (s *saver) page(text string, pages *pager, number int) (Result, error) {
	from, to, err := pages.bounds(number, len(text), func(from int) int { return from + s.pageEnd(text[from:]) })
	switch {
	case err != nil:
		return Result{}, err
	case to < len(text):
		return TextResult(text[from:to], nextPage(number)), nil
	default:
		return TextResult(text[from:]), nil
	}
}

// renderedPage returns one page of the whole rendering, under the headings that it starts in.
func (s *saver) renderedPage(r *rendering, pages *pager, number int) (Result, error) {
	from, to, err := pages.bounds(number, len(r.doc.Units), func(from int) int {
		return excerpt.New(r.doc, s.count).Stretch(from, pageTokens, pageBytes)
	})
	if err != nil {
		return Result{}, err
	}
	selection := excerpt.New(r.doc, s.count)
	selection.Keep(from, to)
	switch text := selection.Print(0, to); {
	case to < len(r.doc.Units):
		return TextResult(text, nextPage(number)), nil
	case len(r.doc.Omitted) > 0:
		return TextResult(text, fmt.Sprintf("[Left out: %s. Exact original: raw=true]", strings.Join(r.doc.Omitted, ", "))), nil
	default:
		return TextResult(text), nil
	}
}

// pageEnd returns where the first page of a text ends: after a line if one
// ends near the limit, and never inside a character.
func (s *saver) pageEnd(text string) int {
	for end := min(len(text), pageBytes); ; {
		if end < len(text) {
			if line := strings.LastIndexByte(text[:end], '\n'); line > end*3/4 {
				end = line + 1
			}
			end = lines.CharacterStart(text, end)
		}
		tokens := s.count(text[:end])
		if tokens <= pageTokens {
			return end
		}
		end = end * (pageTokens - pageTokens/50) / tokens
	}
}

func nextPage(number int) string {
	return fmt.Sprintf("[More follows: same arguments and page=%d]", number+1)
}

func noSuchPage(number, last int) error {
	return fmt.Errorf("there is no page %d: the last is %d", number, last)
}
