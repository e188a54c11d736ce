package strategies

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A page stays under the strictest host's limits, 25,000 of its own tokens
// (up to 1.6 for each of ours) and 50,000 characters.
const (
	pageTokens = 15_000
	pageBytes  = 48_000
)

// page returns one page of a text, exactly, with the page line as a block of its own.
func (s *saver) page(text string, number int) (Result, error) {
	for at := 1; ; at++ {
		end := s.pageEnd(text)
		switch {
		case at == number && end == len(text):
			return TextResult(text), nil
		case at == number:
			return TextResult(text[:end], nextPage(number)), nil
		case end == len(text):
			return Result{}, noSuchPage(number, at)
		}
		text = text[end:]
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
			for back := 1; back < utf8.UTFMax && !utf8.RuneStart(text[end]); back++ {
				end--
			}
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
