package discovery

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/strategies"
)

// The ways of listing tools, as a policy's discovery key names them.
const (
	Full    = "full"
	Trimmed = "trimmed"
	Smart   = "smart"
)

// The tools that smart mode shows in place of all others.
const (
	GroupsTool = "list_tool_groups"
	FindTool   = "find_relevant_tools"
	CallTool   = "call_tool"
)

// Tools returns the three tools of smart mode, for a call_tool that can reach
// tools of some danger. With lookingFor it takes that argument too.
func Tools(danger Danger, lookingFor bool) []strategies.Tool {
	const harmless, text = `{"readOnlyHint":true,"openWorldHint":false}`, `{"type":"string"}`
	hint := ""
	if lookingFor {
		hint = `,"` + strategies.LookingFor + `":{"type":"string","description":"One fact you need; omit to read all"}`
	}
	return []strategies.Tool{{
		Name:        GroupsTool,
		Description: "List the groups of available tools.",
		InputSchema: jsontext.Value(`{"type":"object","properties":{}}`),
		Annotations: jsontext.Value(harmless),
	}, {
		Name:        FindTool,
		Description: "Search the many unlisted tools by what you need done. Returns signatures for " + CallTool + ", best first.",
		InputSchema: jsontext.Value(`{"type":"object","properties":{"query":` + text + `,"group":` + text + `,"limit":{"type":"integer"}},"required":["query"]}`),
		Annotations: jsontext.Value(harmless),
	}, {
		Name:        CallTool,
		Description: "Call a tool that " + FindTool + " returned.",
		// Some models send an object with no declared properties empty, unless it is said to be open.
		InputSchema: jsontext.Value(`{"type":"object","properties":{"name":` + text + `,"arguments":{"type":"object","additionalProperties":true}` + hint + `},"required":["name","arguments"]}`),
		Annotations: danger.annotations(),
	}}
}

// Danger is what tools may do. The zero value is that of no tool at all.
type Danger struct {
	Writes, Destroys, AddsUp, ReachesOut bool
}

// With returns the danger of one more tool. A hint that the tool does not give
// takes MCP's default, which is the worst case.
func (d Danger) With(tool strategies.Tool) Danger {
	hints, _ := jsontree.ParseObject(tool.Annotations)
	writes := !tool.ReadOnly()
	return Danger{
		Writes:     d.Writes || writes,
		Destroys:   d.Destroys || writes && hints.Get("destructiveHint").Kind() != 'f',
		AddsUp:     d.AddsUp || writes && hints.Get("idempotentHint").Kind() != 't',
		ReachesOut: d.ReachesOut || hints.Get("openWorldHint").Kind() != 'f',
	}
}

func (d Danger) annotations() jsontext.Value {
	return fmt.Appendf(nil, `{"readOnlyHint":%t,"destructiveHint":%t,"idempotentHint":%t,"openWorldHint":%t}`, !d.Writes, d.Destroys, !d.AddsUp, d.ReachesOut)
}
