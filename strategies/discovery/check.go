package discovery

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/strategies"
)

// deepestCheck is how far into arguments and alternatives a check goes.
const deepestCheck = 6

// Check reports the first plain fault in a call's arguments: one that is
// missing, unknown, of the wrong type or not among the choices. It never
// refuses what the schema allows, and leaves finer rules to the server.
func Check(tool strategies.Tool, arguments jsontext.Value) error {
	value, err := jsontree.Parse(string(arguments))
	if err != nil {
		return nil //nolint:nilerr // too deep or oddly encoded, which the server may not mind
	}
	return schemaOf(tool).check(&value, "arguments", deepestCheck)
}

func (s schema) check(value *jsontree.Node, path string, depth int) error {
	if s = s.resolved(); depth == 0 || value.Kind == 'n' && s.get("nullable").Kind == 't' {
		return nil
	}
	if types := s.types(); len(types) > 0 && !slices.ContainsFunc(types, func(name string) bool { return hasType(value, name) }) {
		return fmt.Errorf("%s must be of type %s", path, strings.Join(types, " or "))
	}
	if choices := s.get("enum"); value.Kind == '"' && choices.Kind == '[' &&
		!slices.ContainsFunc(choices.Children, func(choice jsontree.Node) bool { return choice.Text == value.Text }) {
		return fmt.Errorf("%s is not one of its choices", path)
	}
	if choices := s.choices(); len(choices) > 0 &&
		!slices.ContainsFunc(choices, func(choice schema) bool { return choice.check(value, path, depth/3) == nil }) {
		return fmt.Errorf("%s fits none of its forms", path)
	}
	if value.Kind == '{' {
		return s.checkFields(value, path, depth)
	}
	if items := s.get("items"); items.Kind == '{' && !s.has("prefixItems") {
		for i := range value.Children {
			if err := items.check(&value.Children[i], fmt.Sprintf("%s[%d]", path, i), depth-1); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s schema) checkFields(object *jsontree.Node, path string, depth int) error {
	for _, name := range s.get("required").Children {
		if !slices.ContainsFunc(object.Children, func(field jsontree.Node) bool { return field.Key == name.Text }) {
			return fmt.Errorf("%s.%s is required", path, name.Text)
		}
	}
	properties, closed := s.get("properties"), s.get("additionalProperties").Kind == 'f' && !s.has("patternProperties")
	for i := range object.Children {
		field := &object.Children[i]
		if closed && !properties.has(field.Key) {
			return fmt.Errorf("%s.%s is unknown", path, clip(field.Key, longestName))
		}
		if err := properties.get(field.Key).check(field, path+"."+field.Key, depth-1); err != nil {
			return err
		}
	}
	return nil
}

func hasType(value *jsontree.Node, name string) bool {
	switch name {
	case "object":
		return value.Kind == '{'
	case "array":
		return value.Kind == '['
	case "string":
		return value.Kind == '"'
	case "number", "integer":
		return value.Kind == '0'
	case "boolean":
		return value.Kind == 't' || value.Kind == 'f'
	case "null":
		return value.Kind == 'n'
	}
	return true
}
