// Package values finds what a model cannot make up and so must have read:
// ids, paths, URLs, numbers and names from code. [In] picks them out of a
// text, and a [Finder] looks for many of them at once in other texts.
package values

import (
	"iter"
	"strings"
)

// A Kind is the shape of a value.
type Kind uint8

// The kinds. A token of no kind is an ordinary word.
const (
	URL    Kind = iota + 1
	Path        // or a file's name
	ID          // letters with digits: a hash, a ref, a version
	Name        // snake_case, camelCase or dotted
	Number      // of three digits or more, and not round; a date or a time
)

// maxLength keeps encoded data from passing for a value.
const maxLength = 300

// In yields the values of a text in order, repeats included.
func In(text string) iter.Seq2[string, Kind] {
	return func(yield func(string, Kind) bool) {
		for at := 0; at < len(text); at++ {
			if !isWord(text[at]) && !strings.Contains("/.~", text[at:at+1]) || isEscape(text, at) {
				continue
			}
			end := tokenEnd(text, at)
			token := strings.TrimRight(text[at:end], ".:-/?&=#")
			if kind := KindOf(token); kind != 0 && !yield(token, kind) {
				return
			}
			at = max(at, end-1)
		}
	}
}

// Between yields what a line holds between each pair of quotation marks.
func Between(line, opening, closing string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest, ok := line, true; ok; {
			var quoted string
			_, rest, _ = strings.Cut(rest, opening)
			quoted, rest, ok = strings.Cut(rest, closing)
			ok = ok && yield(quoted)
		}
	}
}

func tokenEnd(text string, start int) int {
	isURL := false
	for end := start; end < len(text); end++ {
		switch c := text[end]; {
		case isWord(c), c == '/', c == '.', c == '-', c == '@', c == '~':
		case c == ':' && strings.HasPrefix(text[end:], "://"):
			isURL = true
		case isURL && strings.IndexByte(":?=&%#+", c) >= 0:
		case c == ':' && joinsDigits(text, end, 2), c == ',' && joinsDigits(text, end, 3):
		default:
			return end
		}
	}
	return len(text)
}

// joinsDigits reports whether a digit stands before a place and just so many
// after it, as in 15:04 and 1,024.
func joinsDigits(text string, at, after int) bool {
	end := at + 1
	for end < len(text) && isDigit(text[end]) {
		end++
	}
	return isDigit(text[at-1]) && end-at-1 == after
}

// KindOf returns the kind of a token, or 0.
func KindOf(token string) Kind {
	if len(token) < 3 || len(token) > maxLength {
		return 0
	}
	var digits, letters, humps, slashes int
	for i := range len(token) {
		switch c := token[i]; {
		case isDigit(c):
			digits++
		case c == '/':
			slashes++
		case c != '_' && isWord(c):
			if letters++; 'A' <= c && c <= 'Z' && i > 0 && isLower(token[i-1]) {
				humps++
			}
		}
	}
	switch {
	case digits+letters < 2:
		return 0
	case slashes > 0 && strings.Contains(token, "://"):
		return URL
	case letters == 0 && strings.Contains(token, "_"):
		return ID
	case letters == 0:
		if digits >= 3 && len(strings.Trim(token, "0.,")) > 1 && !isYear(token) {
			return Number
		}
	case hasExtension(token), slashes > 0 && (slashes > 1 || strings.ContainsAny(token, "._-@")):
		return Path
	case digits > 1, digits == 1 && len(token) > 5 && !strings.Contains(token, "-"):
		return ID
	case humps > 0, len(token) > 4 && strings.Contains(strings.Trim(token, "_"), "_"), len(token) > 5 && strings.Contains(token, "."):
		return Name
	}
	return 0
}

func isYear(token string) bool { return len(token) == 4 && (token[:2] == "19" || token[:2] == "20") }

// hasExtension recognises main.go and .gitignore, but not e.g or 1.5x.
func hasExtension(token string) bool {
	dot := strings.LastIndexByte(token, '.')
	if dot < 0 || dot == 1 && len(token) == 3 || dot+1 == len(token) || !isLower(token[dot+1]) {
		return false
	}
	return dot == 0 || len(token)-dot <= 5 && strings.ToLower(token[dot:]) == token[dot:] && strings.Trim(token[:dot], "0123456789.") != ""
}

func isWord(c byte) bool { return isLower(c|0x20) || isDigit(c) || c == '_' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

// isEscape reports whether a place holds the letter of \n, \r or \t, as in JSON.
func isEscape(text string, at int) bool {
	return at > 0 && text[at-1] == '\\' && (text[at] == 'n' || text[at] == 'r' || text[at] == 't')
}
