package strategies

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// An expansion is how much expand_content offers. Its definition is paid for
// on every request, so a policy gets no more than it can use.
type expansion uint8

const (
	noExpansion expansion = iota
	wholeExpansion
	searchExpansion
)

func (s *saver) ShapeTools(server string, tools []Tool) (shaped, added []Tool) {
	shaped = slices.Clone(tools)
	for i, tool := range shaped {
		rule := s.policy.For(server, tool.Name)
		definition, _ := lookup(rule.Strategy)
		if definition.folds && !rule.keepsStructured(tool) {
			shaped[i].OutputSchema = nil
		}
		if definition.listens && !isOff(rule.LookingFor) {
			shaped[i].InputSchema = withLookingFor(tool.InputSchema)
		}
	}
	return shaped, s.expansion.tools()
}

func (r Rule) keepsStructured(tool Tool) bool {
	return r.StructuredContent == "keep" || tool.feedsUI()
}

func (e expansion) tools() []Tool {
	tool := Tool{Name: ExpandTool, Annotations: jsontext.Value(`{"readOnlyHint":true,"openWorldHint":false}`)}
	switch e {
	case noExpansion:
		return nil
	case wholeExpansion:
		tool.Description = "Get the whole of a shortened tool result."
		tool.InputSchema = jsontext.Value(`{"type":"object","properties":{"handle":{"type":"string"},"page":{"type":"integer"}},"required":["handle"]}`)
	case searchExpansion:
		tool.Description = `Open a shortened tool result. query: search in words. grep: regex, counts matches. ` +
			`lines: "10-40". jq: filter, count or sum JSON or CSV. raw: exact original. Handle alone: read all.`
		tool.InputSchema = jsontext.Value(`{"type":"object","properties":{"handle":{"type":"string"},"query":{"type":"string"},` +
			`"page":{"type":"integer"},"raw":{"type":"boolean"},"lines":{"type":"string"},"grep":{"type":"string"},` +
			`"jq":{"type":"string"}},"required":["handle"]}`)
	}
	return []Tool{tool}
}
