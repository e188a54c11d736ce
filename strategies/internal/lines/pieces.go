package lines

import (
	"strings"
	"unicode/utf8"

	"github.com/tare/tare/strategies/internal/tune"
)

// Pieces cuts a very long line where a sentence, a field or a word ends. The
// pieces add up to the line.
func Pieces(line string) []string {
	var pieces []string
	for len(line) > 3*unitBytes || len(pieces) > 0 && len(line) > unitBytes*3/2 {
		end := unitBytes
		for back := 1; back < utf8.UTFMax && !utf8.RuneStart(line[end]); back++ {
			end--
		}
		for _, stop := range []string{"\n", `\n`, "},", ". ", "。", ",", " "} {
			if at := strings.LastIndex(line[:end], stop); at > unitBytes/3 {
				end = at + len(stop)
				break
			}
		}
		pieces, line = append(pieces, line[:end]), line[end:]
	}
	return append(pieces, line)
}

// Passages is like [Pieces], and cuts a paragraph after every sentence or two.
func Passages(text string, prose bool) []string {
	shortest := int(tune.T("sent", 200))
	var passages []string
	prose = prose && !strings.HasPrefix(text, "```")
	for prose && len(text) > shortest*3/2 {
		end := sentenceEnd(text, shortest)
		if len(text)-end < shortest/2 {
			break
		}
		passages, text = append(passages, Pieces(text[:end])...), text[end:]
	}
	return append(passages, Pieces(text)...)
}

// sentenceEnd returns where the first sentence to end after an offset does so.
func sentenceEnd(text string, from int) int {
	for at := from; at+3 < len(text); at++ {
		if text[at] == '.' && text[at+1] == ' ' && 'A' <= text[at+2] && text[at+2] <= 'Z' && text[at-2] != '.' {
			return at + len(". ")
		}
		if strings.HasPrefix(text[at:], "。") {
			return at + len("。")
		}
	}
	return len(text)
}
