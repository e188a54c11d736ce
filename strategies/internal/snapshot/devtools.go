package snapshot

import (
	"strings"
)

// Chrome DevTools writes
//
//	uid=1_2 role "name" flag key="value"
//
// and escapes nothing, so a name may hold quotes and run over several lines.
// Newer versions give text no role, and repeated text no uid.

func isDevToolsNode(line string) bool {
	rest, found := strings.CutPrefix(strings.TrimLeft(line, " "), "uid=")
	uid, _, _ := strings.Cut(rest, " ")
	return found && strings.Contains(uid, "_") && strings.Trim(uid, "0123456789_") == ""
}

func isDevToolsRoot(line string) bool {
	return isDevToolsNode(line) && strings.Contains(line, `"`)
}

func readDevTools(lines []string) (*node, int) {
	n, rest := &node{}, strings.TrimLeft(lines[0], " ")
	if isDevToolsNode(rest) {
		n.ref, rest, _ = strings.Cut(rest[len("uid="):], " ")
	} else if !strings.HasPrefix(rest, `"`) {
		return nil, 0
	}
	n.role, rest = cutWord(rest)
	isText := n.role == "" || n.role == "StaticText" || n.role == "InlineTextBox" || n.role == "LineBreak"
	rest, taken := strings.TrimPrefix(rest, " "), 1
	if isText && !endsText(rest, 1) || !isText && strings.Count(rest, `"`)%2 == 1 {
		for taken < len(lines) && !isDevToolsNode(lines[taken]) {
			if taken++; isText && endsText(lines[taken-1], 0) || !isText && strings.Count(lines[taken-1], `"`)%2 == 1 {
				break
			}
		}
		rest = strings.Join(append([]string{rest}, lines[1:taken]...), "\n")
	}
	if isText {
		return &node{role: "text", name: strings.TrimSuffix(strings.TrimPrefix(rest, `"`), `"`)}, taken
	}
	n.name, n.state = cutName(rest)
	if before, after, found := strings.Cut(n.state, ` url="`); found && (n.role == "link" || n.role == "image") {
		n.url, after, _ = strings.Cut(after, `"`)
		n.state = before + after
	}
	if _, level, found := strings.Cut(n.state, ` level="`); found && level != "" {
		n.level = int(level[0] - '0')
	}
	return n, taken
}

// endsText reports whether a line closes a text, with a quote past an offset.
func endsText(line string, offset int) bool {
	return len(line) > offset && line[len(line)-1] == '"' || offset > 0 && !strings.HasPrefix(line, `"`)
}

// cutName ends the name at the first quote that only attributes follow.
func cutName(text string) (name, state string) {
	if text == "" {
		return "", ""
	}
	if text[0] != '"' {
		return "", " " + text
	}
	for end := 1; end < len(text); end++ {
		if text[end] == '"' && startsAttributes(text[end+1:]) {
			return text[1:end], text[end+1:]
		}
	}
	return text[1:], ""
}

func startsAttributes(text string) bool {
	for strings.HasPrefix(text, " ") {
		word, rest := cutWord(text[1:])
		if word == "" {
			return strings.HasPrefix(rest, "[selected")
		}
		if text = rest; strings.HasPrefix(text, `="`) {
			return true
		}
	}
	return text == ""
}
