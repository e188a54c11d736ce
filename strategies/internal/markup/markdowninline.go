package markup

import (
	"strings"
	"unicode/utf8"
)

// reach bounds the search for the end of a link, code span or emphasis, which
// keeps text full of unmatched marks linear.
const reach = 1500

// inline writes text without the marks that it is sure of.
func (w *markdownWriter) inline(text string) {
	w.depth++
	defer func() { w.depth-- }()
	patience := 8*len(text) + reach // bytes that searches in vain may cost
	for at := 0; ; {
		next := strings.IndexAny(text[at:], "\\`*[!\n")
		if next < 0 || patience < 0 || w.depth > 2*deepestBlock {
			w.Write(text[at:])
			return
		}
		w.Write(text[at : at+next])
		at += next
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		ahead := text[at:min(len(text), at+reach)]
		taken := w.marked(before, ahead)
		if taken == 0 {
			taken = len(ahead) - len(strings.TrimLeft(ahead, ahead[:1]))
			if ahead[0] == '[' || ahead[0] == '!' {
				taken = 1
			}
			w.Verbatim(ahead[:taken])
			patience -= len(ahead) / 8
		}
		at += taken
	}
}

// marked writes what text starts with, and returns its length, or 0 if the
// mark there is only a character.
func (w *markdownWriter) marked(before rune, text string) int {
	switch text[0] {
	case '\n':
		w.Newline()
		return 1
	case '\\':
		if len(text) < 2 || strings.IndexByte("_*[]#`<>", text[1]) < 0 {
			return 0
		}
		w.Verbatim(text[1:2])
		return 2
	case '`':
		rest := strings.TrimLeft(text, "`")
		ticks := text[:len(text)-len(rest)]
		code, _, closed := strings.Cut(rest, ticks)
		if !closed {
			return 0
		}
		w.code(code)
		return len(code) + 2*len(ticks)
	case '*':
		return w.emphasis(before, text)
	}
	return w.link(text)
}

// code writes a code span, quoted still where its edges would not show.
func (w *markdownWriter) code(code string) {
	if code = strings.ReplaceAll(code, "\n", " "); strings.TrimSpace(code) != code || len(code) == 1 && !isAlnum(code[0]) {
		code = "`" + code + "`"
	}
	w.Verbatim(code)
}

// emphasis leaves the stars of 2*3*4, *.go and src/**/x alone.
func (w *markdownWriter) emphasis(before rune, text string) int {
	rest := strings.TrimLeft(text, "*")
	stars := text[:len(text)-len(rest)]
	inner, after, closed := strings.Cut(rest, stars)
	first, _ := utf8.DecodeRuneInString(inner)
	opens := (before > utf8.RuneSelf || strings.ContainsRune(" \n([\"'", before)) && (isWordy(first) || strings.ContainsRune("`[(\"“$", first))
	if !closed || !opens || len(stars) > 3 || strings.ContainsAny(inner[len(inner)-1:], " \n\\/(") || after != "" && isAlnum(after[0]) {
		return 0
	}
	w.inline(inner)
	return len(inner) + 2*len(stars)
}

// link writes [label](target "title"), or an image.
func (w *markdownWriter) link(text string) int {
	rest, image := strings.CutPrefix(text, "!")
	label, rest, isLabel := cutBalanced(rest, '[', ']')
	if !isLabel {
		return 0
	}
	target, rest, isTarget := cutBalanced(rest, '(', ')')
	target, title, titled := strings.Cut(strings.ReplaceAll(target, "\n", " "), ` "`)
	if !isTarget || strings.Contains(target, " ") || !titled && !strings.ContainsAny(target, "/#.:") {
		return 0 // handlers[i](x) is no link
	}
	w.Link(target, func() {
		if image && label != "" {
			label = " [image: " + label + "] "
		}
		w.inline(label)
	})
	if titled {
		w.reference(label, target, strings.TrimSuffix(title, `"`))
	}
	return len(text) - len(rest)
}

// reference writes what a titled link adds to its label: the title, and the
// place if that is in the same set of pages.
func (w *markdownWriter) reference(label, target, title string) {
	if strings.Contains(target, "://") {
		target = ""
	}
	if strings.Contains(strings.ReplaceAll(label, `\`, ""), title) {
		title = ""
	}
	if added := strings.TrimSpace(title + " " + target); added != "" {
		w.Write(" (" + added + ")")
	}
}

// cutBalanced cuts the bracketed text that text starts with.
func cutBalanced(text string, open, shut byte) (inner, rest string, ok bool) {
	if text == "" || text[0] != open {
		return "", "", false
	}
	for i, depth := 0, 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case open:
			depth++
		case shut:
			if depth--; depth == 0 {
				return text[1:i], text[i+1:], true
			}
		}
	}
	return "", "", false
}
