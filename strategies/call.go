package strategies

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/recorder/redact"
)

// The names that a strategy adds to a tool list.
const (
	ExpandTool = "expand_content"
	LookingFor = "looking_for"
)

// A Call is a tools/call as the server gets it.
type Call struct {
	Server     string
	Tool       Tool           // as the server listed it, or just its name
	Arguments  jsontext.Value // nil if there are none
	LookingFor string         // what the model said it wants from the result
	// Secrets knows the credentials that the server was given, for a rule that redacts.
	Secrets redact.Redactor
}

// NewCall reads a call as the model sent it. If s added looking_for to the
// tool, that argument moves out of Arguments; a tool's own stays.
func NewCall(s Strategy, server string, tool Tool, arguments jsontext.Value) Call {
	call := Call{Server: server, Tool: tool, Arguments: arguments}
	if !bytes.Contains(arguments, []byte(LookingFor)) || tool.Takes(LookingFor) {
		return call
	}
	members, err := jsontree.ParseObject(arguments)
	if shown, _ := s.ShapeTools(server, []Tool{tool}); err == nil && shown[0].Takes(LookingFor) {
		call.LookingFor = members.Text(LookingFor)
		call.Arguments = members.Without(LookingFor).JSON()
	}
	return call
}
