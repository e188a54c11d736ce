// Package search matches text to a question by its words, in any script and
// however names, numbers and dates are spelt.
//
// [Terms] suits an index that is built once and asked often. A [Query] suits a
// text that is searched once: it scans, and builds nothing.
package search

import (
	"unicode"
	"unicode/utf8"
)

// A class is the part that a character plays in a word.
type class uint8

const (
	gap class = iota
	lower
	upper
	digit
	ideograph // of a script written without spaces
)

func classify(text string, at int) (class, int) {
	switch c := text[at]; {
	case 'a' <= c && c <= 'z':
		return lower, 1
	case 'A' <= c && c <= 'Z':
		return upper, 1
	case '0' <= c && c <= '9':
		return digit, 1
	case c < utf8.RuneSelf:
		return gap, 1
	}
	switch r, size := utf8.DecodeRuneInString(text[at:]); {
	case 0x4E00 <= r && r <= 0x9FFF, r == 'ー', unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Han, unicode.Hangul, unicode.Thai):
		return ideograph, size
	case unicode.IsUpper(r):
		return upper, size
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return lower, size
	default:
		return gap, size
	}
}

// scan yields where each word of a text starts and ends. A name splits at
// case changes and digits, a number keeps its points and separators, and a
// run of ideographs is one word.
func scan(text string, yield func(kind class, start, end int)) {
	for at := 0; at < len(text); {
		kind, size := classify(text, at)
		start := at
		at += size
		if kind == gap {
			continue
		}
		last := start
		for at < len(text) {
			next, size := classify(text, at)
			if kind == upper && next == lower {
				if last > start && !isPlural(text, at) { // HTTPServer
					at = last
					break
				}
				kind = lower
			}
			if next != kind && (kind != digit || !continuesNumber(text, at)) {
				break
			}
			last, at = at, at+size
		}
		if kind == upper {
			kind = lower
		}
		yield(kind, start, at)
	}
}

// isPlural tells the s of "URLs" from the start of a word.
func isPlural(text string, at int) bool {
	return text[at] == 's' && (at+1 == len(text) || text[at+1] < 'a' || text[at+1] > 'z')
}

func continuesNumber(text string, at int) bool {
	return text[at] == '.' && digitsAt(text, at+1) > 0
}

func digitsAt(text string, at int) int {
	n := 0
	for at+n < len(text) && '0' <= text[at+n] && text[at+n] <= '9' {
		n++
	}
	return n
}

// Words returns a text's words in lower case, names split into their parts.
func Words(text string) []string {
	var words []string
	scan(text, func(_ class, start, end int) {
		words = append(words, string(appendFolded(nil, text[start:end])))
	})
	return words
}

// appendFolded appends a word in lower case, without the accents of Latin-1.
func appendFolded(out []byte, word string) []byte {
	const plain = "aaaaaaaceeeeiiiidnooooo/ouuuuyty" // from à to ÿ
	for _, r := range word {
		switch r = unicode.ToLower(r); {
		case r == 'ß':
			out = append(out, "ss"...)
		case 'à' <= r && r <= 'ÿ':
			out = append(out, plain[r-'à'])
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return out
}
