package tidy

import "strings"

// StripANSI removes a terminal's colour, cursor and title codes. An escape
// that starts none of them is kept, with what follows it.
func StripANSI(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	var b strings.Builder
	b.Grow(len(text))
	for {
		before, after, found := strings.Cut(text, "\x1b")
		if b.WriteString(before); !found {
			return b.String()
		}
		size := sequenceLength(after)
		if size == 0 {
			b.WriteByte('\x1b')
		}
		text = after[size:]
	}
}

// sequenceLength measures what follows an escape, by ECMA-48.
func sequenceLength(text string) int {
	switch {
	case strings.HasPrefix(text, "["):
		rest := strings.TrimLeft(text[1:], "0123456789:;<=>?")
		if rest != "" && '@' <= rest[0] && rest[0] <= '~' {
			return len(text) - len(rest) + 1
		}
	case strings.HasPrefix(text, "]"):
		end := strings.IndexAny(text, "\a\x1b\n")
		if end > 0 && text[end] == '\a' {
			return end + 1
		} else if end > 0 && strings.HasPrefix(text[end:], "\x1b\\") {
			return end + 2
		}
	case strings.HasPrefix(text, "(B"):
		return 2
	case text != "" && strings.IndexByte("78=>", text[0]) >= 0:
		return 1
	}
	return 0
}
