package discovery

import (
	"slices"
	"strings"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/search"
	"github.com/tare/tare/strategies"
)

// Trim returns a tool whose input schema is shorter and accepts the same
// arguments, and whose descriptions have the same words with less spacing.
func Trim(tool strategies.Tool) strategies.Tool {
	tool.Description = unindent(tool.Description)
	root, err := jsontree.Parse(string(tool.InputSchema))
	if err != nil || root.Kind != '{' {
		return tool
	}
	text := root.String()
	// A reference may point at any part, so with one the shape stays as it is.
	t := trimmer{reshapes: !strings.Contains(text, `"$ref"`), keepsDialect: dependsOnDialect(text)}
	root.Key = tool.Name
	t.trim(&root)
	tool.InputSchema = root.Append(nil)
	return tool
}

// dependsOnDialect reports whether a schema might mean something else in
// 2020-12, which is what one without $schema is read as.
func dependsOnDialect(schema string) bool {
	return slices.ContainsFunc([]string{
		`"$ref"`, `"items":[`, `"additionalItems"`, `"dependencies"`, `"dependent`, `"prefixItems"`, `"unevaluated`, `Contains"`, `imum":true`, `imum":false`,
	}, func(keyword string) bool { return strings.Contains(schema, keyword) })
}

type trimmer struct{ reshapes, keepsDialect bool }

func (t trimmer) trim(s *jsontree.Node) {
	if s.Kind != '{' {
		return
	}
	s.Children = slices.DeleteFunc(s.Children, func(keyword jsontree.Node) bool { return t.saysNothing(keyword, s.Key) })
	for i := range s.Children {
		switch keyword := &s.Children[i]; keyword.Key {
		case "description":
			if keyword.Kind == '"' {
				keyword.Text = unindent(keyword.Text)
			}
		case "properties", "patternProperties", "$defs", "definitions", "anyOf", "oneOf", "allOf", "prefixItems":
			for j := range keyword.Children {
				t.trim(&keyword.Children[j])
			}
		case "items", "additionalProperties":
			t.trim(keyword)
		}
	}
	if t.reshapes {
		foldTypes(s)
	}
}

func (t trimmer) saysNothing(keyword jsontree.Node, name string) bool {
	switch keyword.Key {
	case "$schema":
		return !t.keepsDialect
	case "$comment":
		return true
	case "title": // generators repeat the name there
		title, name := strings.Join(search.Words(keyword.Text), ""), strings.Join(search.Words(name), "")
		return title == name || title == name+"arguments"
	case "description":
		return keyword.Kind == '"' && keyword.Text == ""
	case "default":
		return keyword.Kind == 'n'
	case "required":
		return keyword.Kind == '[' && len(keyword.Children) == 0
	}
	return false
}

// foldTypes writes anyOf [{type: a}, {type: b}] as type [a, b].
func foldTypes(s *jsontree.Node) {
	at := slices.IndexFunc(s.Children, func(keyword jsontree.Node) bool { return keyword.Key == "anyOf" })
	if at < 0 || len(s.Children[at].Children) == 0 || (schema{Node: *s}).has("type") {
		return
	}
	types := jsontree.Node{Kind: '[', Key: "type"}
	for _, choice := range s.Children[at].Children {
		name := schema{Node: choice}.text("type")
		if name == "" || len(choice.Children) > 1 || slices.ContainsFunc(types.Children, func(n jsontree.Node) bool { return n.Text == name }) {
			return
		}
		types.Children = append(types.Children, jsontree.Node{Kind: '"', Text: name})
	}
	s.Children[at] = types
}

// unindent removes a docstring's margin and spare blank lines.
func unindent(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	margin := len(text)
	for _, line := range lines[1:] {
		if words := strings.TrimLeft(line, " "); strings.TrimSpace(words) != "" {
			margin = min(margin, len(line)-len(words))
		}
	}
	for i, line := range lines {
		if lines[i] = strings.TrimRight(line, " \t\r"); i > 0 && lines[i] != "" {
			lines[i] = lines[i][min(margin, len(lines[i])):]
		}
	}
	return strings.Join(slices.CompactFunc(lines, func(a, b string) bool { return a == "" && b == "" }), "\n")
}
