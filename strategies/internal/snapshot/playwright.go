package snapshot

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Playwright writes YAML, one node a line:
//
//	- role "name" [state] [ref=e1] [cursor=pointer]: text
//
// with all before the colon in single quotes if YAML needs that.

func hasPlaywrightRef(line string) bool {
	return strings.Contains(line, "[ref=") && isPlaywrightNode(line)
}

// isPlaywrightNode asks for more than a role, since a snapshot starts
// among the items of Markdown lists.
func isPlaywrightNode(line string) bool {
	n := parsePlaywright(line)
	return n != nil && (n.ref != "" || n.state != "" || n.role == "text")
}

func readPlaywright(lines []string) (*node, int) {
	if n := parsePlaywright(lines[0]); n != nil {
		return n, 1
	}
	return nil, 0
}

func parsePlaywright(line string) *node {
	rest, isItem := strings.CutPrefix(strings.TrimLeft(line, " "), "- ")
	if !isItem || rest == "" {
		return nil
	}
	n := &node{}
	if rest[0] == '\'' {
		key, after, closed := cutSingleQuoted(rest)
		if !closed || n.readKey(key) != "" {
			return nil
		}
		rest = after
	} else {
		rest = n.readKey(rest)
	}
	if n.role == "" || rest != "" && rest != ":" && !strings.HasPrefix(rest, ": ") {
		return nil
	}
	switch text := unquote(rest[min(2, len(rest)):]); {
	case n.role == "text" || n.role[0] == '/':
		if n.name != "" || n.ref != "" || n.state != "" {
			return nil
		}
		n.name = text
	case text != "":
		n.children = []*node{{role: "text", name: text}}
	}
	return n
}

// readKey reads the role, name and attributes, and returns what follows them.
func (n *node) readKey(key string) (rest string) {
	word, rest := cutWord(strings.TrimPrefix(key, "/"))
	if word == "" || word[0] < 'a' {
		return key
	}
	n.role = key[:len(key)-len(rest)]
	if strings.HasPrefix(rest, ` "`) {
		quoted, err := strconv.QuotedPrefix(rest[1:])
		if err != nil {
			return rest
		}
		n.name, rest = unquote(quoted), rest[1+len(quoted):]
	} else if end := strings.LastIndex(rest, "/ ["); strings.HasPrefix(rest, " /") && end > 0 {
		n.name, rest = rest[1:end+1], rest[end+1:] // a name between slashes is not quoted
	}
	for strings.HasPrefix(rest, " [") && len(n.state) < longestState {
		attribute, after, closed := strings.Cut(rest[2:], "]")
		if !closed {
			break
		}
		switch name, value, _ := strings.Cut(attribute, "="); {
		case name == "ref":
			n.ref = value
		case name == "cursor":
			n.clickable = true
		case name == "level" && n.role == "heading":
			n.level, _ = strconv.Atoi(value)
		default:
			n.state += " " + attribute
		}
		rest = after
	}
	return rest
}

func cutSingleQuoted(text string) (inner, rest string, closed bool) {
	for i := 1; i < len(text); i++ {
		if strings.HasPrefix(text[i:], "''") {
			i++
		} else if text[i] == '\'' {
			return strings.ReplaceAll(text[1:i], "''", "'"), text[i+1:], true
		}
	}
	return "", "", false
}

// unquote reads a scalar, whose escapes are also Go's.
func unquote(text string) string {
	if strings.HasPrefix(text, `"`) {
		if plain, err := strconv.Unquote(text); err == nil && utf8.ValidString(plain) {
			return plain
		}
	}
	return text
}
