package values

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Finder finds where each of many values first stands, in time linear in
// the text: it looks up every word, and compares only the values whose rarest
// word that is.
type Finder struct {
	byWord map[string][]sought
	// sketch rules out most words more cheaply than the map can.
	sketch [1 << 13]bool
}

type sought struct {
	value  string
	offset int // of its rarest word
}

// NewFinder returns a Finder of distinct values.
func NewFinder(values []string) *Finder {
	uses := map[string]int{}
	for _, value := range values {
		for _, word := range words(value) {
			uses[word]++
		}
	}
	f := &Finder{byWord: map[string][]sought{}}
	for _, value := range values {
		rarest, offset := "", 0
		for at, word := range words(value) {
			if rarest == "" || uses[word] < uses[rarest] || uses[word] == uses[rarest] && len(word) > len(rarest) {
				rarest, offset = word, at
			}
		}
		if rarest != "" {
			f.byWord[rarest] = append(f.byWord[rarest], sought{value, offset})
			f.sketch[sketchOf(rarest)] = true
		}
	}
	return f
}

func sketchOf(word string) uint16 {
	sample := uint32(len(word))<<24 | uint32(word[0])<<16 | uint32(word[len(word)/2])<<8 | uint32(word[len(word)-1])
	return uint16(sample * 0x9E3779B1 >> 19)
}

// shortHash is the length to which git cuts a commit's hash.
const shortHash = 7

// Take returns the values that stand whole in text, and stops looking for them.
func (f *Finder) Take(text string) (found []string) {
	try := func(at int, word string) {
		if !f.sketch[sketchOf(word)] || len(f.byWord[word]) == 0 {
			return
		}
		f.byWord[word] = slices.DeleteFunc(f.byWord[word], func(s sought) bool {
			start := at - s.offset
			if start < 0 || !strings.HasPrefix(text[start:], s.value) || len(s.value) > len(word) && runsOn(text, start, start+len(s.value)) ||
				isPartOfNumber(text, start, start+len(s.value)) {
				return false
			}
			found = append(found, s.value)
			return true
		})
	}
	for at, word := range words(text) {
		if try(at, word); len(word) == 40 {
			try(at, word[:shortHash])
			try(at, word[:shortHash+1])
		}
	}
	return found
}

// runsOn reports whether a word of the text crosses either end of a stretch.
func runsOn(text string, start, end int) bool {
	return start > 0 && isWord(text[start]) && isWord(text[start-1]) && !isEscape(text, start-1) ||
		end < len(text) && isWord(text[end-1]) && isWord(text[end])
}

// isPartOfNumber reports whether a stretch is the 125 of 0.125 or of 125.5.
func isPartOfNumber(text string, start, end int) bool {
	return start > 1 && isDigit(text[start]) && text[start-1] == '.' && isDigit(text[start-2]) ||
		end+1 < len(text) && isDigit(text[end-1]) && text[end] == '.' && isDigit(text[end+1]) && text[end+1] != '0'
}

// words yields runs of ASCII letters and digits, and each other character
// beyond ASCII alone, since many scripts put no space between words.
func words(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 0; at < len(text); {
			end := at + 1
			switch {
			case text[at] >= utf8.RuneSelf:
				_, size := utf8.DecodeRuneInString(text[at:])
				end = at + size
			case !isWord(text[at]) || isEscape(text, at):
				at++
				continue
			default:
				for end < len(text) && isWord(text[end]) {
					end++
				}
			}
			if !yield(at, text[at:end]) {
				return
			}
			at = end
		}
	}
}
