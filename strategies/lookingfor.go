package strategies

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
)

const lookingForSchema = `{"type":"string","description":"Show only what answers this"}`

// withLookingFor adds the argument to a schema, unless the tool has its own,
// or takes its arguments from another schema that might hold or forbid one.
func withLookingFor(schema jsontext.Value) jsontext.Value {
	members, err := jsontree.ParseObject(schema)
	if err != nil || slices.ContainsFunc(members, func(m jsontree.Member) bool {
		return m.Name == "$ref" || m.Name == "allOf" || m.Name == "anyOf" || m.Name == "oneOf"
	}) {
		return schema
	}
	properties, _ := jsontree.ParseObject(members.Get("properties"))
	if properties.Get(LookingFor) != nil {
		return schema
	}
	return members.With("properties", properties.With(LookingFor, jsontext.Value(lookingForSchema)).JSON()).JSON()
}

// WithoutLookingFor returns the tool less the argument that a strategy added,
// and reports whether it had it. A tool's own argument of that name stays.
func (t Tool) WithoutLookingFor() (Tool, bool) {
	schema, _ := jsontree.ParseObject(t.InputSchema)
	properties, _ := jsontree.ParseObject(schema.Get("properties"))
	if string(properties.Get(LookingFor)) != lookingForSchema {
		return t, false
	}
	t.InputSchema = schema.With("properties", properties.Without(LookingFor).JSON()).JSON()
	return t, true
}
