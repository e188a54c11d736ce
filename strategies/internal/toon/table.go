package toon

import (
	"slices"

	"github.com/tare/tare/internal/jsontree"
)

// isTable reports whether an array's elements, or an object's two or more
// values, are objects of one shape.
func isTable(node *jsontree.Node) bool {
	rows := node.Children
	if len(rows) == 0 || node.Kind == '{' && len(rows) < 2 || rows[0].Kind != '{' {
		return false
	}
	for i := min(1, len(rows)-1); i < len(rows); i++ {
		if !sameShape(&rows[0], &rows[i]) {
			return false
		}
	}
	return true
}

// sameShape reports whether two values could stand in one column.
func sameShape(model, value *jsontree.Node) bool {
	if model.Kind != '{' || value.Kind != '{' {
		return model.IsScalar() && value.IsScalar()
	}
	if len(model.Children) == 0 || len(model.Children) != len(value.Children) {
		return false
	}
	fields, _ := inOrderOf(model, value)
	for i := range fields {
		if !sameShape(&model.Children[i], &fields[i]) {
			return false
		}
	}
	return fields != nil
}

// inOrderOf returns object's fields in the order of model's, or nil if their
// keys differ.
func inOrderOf(model, object *jsontree.Node) (fields []jsontree.Node, moved bool) {
	if slices.EqualFunc(model.Children, object.Children, func(a, b jsontree.Node) bool { return a.Key == b.Key }) {
		return object.Children, false
	}
	places := byKey(object)
	for _, field := range model.Children {
		at, found := places[field.Key]
		if !found {
			return nil, false
		}
		delete(places, field.Key)
		fields = append(fields, object.Children[at])
	}
	return fields, true
}

func byKey(object *jsontree.Node) map[string]int {
	places := make(map[string]int, len(object.Children))
	for i := range object.Children {
		places[object.Children[i].Key] = i
	}
	return places
}

func (e *encoder) table(node *jsontree.Node, depth int) {
	model := &node.Children[0]
	e.length(node)
	e.columns(model)
	e.out = append(e.out, ':')
	if node.Kind == '{' {
		e.checkKeys(node)
	}
	for i := range node.Children {
		e.line(depth + 1)
		if node.Kind == '{' {
			e.key(node.Children[i].Key)
			e.out = append(e.out, ": "...)
		}
		e.cells(model, &node.Children[i])
		e.out = e.out[:len(e.out)-1]
	}
}

func (e *encoder) columns(model *jsontree.Node) {
	e.checkKeys(model)
	separator := byte('{')
	for i := range model.Children {
		e.out, separator = append(e.out, separator), e.delimiter
		if e.key(model.Children[i].Key); model.Children[i].Kind == '{' {
			e.columns(&model.Children[i])
		}
	}
	e.out = append(e.out, '}')
}

// cells writes each scalar within value, and a delimiter after it.
func (e *encoder) cells(model, value *jsontree.Node) {
	if value.IsScalar() {
		e.scalar(value)
		e.out = append(e.out, e.delimiter)
		return
	}
	fields, moved := inOrderOf(model, value)
	e.exact = e.exact && !moved
	for i := range fields {
		e.cells(&model.Children[i], &fields[i])
	}
}
