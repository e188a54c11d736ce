package tokens

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A class is the set of the pattern's character classes that hold a character.
type class uint8

const (
	upper   class = 1 << iota // [\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]
	lower                     // [\p{Ll}\p{Lm}\p{Lo}\p{M}]
	digit                     // \p{N}
	symbol                    // [^\s\p{L}\p{N}]
	blank                     // \s but for line breaks
	newline                   // [\r\n]

	letter = upper | lower
)

var asciiClasses = func() (classes [utf8.RuneSelf]class) {
	for r := range classes {
		classes[r] = classOf(rune(r))
	}
	return classes
}()

func classOf(r rune) class {
	switch {
	case unicode.IsLower(r):
		return lower
	case unicode.IsUpper(r), unicode.IsTitle(r):
		return upper
	case unicode.IsLetter(r):
		return letter
	case unicode.IsMark(r):
		return letter | symbol
	case unicode.IsNumber(r):
		return digit
	case r == '\r', r == '\n':
		return newline
	case unicode.IsSpace(r):
		return blank
	}
	return symbol
}

// at returns the class of the character at i, none past the end, and where the next starts.
func at(s string, i int) (class, int) {
	if i >= len(s) {
		return 0, i
	}
	if s[i] < utf8.RuneSelf {
		return asciiClasses[s[i]], i + 1
	}
	r, size := utf8.DecodeRuneInString(s[i:])
	return classOf(r), i + size
}

// skip returns the end of the run of characters from i that are in any of the classes.
func skip(s string, i int, classes class) int {
	for {
		for i < len(s) && s[i] < utf8.RuneSelf {
			if asciiClasses[s[i]]&classes == 0 {
				return i
			}
			i++
		}
		c, next := at(s, i)
		if c&classes == 0 {
			return i
		}
		i = next
	}
}

// pieceLen returns the length of the first match in s of the o200k_base pattern:
//
//	(symbol|blank)? upper* lower+ contraction?
//	(symbol|blank)? upper+ lower* contraction?
//	digit{1,3}
//	" "? symbol+ [\r\n/]*
//	\s* newline+
//	\s+ (?!\S)
//	\s+
func pieceLen(s string) int {
	first, i := at(s, 0)
	if first&letter != 0 {
		return wordEnd(s, 0)
	}
	second, j := at(s, i)
	switch {
	case first == digit:
		if second != digit {
			return i
		}
		if third, k := at(s, j); third == digit {
			return k
		}
		return j
	case first != newline && second&letter != 0:
		return wordEnd(s, i)
	case first == symbol, s[0] == ' ' && second == symbol:
		i = skip(s, i, symbol)
		for i < len(s) && (s[i] == '\n' || s[i] == '\r' || s[i] == '/') {
			i++
		}
		return i
	}
	return spaceLen(s)
}

func wordEnd(s string, i int) int {
	// A letter without case is both upper and lower, so it can end a word that
	// only capitals follow.
	caseless := 0
	c, next := at(s, i)
	for ; c&upper != 0; c, next = at(s, i) {
		i = next
		if c&lower != 0 {
			caseless = i
		}
	}
	if c == lower {
		i = skip(s, next, lower)
	} else if caseless > 0 {
		i = caseless
	}
	if i < len(s) && s[i] == '\'' {
		i += contractionLen(s[i:])
	}
	return i
}

func contractionLen(s string) int {
	// The long s folds to s, and is a byte longer.
	for _, c := range [...]string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d", "'ſ"} {
		if len(s) >= len(c) && strings.EqualFold(s[:len(c)], c) {
			return len(c)
		}
	}
	return 0
}

func spaceLen(s string) int {
	end := skip(s, 0, blank|newline)
	for i := end; i > 0; i-- {
		if s[i-1] == '\n' || s[i-1] == '\r' {
			return i
		}
	}
	// The last blank goes with whatever follows it.
	if _, size := utf8.DecodeLastRuneInString(s[:end]); end < len(s) && size < end {
		return end - size
	}
	return end
}
