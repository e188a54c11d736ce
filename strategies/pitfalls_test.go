package strategies_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tare/tare/strategies"
)

func TestEmptyValuesPassUnchanged(t *testing.T) {
	for _, name := range strategies.Names() {
		for _, text := range []string{`{}`, `[]`, `""`, ``} {
			if got := shapeText(t, name, query, text); got != text {
				t.Errorf("%s made %q of %q", name, got, text)
			}
		}
	}
}

func TestNullAbsentAndDigitsStayAsWritten(t *testing.T) {
	rows := `[{"id":9007199254740993,"price":1.10,"admin":true},{"id":2,"price":null},{"id":3},` +
		repeat(60, ",", func(i int) string { return fmt.Sprintf(`{"id":%d,"price":"%d"}`, 10+i, i) }) + `]`
	wantAll(t, shapeText(t, "compact", query, rows), "{id,price,admin}:\n9007199254740993,1.10,true\n2,null,\n3,,\n10,\"0\",\n")
	for _, text := range []string{`[{"a":1,"b":null},{"a":2}]`, `[{"name":"a","admin":true},{"name":"b"}]`, `{"a":{"b":{"c":[1.10,9007199254740993]}}}`} {
		if got := shapeText(t, "smart_json_compression", query, text); got != text {
			t.Errorf("%s became %s, though compact JSON is smaller", text, got)
		}
	}
}

func TestCSVKeepsItsRowsInOrder(t *testing.T) {
	csv := "path,line,note\n" + repeat(100, "\n", func(i int) string { return fmt.Sprintf("src/a.go:%d,%d,same", 100-i, i) })
	for _, name := range []string{"compact", "text_compression", "markdown_to_text"} {
		if got := shapeText(t, name, query, csv); got != csv {
			t.Errorf("%s changed it:\n%.300s", name, got)
		}
	}
}

func TestACutFallsBetweenCharacters(t *testing.T) {
	for _, text := range []string{strings.Repeat("a", 3071) + strings.Repeat("😀", 30_000), strings.Repeat("汉字", 40_000)} {
		for _, name := range []string{"truncate", "preview", "default"} {
			if got := shapeText(t, name, query, text); len(got) >= len(text) || !utf8.ValidString(got) {
				t.Errorf("%s gave %d bytes, valid = %t", name, len(got), utf8.ValidString(got))
			}
		}
	}
}

func TestOneLongLineIsCountedInCharacters(t *testing.T) {
	const size = 100_000
	shaped := saver(t, "default").ShapeResult(query, strategies.TextResult(strings.Repeat("wörd ", size/5))).Result
	shown := strings.TrimPrefix(shaped.Blocks[0].Text, "[part of line 1]\n")
	wantAll(t, shaped.Blocks[1].Text, fmt.Sprintf("Left out: %d of %d characters.", size-utf8.RuneCountInString(shown), size))
}

func TestTheSameResultIsShownAgain(t *testing.T) {
	s := saver(t, "default")
	for range 2 {
		if got := s.ShapeResult(fileRead, strategies.TextResult(program(100))).Result.Text(); got != program(100) {
			t.Fatalf("got %.200s", got)
		}
	}
}

func TestOwnDefinitionsAreTiny(t *testing.T) {
	tool := strategies.Tool{Name: "t", InputSchema: []byte(`{"type":"object","properties":{"a":{"type":"string"}}}`)}
	shaped, added := saver(t, "default").ShapeTools("s", []strategies.Tool{tool})
	if n := count(string(added[0].JSON())); n >= 200 {
		t.Errorf("expand_content takes %d tokens", n)
	}
	if n := count(string(shaped[0].JSON())) - count(string(tool.JSON())); n <= 0 || n >= 25 {
		t.Errorf("looking_for takes %d tokens", n)
	}
	if _, added := saver(t, "minify").ShapeTools("s", nil); len(added) > 0 {
		t.Error("minify adds a tool that it never needs")
	}
}

func TestLookingForIsTakenOnlyWhereItWasAdded(t *testing.T) {
	const arguments = `{"n":9007199254740993,"looking_for":"x"}`
	plain := strategies.Tool{Name: "t", InputSchema: []byte(`{"type":"object"}`)}
	own := strategies.Tool{Name: "t", InputSchema: []byte(`{"type":"object","properties":{"looking_for":{"type":"string"}}}`)}
	if c := strategies.NewCall(saver(t, "default"), "s", plain, []byte(arguments)); c.LookingFor != "x" || string(c.Arguments) != `{"n":9007199254740993}` {
		t.Errorf("got %q and %s", c.LookingFor, c.Arguments)
	}
	for policy, tool := range map[string]strategies.Tool{"default": own, "raw": plain, "looking_for: false": plain} {
		if c := strategies.NewCall(saver(t, policy), "s", tool, []byte(arguments)); c.LookingFor != "" || string(c.Arguments) != arguments {
			t.Errorf("%s: got %q and %s", policy, c.LookingFor, c.Arguments)
		}
	}
}
