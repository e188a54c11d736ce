package replay

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// substance returns what a reader takes from a result: its text without
// markup, link targets and element ids.
func substance(text string) string {
	if looksLikeHTML(text) {
		text = withoutTags(text)
	}
	text = unescape(text)
	text = blank(text, "/url: ", func(_, after string) (int, int, bool) {
		return 0, span(after, func(r rune) bool { return r != '\n' }), true
	})
	text = blank(text, "](", linkTarget)
	text = blank(text, "://", address)
	text = blank(text, "uid=", devToolsElement)
	if strings.Contains(text, "[ref=") {
		text = blank("\n"+text, "- ", snapshotRole)
		text = blank(text, "[", snapshotAttribute)
	}
	return text
}

// An extent says how far the thing around a mark reaches to each side of it,
// given the text before and after the mark, or that it is no such thing.
type extent func(before, after string) (back, forward int, ok bool)

// blank puts a space in place of each thing that is found at a mark.
func blank(text, mark string, thing extent) string {
	var out strings.Builder
	kept := 0
	for at := 0; ; {
		i := strings.Index(text[at:], mark)
		if i < 0 {
			break
		}
		start := at + i
		at = start + len(mark)
		if back, forward, ok := thing(text[kept:start], text[at:]); ok {
			out.WriteString(text[kept : start-back])
			out.WriteByte(' ')
			at += forward
			kept = at
		}
	}
	if kept == 0 {
		return text
	}
	out.WriteString(text[kept:])
	return out.String()
}

// span returns the length of text's longest prefix whose characters pass a test.
func span(text string, test func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, test))
}

func looksLikeHTML(text string) bool {
	const stray = 10 // closing tags that prose or code may mention
	closed := 0
	for _, tag := range []string{"</div>", "</p>", "</a>", "</span>", "</li>", "</td>"} {
		closed += strings.Count(text, tag)
	}
	return closed > stray
}

// withoutTags drops tags, comments, and the elements that hold no words.
func withoutTags(text string) string {
	unclosed := map[string]bool{} // spares a search to the end at every opening
	return blank(text, "<", func(_, after string) (int, int, bool) {
		var end string
		switch name := after[:span(after, isNamePart)]; {
		case name == "script" || name == "style" || name == "svg":
			end = "</" + name + ">"
		case strings.HasPrefix(after, "!--"):
			end = "-->"
		}
		for _, end := range []string{end, ">"} {
			if end == "" || unclosed[end] {
				continue
			}
			if i := strings.Index(after, end); i >= 0 {
				return 0, i + len(end), true
			}
			unclosed[end] = true
		}
		return 0, 0, false
	})
}

// linkTarget is the rest of a Markdown link, after "](".
func linkTarget(_, after string) (int, int, bool) {
	const longest = 1 << 12
	n := span(after[:min(longest, len(after))], func(r rune) bool { return r != ')' && !unicode.IsSpace(r) })
	return 0, n + 1, strings.HasPrefix(after[n:], ")")
}

// address is a web address around "://", with the key that names it, as in
// "html_url": "https://example.com".
func address(before, after string) (int, int, bool) {
	lead, ok := strings.CutSuffix(strings.TrimSuffix(before, "s"), "http")
	if key, quoted := strings.CutSuffix(lead, `"`); ok && quoted {
		key = strings.TrimSuffix(key, " ")
		if strings.HasSuffix(key, ":") || strings.HasSuffix(key, "=") {
			if key = strings.TrimSuffix(key[:len(key)-1], `"`); strings.HasSuffix(key, "url") {
				lead = strings.TrimRightFunc(key, isNamePart)
			}
		}
	}
	if !ok {
		return 0, 0, false
	}
	return len(before) - len(lead), span(after, func(r rune) bool { return r != '"' && !unicode.IsSpace(r) }), true
}

// devToolsElement is the id and role after "uid=".
func devToolsElement(_, after string) (int, int, bool) {
	id := span(after, isNamePart)
	if role, spaced := strings.CutPrefix(after[id:], " "); spaced {
		return 0, id + 1 + span(role, isNamePart), id > 0
	}
	return 0, id, id > 0
}

// snapshotRole is the role after the "- " that starts a line of a Playwright snapshot.
func snapshotRole(before, after string) (int, int, bool) {
	role := strings.TrimPrefix(after, "'")
	n := span(role, func(r rune) bool { return 'a' <= r && r <= 'z' })
	return 0, len(after) - len(role) + n, n > 0 && strings.HasSuffix(strings.TrimRight(before, " "), "\n")
}

// snapshotAttribute is the rest of "[ref=e7]".
func snapshotAttribute(_, after string) (int, int, bool) {
	name := span(after, isNamePart)
	value, assigned := strings.CutPrefix(after[name:], "=")
	n := span(value, isNamePart)
	return 0, name + n + len("=]"), assigned && name > 0 && n > 0 && strings.HasPrefix(value[n:], "]")
}

// jsonKey is the key that ends at `":`, with the comma and line break before
// it, so that a record is one line however it was laid out.
func jsonKey(before, _ string) (int, int, bool) {
	const longest = 60
	near := before[max(0, len(before)-longest-1):]
	open := strings.LastIndexAny(near, "\"\n")
	if open < 0 || near[open] != '"' || open == len(near)-1 {
		return 0, 0, false
	}
	lead := before[:len(before)-len(near)+open]
	if listed, ok := strings.CutSuffix(strings.TrimRightFunc(lead, unicode.IsSpace), ","); ok {
		lead = listed
	}
	return len(before) - len(lead), 0, true
}

// eachWord calls visit with each word of text in lower case: a run of ASCII
// letters, a number, or one letter of any other script. The bytes are reused.
func eachWord(text string, visit func(word []byte)) {
	var buffer [64]byte
	for i := 0; i < len(text); {
		word, r := buffer[:0], rune(text[i])
		switch {
		case isLetter(r):
			for ; i < len(text) && isLetter(rune(text[i])); i++ {
				word = append(word, text[i]|0x20)
			}
		case isDigit(r):
			start := i
			for i < len(text) && (isDigit(rune(text[i])) || text[i] == '.' && i+1 < len(text) && isDigit(rune(text[i+1]))) {
				i++
			}
			word = append(word, strings.TrimSuffix(text[start:i], ".0")...)
		case r < utf8.RuneSelf:
			i++
			continue
		default:
			r, size := utf8.DecodeRuneInString(text[i:])
			if i += size; !unicode.IsLetter(r) && !unicode.IsNumber(r) {
				continue
			}
			word = utf8.AppendRune(word, unicode.ToLower(r))
		}
		visit(word)
	}
}
