package strategies

import "github.com/tare/tare/internal/jsontree"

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
