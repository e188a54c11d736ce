package strategies

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
)

// A Tool is one entry of a tool list. Members that it has no field for are
// carried as written.
type Tool struct {
	Name         string
	Description  string
	InputSchema  jsontext.Value
	OutputSchema jsontext.Value
	Annotations  jsontext.Value
	Meta         jsontext.Value

	members jsontree.Object
}

// ParseTool reads one tool. It keeps data's memory.
func ParseTool(data []byte) (Tool, error) {
	members, err := jsontree.ParseObject(data)
	if err != nil {
		return Tool{}, fmt.Errorf("tool: %w", err)
	}
	return Tool{
		Name:         members.Text("name"),
		Description:  members.Text("description"),
		InputSchema:  members.Get("inputSchema"),
		OutputSchema: members.Get("outputSchema"),
		Annotations:  members.Get("annotations"),
		Meta:         members.Get("_meta"),
		members:      members,
	}, nil
}

// ParseTools reads the tools array of a tools/list result. It keeps data's memory.
func ParseTools(data []byte) ([]Tool, error) {
	values, err := jsontree.ParseArray(data)
	if err != nil {
		return nil, fmt.Errorf("tool list: %w", err)
	}
	tools := make([]Tool, len(values))
	for i, value := range values {
		if tools[i], err = ParseTool(value); err != nil {
			return nil, err
		}
	}
	return tools, nil
}

// JSON returns the tool's encoding.
func (t Tool) JSON() jsontext.Value {
	members := t.members.With("name", jsontree.Quote(t.Name))
	if t.Description != members.Text("description") {
		members = members.With("description", jsontree.Quote(t.Description))
	}
	for _, m := range []jsontree.Member{
		{Name: "inputSchema", Value: t.InputSchema},
		{Name: "outputSchema", Value: t.OutputSchema},
		{Name: "annotations", Value: t.Annotations},
		{Name: "_meta", Value: t.Meta},
	} {
		if m.Value == nil {
			members = members.Without(m.Name)
		} else {
			members = members.With(m.Name, m.Value)
		}
	}
	return members.JSON()
}

// ToolsJSON returns the encoding of an array of tools.
func ToolsJSON(tools []Tool) jsontext.Value {
	values := make([]jsontext.Value, len(tools))
	for i, tool := range tools {
		values[i] = tool.JSON()
	}
	return jsontree.Array(values)
}

// Takes reports whether the tool declares an argument.
func (t Tool) Takes(argument string) bool {
	return member(t.InputSchema, "properties", argument) != nil
}

// ReadOnly reports whether the tool says that it changes nothing.
func (t Tool) ReadOnly() bool {
	return member(t.Annotations, "readOnlyHint").Kind() == 't'
}

// feedsUI reports whether a widget reads the tool's structured content: one
// of MCP Apps, or of OpenAI's Apps SDK.
func (t Tool) feedsUI() bool {
	return member(t.Meta, "ui", "resourceUri") != nil ||
		member(t.Meta, "ui/resourceUri") != nil ||
		member(t.Meta, "openai/outputTemplate") != nil
}

// member returns the value at a path in an object, or nil.
func member(object jsontext.Value, name string, deeper ...string) jsontext.Value {
	if object == nil {
		return nil
	}
	members, _ := jsontree.ParseObject(object)
	return members.Get(name, deeper...)
}

// Definition returns what the model reads of a tool, for counting: its name,
// description and input schema.
func (t Tool) Definition() string {
	schema := t.InputSchema
	if schema == nil {
		schema = jsontext.Value("null")
	}
	return jsontree.Compact(jsontree.Array([]jsontext.Value{jsontree.Quote(t.Name), jsontree.Quote(t.Description), schema}))
}
