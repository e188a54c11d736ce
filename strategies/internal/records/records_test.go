package records

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tare/tare/internal/jsontree"
	_ "github.com/tare/tare/internal/seeded"
)

func rendered(t interface{ Fatalf(string, ...any) }, text string) string {
	doc, ok := Render(text)
	if !ok {
		t.Fatalf("not rendered: %s", text)
	}
	return doc.String()
}

func TestRenderings(t *testing.T) {
	user := `{"login":"ann","id":7,"bio":"` + strings.Repeat("b", 200) + `","city":"` + strings.Repeat("c", 200) + `","x":1,"y":2,"stars":%d}`
	for text, want := range map[string]string{
		`{"b":1.10,"a":"1.10","c":"x, y","d":"","e":null,"f":"null","g.h":[1,"a"]}`:                                         `b: 1.10, a: "1.10", c: "x, y", d: "", e: null, f: "null", "g.h": [1, a]`,
		"Found 2:\n" + `{"a":1,"u":{"n":"x"}}` + "\n" + `{"a":2,"u":{"n":"y"},"b":[]}`:                                      "Found 2:\n[2]{a,u.n,b}:\n1,x,\n2,y,[]",
		`[{"a":1,"b":2},{"b":3,"a":4}]`:                                                                                     "[2]:\n - a: 1, b: 2\n - b: 3, a: 4",
		`{"body":"` + strings.Repeat(`a  \"b\"\n`, 20) + `"}`:                                                               "body: \"\"\"\n" + strings.Repeat("a  \"b\"\n", 20) + "\n\"\"\"",
		`{"html_url":"https://x.example/a","url":"https://api.x.example/a","keys_url":"https://api.x.example/a/keys{/id}"}`: "html_url: https://x.example/a, url: https://api.x.example/a",
		`{"author":` + fmt.Sprintf(user, 1) + `,"editor":` + fmt.Sprintf(user, 2) + `}`:                                     "editor: {login: ann, id: 7, stars: 2, the rest as in author}",
	} {
		if got := rendered(t, text); !strings.HasSuffix(got, want) {
			t.Errorf("%s:\n%s\nwant:\n%s", text, got, want)
		}
	}
}

func TestProseAndBrokenJSONAreNotTaken(t *testing.T) {
	for _, text := range []string{"", "42", "[1] A footnote that goes on and on.", `{"a":[1,2`, `{"a":"\ud800"}`, strings.Repeat("[", 2000) + strings.Repeat("]", 2000)} {
		if _, ok := Render(text); ok {
			t.Errorf("%.40q was taken for JSON", text)
		}
	}
}

// A table is read back here, cell by cell, and must be the list it came from.
func TestEveryCellStandsInItsRowAndColumn(t *testing.T) {
	value := rapid.SampledFrom([]string{"", `null`, `true`, `"true"`, `1.10`, `"1.10"`, `""`, `"word"`, `9007199254740993`, `"北京"`})
	rapid.Check(t, func(t *rapid.T) {
		columns := rapid.IntRange(1, 8).Draw(t, "columns")
		rows := rapid.SliceOfN(rapid.SliceOfN(value, columns, columns), 2, 6).Draw(t, "rows")
		var items []string
		for r, row := range rows {
			fields := []string{fmt.Sprintf(`"id":%d`, r)}
			for c, cell := range row {
				if cell != "" {
					fields = append(fields, fmt.Sprintf(`"c%d":%s`, c, cell))
				}
			}
			items = append(items, "{"+strings.Join(fields, ",")+"}")
		}
		lines := strings.Split(rendered(t, "["+strings.Join(items, ",")+"]"), "\n")
		_, header, tabular := strings.Cut(strings.TrimSuffix(lines[0], "}:"), "{")
		if !tabular {
			return
		}
		for r, row := range rows {
			got := map[string]string{}
			if shared, ok := strings.CutPrefix(lines[1], "in every row: "); ok {
				for field := range strings.SplitSeq(shared, ", ") {
					name, cell, _ := strings.Cut(field, ": ")
					got[name] = cell
				}
			}
			for c, cell := range strings.Split(lines[len(lines)-len(rows)+r], ",") {
				got[strings.Split(header, ",")[c]] = cell
			}
			for c, want := range row {
				if want == `"word"` || want == `"北京"` {
					want = strings.Trim(want, `"`)
				}
				if cell := got[fmt.Sprint("c", c)]; cell != want {
					t.Fatalf("row %d has c%d = %q, want %q:\n%s", r, c, cell, want, strings.Join(lines, "\n"))
				}
			}
		}
	})
}

func TestValuesComeInTheOrderWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var values []string
		var draw func(depth int) string
		draw = func(depth int) string {
			kind := rapid.IntRange(0, 3).Draw(t, "kind")
			if depth == 0 || kind < 2 && depth < 4 {
				values = append(values, fmt.Sprintf("v%dv", len(values)))
				return string(jsontree.Quote(values[len(values)-1] + strings.Repeat("\nmore text", kind*30)))
			}
			parts := make([]string, rapid.IntRange(1, 4).Draw(t, "size"))
			for i := range parts {
				if parts[i] = draw(depth - 1); kind == 2 {
					parts[i] = fmt.Sprintf(`"k%d":%s`, i, parts[i])
				}
			}
			if kind == 2 {
				return "{" + strings.Join(parts, ",") + "}"
			}
			return "[" + strings.Join(parts, ",") + "]"
		}
		text := rendered(t, draw(4))
		rest := text
		for _, value := range values {
			_, after, found := strings.Cut(rest, value)
			if !found || strings.Count(text, value) != 1 {
				t.Fatalf("%s is missing, doubled or out of order in:\n%s", value, text)
			}
			rest = after
		}
	})
}

func FuzzRender(f *testing.F) {
	f.Add(`{"a":[{"b":1,"url":"https://a.example/b/c"},{"b":2.50,"c":{"d":null}}],"e":"x\ny"}`)
	f.Fuzz(func(t *testing.T, text string) {
		doc, ok := Render(text)
		if !ok {
			return
		}
		found, _ := Find(text)
		shown := doc.String()
		var check func(node *jsontree.Node)
		check = func(node *jsontree.Node) {
			if node.Kind == '0' && !strings.Contains(shown, node.Text) {
				t.Fatalf("%s is missing from:\n%s", node.Text, shown)
			}
			for i := range node.Children {
				check(&node.Children[i])
			}
		}
		check(&found.Root)
	})
}
