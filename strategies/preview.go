package strategies

import (
	"cmp"
	"fmt"
	"unicode/utf8"
)

const (
	previewThreshold  = 500 // tokens
	previewCharacters = 100 // at each end
)

// preview shows both ends of a large result. Its expansion is the original.
func preview(d *draft) {
	text := d.result.Text()
	threshold := cmp.Or(d.rule.Threshold, previewThreshold)
	hidden := utf8.RuneCountInString(text) - 2*previewCharacters
	if hidden <= 0 || len(text) <= threshold || d.tokens() <= threshold {
		return
	}
	head := firstCharacters(text, previewCharacters)
	tail := text[len(firstCharacters(text, previewCharacters+hidden)):]
	d.offer("preview", d.result.withText(head+"\n…\n"+tail), fmt.Sprintf("%d characters at the …", hidden))
}
