package strategies

import (
	"fmt"
	"unicode/utf8"
)

const truncateCharacters = 20_000

// truncate cuts a long result and keeps nothing of the rest. It is a baseline
// for replay: the proxy refuses it.
func truncate(d *draft) {
	text := d.result.Text()
	if head := firstCharacters(text, truncateCharacters); len(head) < len(text) {
		cut := utf8.RuneCountInString(text[len(head):])
		d.offer("truncate", d.result.withText(fmt.Sprintf("%s\n[%d more characters were cut]", head, cut)))
	}
}

func firstCharacters(text string, n int) string {
	for i := range text {
		if n--; n < 0 {
			return text[:i]
		}
	}
	return text
}
