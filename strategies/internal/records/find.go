package records

import (
	"strings"

	"github.com/tare/tare/internal/jsontree"
)

// Found is the JSON in a text, and the prose around it.
type Found struct {
	Root          jsontree.Node // values that follow each other come as one array
	Before, After string
}

// IsPartial reports whether the text around the JSON holds more objects, as
// when one line of JSON Lines is broken.
func (f Found) IsPartial() bool {
	return strings.Contains(f.Before, `{"`) || strings.Contains(f.After, `{"`)
}

// Find looks for JSON that makes up most of a text.
func Find(text string) (Found, bool) {
	const attempts = 3 // each may read the whole text
	start := 0
	for range attempts {
		next := opening(text[start:])
		if next < 0 || start+next > len(text)/2 {
			break
		}
		start += next
		values, after := leadingValues(text[start:])
		if (start+len(after))*2 < len(text) {
			found := Found{Root: values[0], Before: text[:start], After: after}
			if len(values) > 1 {
				found.Root = jsontree.Node{Kind: '[', Children: values}
			}
			return found, true
		}
		line := strings.IndexByte(text[start:], '\n')
		if line < 0 {
			break
		}
		start += line + 1
	}
	return Found{}, false
}

// leadingValues reads the objects and lists that a text starts with.
func leadingValues(text string) (values []jsontree.Node, after string) {
	for {
		next := strings.TrimLeft(text, " \t\r\n")
		if next == "" || next[0] != '{' && next[0] != '[' {
			return values, text
		}
		value, rest, err := jsontree.ParsePrefix(next)
		if err != nil {
			return values, text
		}
		values, text = append(values, value), rest
	}
}

// opening returns the first bracket that starts a line, or follows a few words
// and a colon on the first line.
func opening(text string) int {
	at := 0
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimLeft(line, " "); trimmed != "" && (trimmed[0] == '{' || trimmed[0] == '[') {
			return at + len(line) - len(trimmed)
		}
		if bracket := strings.IndexAny(line[:min(len(line), 200)], "{["); at == 0 && bracket > 1 && line[bracket-2:bracket] == ": " {
			return bracket
		}
		at += len(line)
	}
	return -1
}

// Body returns the string that a JSON text of some size is merely an envelope
// for, such as a command's output or a diff, or nil. Line numbers count its lines.
func Body(node *jsontree.Node, size int) *jsontree.Node {
	if node.Kind == '"' && len(node.Text)*2 > size && strings.Contains(node.Text, "\n") {
		return node
	}
	for i := range node.Children {
		if body := Body(&node.Children[i], size); body != nil {
			return body
		}
	}
	return nil
}
