package replay

import (
	"html"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A goal is what the reader is after. It is shown one reply after another.
type goal interface {
	// met takes the next reply, and reports whether all so far are enough.
	met(reply string) bool
}

// evidenceGoal is met once each piece of evidence has been shown.
type evidenceGoal struct {
	missing []string // in bare form
	bare    *memo[string]
	seam    int    // how much of a reply may hold the start of evidence that the next one ends
	tail    string // that much of the last reply
}

func newEvidenceGoal(evidence []string, forms *memo[string]) *evidenceGoal {
	const escapeGrowth = 8 // a character may be shown as "&#x1F600;" or amid indentation
	g := &evidenceGoal{bare: forms}
	for _, piece := range evidence {
		g.missing = append(g.missing, forms.of(piece))
		g.seam = max(g.seam, escapeGrowth*len(piece))
	}
	return g
}

func (g *evidenceGoal) met(reply string) bool {
	shown, seam := g.bare.of(reply), bare(g.tail+reply[:min(g.seam, len(reply))])
	g.missing = slices.DeleteFunc(g.missing, func(piece string) bool {
		return strings.Contains(shown, piece) || strings.Contains(seam, piece)
	})
	body := withoutPageLine(reply)
	g.tail += body[max(0, len(body)-g.seam):]
	g.tail = g.tail[max(0, len(g.tail)-g.seam):]
	return len(g.missing) == 0
}

// bare drops what a faithful change of format may add or remove: escapes,
// quotes, emphasis, and all spacing but that between two words.
func bare(text string) string {
	text = unescape(text)
	out := make([]byte, 0, len(text))
	spaced := false
	for _, r := range text {
		switch {
		case r == '\\' || r == '*' || r == '`' || r == '"':
		case unicode.IsSpace(r):
			spaced = true
		default:
			if spaced && isAlphanumeric(r) && len(out) > 0 && isAlphanumeric(rune(out[len(out)-1])) {
				out = append(out, ' ')
			}
			out, spaced = utf8.AppendRune(out, r), false
		}
	}
	return string(out)
}

// unescape resolves HTML entities and \uXXXX, and turns \n, \r and \t, however
// many times they were escaped, into line breaks.
func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return html.UnescapeString(text)
	}
	out := make([]byte, 0, len(text))
	for {
		before, after, found := strings.Cut(text, `\`)
		out = append(out, before...)
		if !found {
			return html.UnescapeString(string(out))
		}
		rest := strings.TrimLeft(after, `\`)
		slashes := after[:len(after)-len(rest)]
		if rest != "" && strings.IndexByte("nrt", rest[0]) >= 0 {
			out, text = append(out, '\n'), rest[1:]
		} else if r, ok := codePoint(rest); ok {
			out, text = utf8.AppendRune(append(out, slashes...), r), rest[len("uXXXX"):]
		} else {
			out, text = append(append(out, slashes...), '\\'), rest
		}
	}
}

// codePoint reads the uXXXX that text starts with.
func codePoint(text string) (rune, bool) {
	if len(text) < len("uXXXX") || text[0] != 'u' {
		return 0, false
	}
	code, err := strconv.ParseUint(text[1:len("uXXXX")], 16, 16)
	return rune(code), err == nil
}

func isLetter(r rune) bool       { return 'a' <= r|0x20 && r|0x20 <= 'z' }
func isDigit(r rune) bool        { return '0' <= r && r <= '9' }
func isAlphanumeric(r rune) bool { return isLetter(r) || isDigit(r) }
func isNamePart(r rune) bool     { return isAlphanumeric(r) || r == '_' }
