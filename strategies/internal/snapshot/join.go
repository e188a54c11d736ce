package snapshot

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A snapshot cuts a sentence at each change of style. Playwright drops the
// spaces at the cuts, and DevTools drops the paragraphs, so both are inferred.

const (
	openers = "([{“‘$#@（「『【"
	closers = ".,;:!?)]}%”’、。，；：！？）」』】"
)

// touches reports whether next follows previous with no space between them.
// Two words or two numbers never do.
func touches(previous, next string) bool {
	last, size := utf8.DecodeLastRuneInString(previous)
	beforeLast, _ := utf8.DecodeLastRuneInString(previous[:len(previous)-size])
	first, size := utf8.DecodeRuneInString(next)
	second, _ := utf8.DecodeRuneInString(next[size:])
	switch {
	case strings.ContainsRune(openers, last) && !isWordy(beforeLast), last == '(', last == '[':
		return true
	case strings.ContainsRune(closers, first) && first > utf8.RuneSelf:
		return true
	case strings.ContainsRune(closers, first), first == '"' && len(next) > 1:
		return !isWordy(second)
	case last == '"':
		return beforeLast == ' ' || beforeLast == '('
	}
	return false
}

// inSignature reports whether two parts of a term touch, as those of
// module.function(argument) do.
func inSignature(previous, next string) bool {
	first, _ := utf8.DecodeRuneInString(next)
	return strings.HasPrefix(next, "(") && len(next) <= 2 || next == "=" || previous == "=" ||
		strings.HasSuffix(previous, ".") && !strings.Contains(previous, " ") && (unicode.IsLetter(first) || first == '_')
}

// continues reports whether next is on the line of previous, where texts keep
// their spaces.
func continues(previous, next string) bool {
	last, _ := utf8.DecodeLastRuneInString(previous)
	first, _ := utf8.DecodeRuneInString(next)
	return unicode.IsSpace(last) || unicode.IsSpace(first) || strings.ContainsRune(",=/-、，", last) || strings.ContainsRune("(=/（", first) ||
		unicode.Is(unicode.Hiragana, last) || unicode.Is(unicode.Hiragana, first) ||
		unicode.Is(unicode.Han, last) && strings.ContainsAny(previous, "，。") ||
		unicode.Is(unicode.Han, first) && strings.ContainsAny(next, "，。") && !strings.HasSuffix(previous, "。")
}

func isWordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
