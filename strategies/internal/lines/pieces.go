package lines

import (
	"strings"
	"unicode/utf8"
)

// LongText is the size in bytes over which a line or paragraph is cut into pieces.
const LongText = 2 * unitBytes

// Pieces cuts a long text where a line, a record or a sentence ends, or failing
// that a word. The pieces add up to the text.
func Pieces(text string) []string {
	var pieces []string
	for len(text) > LongText {
		end := pieceEnd(text)
		pieces, text = append(pieces, text[:end]), text[end:]
	}
	return append(pieces, text)
}

// pieceEnd leaves something on either side: neither piece is a scrap.
func pieceEnd(text string) int {
	from, to := unitBytes*2/3, LongText-unitBytes/3
	for _, stop := range []string{"\n", `\n`, "},", ". ", "。", ",", " "} {
		if at := strings.Index(text[from:to], stop); at >= 0 {
			return from + at + len(stop)
		}
	}
	return CharacterStart(text, to)
}

// CharacterStart returns where the character that holds a byte starts, which is a safe place to cut.
func CharacterStart(text string, at int) int {
	for back := 1; back < utf8.UTFMax && at > 0 && !utf8.RuneStart(text[at]); back++ {
		at--
	}
	return at
}
