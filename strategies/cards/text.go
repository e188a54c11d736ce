package cards

import (
	"slices"
	"strings"
	"unicode"
)

// sentenceLength is the most bytes that a card quotes of a sentence or a line.
const sentenceLength = 240

// clip cuts text to about length bytes, between words if it can, and marks the cut.
func clip(text string, length int) string {
	if len(text) <= length {
		return text
	}
	if space := strings.LastIndexAny(text[:length+1], " \n"); space > length/2 {
		length = space
	}
	return strings.ToValidUTF8(text[:length], "") + " …"
}

// oneLine keeps what a tool or the agent wrote from passing for another card.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// sentences splits prose, and skips its fenced code.
func sentences(text string) (all []string) {
	inCode := false
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			inCode = !inCode
		} else if !inCode {
			for sentence := range strings.SplitSeq(sentenceEnds.Replace(line), "\n") {
				if sentence = oneLine(sentence); sentence != "" {
					all = append(all, sentence)
				}
			}
		}
	}
	return all
}

var sentenceEnds = strings.NewReplacer("e.g. ", "e.g. ", "i.e. ", "i.e. ", ". ", ".\n", "! ", "!\n", "? ", "?\n", "。", "。\n")

func sentencesWith(text string, cues []string) []string {
	return slices.DeleteFunc(sentences(text), func(sentence string) bool { return !mentions(sentence, cues) })
}

// mentions reports whether a cue stands in text. A cue that starts with a space starts a word.
func mentions(text string, cues []string) bool {
	text = " " + strings.ReplaceAll(strings.ToLower(text), "’", "'")
	return slices.ContainsFunc(cues, func(cue string) bool { return strings.Contains(text, cue) })
}
