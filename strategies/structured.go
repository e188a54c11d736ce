package strategies

import (
	"slices"
	"strings"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/strategies/internal/records"
)

// shortValue is the size in bytes up to which a value may stand in a text by chance.
const shortValue = 100

// folded returns r with its structured content as text. Servers mostly send
// the same data twice, so only what the text lacks is added.
func (r Result) folded() Result {
	if r.Structured == nil {
		return r
	}
	structured := r.Structured
	r.Structured = nil
	extra := jsontree.Compact(structured)
	if root, err := jsontree.Parse(string(structured)); err == nil && r.Text() != "" {
		copies := r.copyTest()
		if copies(&root) {
			return r
		}
		if root.Kind == '{' {
			root.Children = slices.DeleteFunc(root.Children, func(member jsontree.Node) bool {
				// A short value means nothing without its name, unless that only wraps it.
				return (len(root.Children) == 1 || !member.IsScalar() || len(member.Text) > shortValue) && copies(&member)
			})
			if extra = root.String(); len(root.Children) == 0 {
				return r
			}
		}
	}
	r.Blocks = append(slices.Clip(r.Blocks), Block{Type: "text", Text: extra, apart: true})
	return r
}

// copyTest returns a test of whether a value is what r's text already says.
func (r Result) copyTest() func(*jsontree.Node) bool {
	text := r.Text()
	var parsed *jsontree.Node
	return func(value *jsontree.Node) bool {
		if value.IsScalar() {
			return value.Text == text || len(value.Text) > shortValue && strings.Contains(text, value.Text)
		}
		if parsed == nil {
			found, _ := records.Find(text)
			parsed = &found.Root
		}
		if records.Equal(value, parsed) {
			return true
		}
		// Some servers repeat the content blocks themselves.
		return len(value.Children) == len(r.Blocks) && value.Kind == '[' && value.String() == jsontree.Compact(member(r.JSON(), "content"))
	}
}
