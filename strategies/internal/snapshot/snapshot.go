// Package snapshot renders the accessibility snapshots of the Playwright and
// Chrome DevTools servers as text:
//
//  1. The reply is cut into snapshots and the lines around them, which are kept.
//  2. Each snapshot is parsed into a tree of nodes, the same for both servers.
//  3. The tree is written with its sentences rejoined and its wrappers dropped.
//     Whatever can be acted on keeps its ref, state and value, in brackets.
package snapshot

import (
	"strings"
	"unicode/utf8"

	"github.com/tare/tare/strategies/internal/document"
	"github.com/tare/tare/strategies/internal/layout"
)

// deepest is the nesting past which a snapshot is left as it is.
const deepest = 200

// A node is one element of a page, or a run of text.
type node struct {
	role      string // "text" for a run of text
	name      string
	ref       string
	state     string // every attribute that has no field, each after a space
	url       string
	level     int
	clickable bool
	children  []*node
}

// A dialect is one server's way of writing snapshots.
type dialect struct {
	// id is what the server's tools call a ref.
	id string
	// starts reports whether a line can be the first of a snapshot.
	starts func(line string) bool
	// read parses the node that lines start with, and says how many it took:
	// none if the snapshot has ended.
	read func(lines []string) (n *node, taken int)
	// trimmed says that runs of text have lost the spaces at their ends, and
	// stand in their paragraphs.
	trimmed bool
}

// Render renders a reply that holds a snapshot, or reports false.
func Render(text string) (*document.Document, bool) {
	var d dialect
	switch {
	case !utf8.ValidString(text):
		return nil, false
	case strings.Contains(text, "uid=") && hasLine(text, isDevToolsRoot):
		d = dialect{id: "uid", starts: isDevToolsNode, read: readDevTools}
	case strings.Contains(text, "[ref=") && hasLine(text, hasPlaywrightRef):
		d = dialect{id: "ref", starts: isPlaywrightNode, read: readPlaywright, trimmed: true}
	default:
		return nil, false
	}
	w := writer{Page: layout.New(), dialect: d}
	w.Omit("wrappers")
	w.Omit(d.id + "s of plain text")
	if !w.reply(strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")) {
		return nil, false
	}
	return w.Document(), true
}

func hasLine(text string, test func(string) bool) bool {
	for line := range strings.Lines(text) {
		if test(strings.TrimRight(line, "\r\n")) {
			return true
		}
	}
	return false
}

// reply writes snapshots and what surrounds them. It fails if there is none, or
// one too deep.
func (w *writer) reply(lines []string) bool {
	fence, explained := "", false
	for len(lines) > 0 {
		line, taken := lines[0], 1
		switch {
		case strings.HasPrefix(line, "```"):
			if fence == "" {
				fence = line
			} else {
				fence = ""
			}
			w.Line(line, document.Chrome)
		case (fence == "" || fence == "```yaml") && w.starts(line): // a diff of snapshots stays as it is
			if !explained {
				w.Line("(A link or control is followed by its "+w.id+" in brackets.)", document.Alert)
				explained = true
			}
			var root *node
			if root, taken = w.parse(lines); root == nil {
				return false
			}
			w.flow(root)
			w.Restart()
		case fence == "" && strings.HasPrefix(line, "##"):
			w.Restart()
			w.Line(line, document.Label)
		default:
			w.Line(line, document.Text)
		}
		lines = lines[taken:]
	}
	return explained
}

// parse builds the tree that indentation describes, or nil if that is too deep.
func (d dialect) parse(lines []string) (root *node, taken int) {
	type ancestor struct {
		*node
		indent int
	}
	open := []ancestor{{&node{}, -1}}
	for taken < len(lines) {
		n, size := d.read(lines[taken:])
		if size == 0 {
			break
		}
		indent := len(lines[taken]) - len(strings.TrimLeft(lines[taken], " "))
		for open[len(open)-1].indent >= indent {
			open = open[:len(open)-1]
		}
		if len(open) > deepest {
			return nil, 0
		}
		if parent := open[len(open)-1]; parent.adopt(n) {
			open = append(open, ancestor{n, indent})
		}
		taken += size
	}
	return open[0].node, taken
}

// adopt takes in a child or, as Playwright lists them among children, a
// property. It reports whether the child can have children.
func (n *node) adopt(child *node) bool {
	property, isProperty := strings.CutPrefix(child.role, "/")
	switch {
	case !isProperty:
		n.children = append(n.children, child)
		return child.role != "text"
	case property == "url":
		n.url = child.name
	case n.ref != "" && len(n.state) < longestState:
		n.state += " " + property + `="` + child.name + `"`
	default:
		n.children = append(n.children, &node{role: "text", name: property + ": " + child.name})
	}
	return false
}

// longestState keeps a node with endless properties from costing their square.
const longestState = 1000

// cutWord cuts the ASCII letters that text starts with.
func cutWord(text string) (word, rest string) {
	end := 0
	for end < len(text) && 'a' <= text[end]|0x20 && text[end]|0x20 <= 'z' {
		end++
	}
	return text[:end], text[end:]
}
