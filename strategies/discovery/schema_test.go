package discovery

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"
	"pgregory.net/rapid"

	_ "github.com/tare/tare/internal/seeded"
	"github.com/tare/tare/strategies"
)

func TestTrim(t *testing.T) {
	got := Trim(strategies.Tool{Name: "add_note", Description: "\n    Add a note.\n\n\n    Args:\n        title: its title\n    ", InputSchema: jsontext.Value(`{
		"$schema":"http://json-schema.org/draft-07/schema#","title":"add_noteArguments","type":"object","required":[],"properties":{
		"title":{"title":"Title","anyOf":[{"type":"string"},{"type":"null"}],"default":null},
		"n":{"title":"Copies to print","maximum":9007199254740993,"default":{"title":"n"}}}}`)})
	want := `{"type":"object","properties":{"title":{"type":["string","null"]},"n":{"title":"Copies to print","maximum":9007199254740993,"default":{"title":"n"}}}}`
	if string(got.InputSchema) != want || got.Description != "Add a note.\n\nArgs:\n    title: its title" {
		t.Errorf("got %q and %s", got.Description, got.InputSchema)
	}
}

func TestCheckNamesTheFault(t *testing.T) {
	tool := strategies.Tool{InputSchema: jsontext.Value(`{"required":["ids"],"additionalProperties":false,"properties":{
		"ids":{"type":"array","items":{"type":"integer"}},"mode":{"enum":["a","b"]}}}`)}
	for arguments, want := range map[string]string{
		`{}`:                    "arguments.ids is required",
		`{"ids":[1,"2"]}`:       "arguments.ids[1] must be of type integer",
		`{"ids":[],"mode":"c"}`: "arguments.mode is not one of its choices",
		`{"ids":[],"mod":"a"}`:  "arguments.mod is unknown",
	} {
		if err := Check(tool, jsontext.Value(arguments)); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", arguments, err, want)
		}
	}
}

// nest fills each hole of templates with another, and at last with a leaf.
func nest(t *rapid.T, templates, leaves []string) string {
	text := templates[0]
	for i := 0; strings.Contains(text, "□"); i++ {
		from := leaves
		if i < 6 && rapid.Bool().Draw(t, "deeper") {
			from = templates
		}
		text = strings.Replace(text, "□", rapid.SampledFrom(from).Draw(t, "part"), 1)
	}
	return text
}

func validator(t *rapid.T, text []byte) *jsonschema.Resolved {
	var s jsonschema.Schema
	if err := json.Unmarshal(text, &s); err != nil {
		t.Fatal(err)
	}
	resolved, err := s.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	return resolved
}

// The SDK's validator is the judge: trimming changes no verdict, and Check
// refuses nothing that is valid.
func TestTrimAndCheckAgreeWithAValidator(t *testing.T) {
	schemas := []string{
		`{"type":"object","properties":{"title":□,"default":□},"required":[]}`,
		`{"properties":{"title":□},"required":["title"],"additionalProperties":false}`,
		`{"anyOf":[□,□],"default":null}`, `{"oneOf":[□,□]}`, `{"allOf":[□]}`, `{"not":□}`,
		`{"type":"array","items":□,"title":"Title"}`, `{"prefixItems":[□],"items":□}`, `{"additionalProperties":□}`,
	}
	types := []string{`{"type":"string"}`, `{"type":"null"}`, `{"type":"integer","minimum":2}`, `{"enum":["a",{"title":""}]}`, `{}`, `{"const":{"default":null}}`}
	values := []string{`{"title":□}`, `{"title":□,"default":□}`, `[□,□]`, `{"default":□}`}
	rapid.Check(t, func(t *rapid.T) {
		tool := strategies.Tool{InputSchema: jsontext.Value(nest(t, schemas, types))}
		before, after := validator(t, tool.InputSchema), validator(t, Trim(tool).InputSchema)
		for range 20 {
			arguments := jsontext.Value(nest(t, values, []string{`"a"`, `""`, `null`, `1`, `2`, `{}`}))
			var value any
			if err := json.Unmarshal(arguments, &value); err != nil {
				t.Fatal(err)
			}
			valid := before.Validate(value) == nil
			if valid != (after.Validate(value) == nil) || valid && Check(tool, arguments) != nil {
				t.Fatalf("%s under %s: valid %v, Check %v, trimmed to %s", arguments, tool.InputSchema, valid, Check(tool, arguments), Trim(tool).InputSchema)
			}
		}
	})
}
