package snapshot

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// isControl reports whether a model may want to act on n.
func (n *node) isControl() bool {
	switch n.role {
	case "link", "button", "checkbox", "radio", "switch", "tab", "option", "treeitem", "listbox", "scrollbar",
		"menuitem", "menuitemcheckbox", "menuitemradio", "iframe", "Iframe", "video", "Video", "audio", "Audio", "Canvas",
		"DisclosureTriangle", "PopUpButton", "ToggleButton", "ColorWell", "Date", "DateTime", "InputTime":
		return true
	case "RootWebArea":
		return false
	}
	return n.clickable || n.isField() || n.ref != "" && n.hasControlState()
}

func (n *node) hasControlState() bool {
	for word := range strings.FieldsSeq(n.state) {
		switch name, _, _ := strings.Cut(word, "="); name {
		case "focusable", "editable", "expandable", "expanded", "checked", "pressed", "selected", "selectable", "haspopup":
			return true
		}
	}
	return false
}

// isField reports whether n's text is its value.
func (n *node) isField() bool {
	switch n.role {
	case "textbox", "searchbox", "combobox", "spinbutton", "slider":
		return true
	}
	return false
}

// isPhrase reports whether n is always part of a sentence.
func (n *node) isPhrase() bool {
	switch n.role {
	case "text", "code", "emphasis", "strong", "superscript", "subscript", "insertion", "deletion", "mark", "time":
		return true
	}
	return false
}

func (n *node) isCell() bool {
	return n.role == "cell" || n.role == "gridcell" || n.role == "columnheader" || n.role == "rowheader"
}

// has reports whether anything within n passes a test.
func (n *node) has(test func(*node) bool) bool {
	return slices.ContainsFunc(n.children, func(child *node) bool { return test(child) || child.has(test) })
}

// isStructure reports whether n is too much to put on one line with others.
func (n *node) isStructure() bool {
	return n.role == "table" || n.role == "grid" || n.role == "heading" || n.role == "list" || n.role == "row"
}

// appendContent appends what n's children say, less spacing and icons, until
// it is longer than limit.
func (n *node) appendContent(content []byte, limit int) []byte {
	for _, child := range n.children {
		if len(content) > limit {
			break
		}
		if child.name != "" {
			content = appendSqueezed(content, child.name)
		} else {
			content = child.appendContent(content, limit)
		}
	}
	return content
}

func appendSqueezed(out []byte, text string) []byte {
	for _, r := range text {
		if r > ' ' && (r < utf8.RuneSelf || !isInvisible(r) && !unicode.IsSpace(r)) {
			out = utf8.AppendRune(out, r)
		}
	}
	return out
}

// isInvisible recognises the glyphs of icon fonts, and zero-width spaces.
func isInvisible(r rune) bool { return r == '\u200b' || '\ue000' <= r && r <= '\uf8ff' }

// visible returns text without its invisible characters.
func visible(text string) string {
	if strings.IndexByte(text, 0xe2) < 0 && strings.IndexByte(text, 0xee) < 0 && strings.IndexByte(text, 0xef) < 0 {
		return text // none of their first bytes
	}
	return strings.Map(func(r rune) rune {
		if isInvisible(r) {
			return -1
		}
		return r
	}, text)
}
