package records

import (
	"strings"
	"unicode"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/strategies/internal/profile"
)

// scalar writes a string bare, unless it could be read as another kind of
// value or as more than one.
func scalar(node *jsontree.Node) string {
	if node.Kind != '"' || isBare(node.Text) {
		return node.Text
	}
	return node.String()
}

func isBare(text string) bool {
	switch text {
	case "", "true", "false", "null":
		return false
	}
	if _, number := profile.Number(text); number || strings.TrimSpace(text) != text {
		return false
	}
	likeName := strings.HasSuffix(text, ":") || strings.Contains(text, ": ")
	likeSyntax := strings.HasPrefix(text, "…") || strings.ContainsAny(text[:1], `"[{(`) || strings.ContainsAny(text[len(text)-1:], `]}`)
	return !likeName && !likeSyntax && !strings.ContainsFunc(text, func(r rune) bool { return r == ',' || r == '\\' || unicode.IsControl(r) })
}

// key writes a name bare, unless it could be read as a path or as a value.
func key(name string) string {
	if name == "" || name[0] == '-' || strings.TrimSpace(name) != name ||
		strings.ContainsFunc(name, func(r rune) bool { return strings.ContainsRune(`.,:"[]{}()\`, r) || unicode.IsControl(r) }) {
		return string(jsontree.Quote(name))
	}
	return name
}

// inline writes a value within a line, if it is small. What it sets aside is
// appended to aside.
func (w *writer) inline(node *jsontree.Node, aside *[]string) (string, bool) {
	if node.IsScalar() {
		if isLong(node.Text) {
			return "", false
		}
		return scalar(node), true
	}
	// A list of several objects is shorter as a table.
	if room := 2 * inlineBytes; !fits(node, &room) || node.Kind == '[' && len(node.Children) > 3 && node.Children[0].Kind == '{' {
		return "", false
	}
	var parts, set []string
	for _, m := range w.members(node) {
		value, ok := w.inline(m.Node, &set)
		switch {
		case !ok:
			return "", false
		case m.aside:
			set = append(set, key(node.Key)+"."+key(m.Key)+": "+value)
		case node.Kind == '{':
			parts = append(parts, key(m.Key)+": "+value)
		default:
			parts = append(parts, value)
		}
	}
	*aside = append(*aside, set...)
	if node.Kind == '{' {
		return "{" + strings.Join(parts, ", ") + "}", true
	}
	return "[" + strings.Join(parts, ", ") + "]", true
}

// isLong reports whether a string is better written as a block. Lines and JSON
// are so sooner, as within a line they need escapes.
func isLong(text string) bool {
	if len(text) <= inlineBytes/2 {
		return false
	}
	return len(text) > 3*inlineBytes || strings.Contains(text, "\n") || strings.Contains(text, `":`)
}

// fits takes a value's size from room, and stops as soon as that runs out.
func fits(node *jsontree.Node, room *int) bool {
	*room -= len(node.Key) + len(node.Text) + len(": , ")
	for i := range node.Children {
		if *room < 0 || !fits(&node.Children[i], room) {
			return false
		}
	}
	return *room >= 0
}

// Equal reports whether two values are the same, key for key and digit for digit.
func Equal(a, b *jsontree.Node) bool {
	if a.Kind != b.Kind || a.Text != b.Text || len(a.Children) != len(b.Children) {
		return false
	}
	for i := range a.Children {
		if a.Children[i].Key != b.Children[i].Key || !Equal(&a.Children[i], &b.Children[i]) {
			return false
		}
	}
	return true
}
