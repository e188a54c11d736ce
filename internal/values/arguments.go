package values

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
)

// Arguments returns the strings and numbers of a call's arguments, at any
// depth. One in an array has the array's name as its Key.
func Arguments(arguments jsontext.Value) (leaves []jsontree.Node) {
	var walk func(n jsontree.Node)
	walk = func(n jsontree.Node) {
		if n.Kind == '"' || n.Kind == '0' {
			leaves = append(leaves, n)
		}
		for _, child := range n.Children {
			if n.Kind == '[' {
				child.Key = n.Key
			}
			walk(child)
		}
	}
	if root, err := jsontree.Parse(string(arguments)); err == nil {
		walk(root)
	}
	return leaves
}
