package records

import (
	"strings"

	"github.com/tare/tare/internal/jsontree"
)

// Find returns the JSON that makes up most of a text, and the prose around it.
// Values that follow each other come as one array.
func Find(text string) (before string, root jsontree.Node, after string, ok bool) {
	const attempts = 3 // each may read the whole text
	start := 0
	for range attempts {
		next := opening(text[start:])
		if next < 0 || start+next > len(text)/2 {
			break
		}
		start += next
		var values []jsontree.Node
		for after = text[start:]; ; {
			rest := strings.TrimLeft(after, " \t\r\n")
			if rest == "" || rest[0] != '{' && rest[0] != '[' {
				break
			}
			value, rest, err := jsontree.ParsePrefix(rest)
			if err != nil {
				break
			}
			values, after = append(values, value), rest
		}
		if (start+len(after))*2 < len(text) {
			if len(values) > 1 {
				return text[:start], jsontree.Node{Kind: '[', Children: values}, after, true
			}
			return text[:start], values[0], after, true
		}
		line := strings.IndexByte(text[start:], '\n')
		if line < 0 {
			break
		}
		start += line + 1
	}
	return "", jsontree.Node{}, "", false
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
