// Package toon encodes JSON as TOON, by version 4.4 of its specification. It
// departs from that in one way: a fraction keeps its trailing zeros, since 1.10
// may be a version or a price.
package toon

import (
	"slices"
	"strconv"

	"github.com/tare/tare/internal/jsontree"
)

// Encode returns node as TOON. It reports false if that is not quite what was
// written: TOON respells 1e6 and -0, gives every row of a table the key order
// of the first, and has no meaning for a key that comes twice.
func Encode(node *jsontree.Node) (text string, exact bool) {
	return encode(node, ',', 2)
}

func encode(node *jsontree.Node, delimiter byte, indent int) (string, bool) {
	e := encoder{delimiter: delimiter, indent: indent, exact: true}
	switch {
	case node.IsScalar():
		e.scalar(node)
	case node.Kind == '[' && len(node.Children) == 0:
		e.out = append(e.out, "[]"...)
	case node.Kind == '[' || isTable(node):
		e.container(node, 0)
	default:
		e.fields(node, 0)
	}
	return string(e.out), e.exact
}

type encoder struct {
	out       []byte
	delimiter byte
	indent    int
	exact     bool
	onHyphen  bool // the next line goes on after a list item's hyphen
}

func (e *encoder) line(depth int) {
	if e.onHyphen {
		e.out, e.onHyphen = append(e.out, ' '), false
		return
	}
	if len(e.out) > 0 {
		e.out = append(e.out, '\n')
	}
	for range depth * e.indent {
		e.out = append(e.out, ' ')
	}
}

func (e *encoder) fields(object *jsontree.Node, depth int) {
	e.checkKeys(object)
	for i := range object.Children {
		field := &object.Children[i]
		e.line(depth)
		e.key(field.Key)
		switch {
		case field.IsScalar():
			e.out = append(e.out, ": "...)
			e.scalar(field)
		case field.Kind == '[' && len(field.Children) == 0:
			e.out = append(e.out, ": []"...)
		case field.Kind == '[' || isTable(field):
			e.container(field, depth)
		default:
			e.out = append(e.out, ':')
			e.fields(field, depth+1)
		}
	}
}

func (e *encoder) container(node *jsontree.Node, depth int) {
	if node.Kind == '{' || isTable(node) {
		e.table(node, depth)
	} else {
		e.list(node, depth)
	}
}

func (e *encoder) length(node *jsontree.Node) {
	e.out = strconv.AppendInt(append(e.out, '['), int64(len(node.Children)), 10)
	if node.Kind == '{' {
		e.out = append(e.out, ':')
	}
	if e.delimiter != ',' {
		e.out = append(e.out, e.delimiter)
	}
	e.out = append(e.out, ']')
}

func (e *encoder) list(array *jsontree.Node, depth int) {
	e.length(array)
	e.out = append(e.out, ':')
	if !slices.ContainsFunc(array.Children, func(n jsontree.Node) bool { return !n.IsScalar() }) {
		separator := byte(' ')
		for i := range array.Children {
			e.out, separator = append(e.out, separator), e.delimiter
			e.scalar(&array.Children[i])
		}
		return
	}
	for i := range array.Children {
		e.line(depth + 1)
		e.out = append(e.out, '-')
		switch item := &array.Children[i]; item.Kind {
		case '{':
			e.onHyphen = len(item.Children) > 0
			e.fields(item, depth+2)
		case '[':
			e.out = append(e.out, ' ')
			e.list(item, depth+1)
		default:
			e.out = append(e.out, ' ')
			e.scalar(item)
		}
	}
}

// checkKeys notes a key that comes twice.
func (e *encoder) checkKeys(object *jsontree.Node) {
	if len(object.Children) > 1 && len(byKey(object)) < len(object.Children) {
		e.exact = false
	}
}
