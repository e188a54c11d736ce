package strategies

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
)

// Definition returns what the model reads of a tool, for counting: its name,
// description and input schema.
func (t Tool) Definition() string {
	schema := t.InputSchema
	if schema == nil {
		schema = jsontext.Value("null")
	}
	return jsontree.Compact(jsontree.Array([]jsontext.Value{jsontree.Quote(t.Name), jsontree.Quote(t.Description), schema}))
}
