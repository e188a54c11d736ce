// Package tokens counts text in o200k_base tokens, as OpenAI's tiktoken does.
//
//  1. Split the text into pieces, by hand, where the encoding's pattern would.
//  2. A piece that is in the vocabulary is one token.
//  3. Any other is merged pair by pair, and its count is remembered.
//
// The vocabulary comes from tiktoken-go. Its own Count is not used: it is
// several times slower, miscounts DEL and blank lines that hold spaces, and
// takes quadratic time on the latter.
package tokens

import (
	"strings"
	"unicode/utf8"
)

// Counter counts tokens. The zero value is ready and safe for concurrent use,
// and the vocabulary is loaded on first use.
type Counter struct{}

// Count returns the number of tokens in text. Special tokens count as plain
// text, and each byte that is not UTF-8 as U+FFFD.
func (Counter) Count(text string) int {
	if !utf8.ValidString(text) {
		text = strings.Map(func(r rune) rune { return r }, text)
	}
	var (
		words = o200k()
		m     *merger
		n     int
	)
	for text != "" {
		piece := text[:pieceLen(text)]
		text = text[len(piece):]
		if len(piece) == 1 || words.rank(piece) != noRank {
			n++
			continue
		}
		if m == nil {
			m = mergers.Get().(*merger)
		}
		n += m.count(piece)
	}
	if m != nil {
		mergers.Put(m)
	}
	return n
}
