package discovery

import (
	"strings"
	"unicode/utf8"
)

// cutSentence cuts a description after its first sentence or paragraph.
func cutSentence(text string) (first, rest string) {
	first = strings.TrimSpace(text)
	whole := first
	for _, end := range [...]string{". ", ".\n", "\n\n", "。"} {
		if at := strings.Index(first, end); at >= 0 {
			first = first[:at+len(end)]
		}
	}
	return strings.TrimSpace(first), whole[len(first):]
}

// clip returns text on one line of about size bytes at most, with an ellipsis
// where it was cut.
func clip(text string, size int) string {
	if text = strings.Join(strings.Fields(text), " "); len(text) <= size {
		return text
	}
	if space := strings.LastIndexByte(text[:size], ' '); space > size*3/4 {
		size = space
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size] + "…"
}
