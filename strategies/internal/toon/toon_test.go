package toon

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tare/tare/internal/jsontree"
	_ "github.com/tare/tare/internal/seeded"
)

func parse(t *testing.T, text string) *jsontree.Node {
	t.Helper()
	node, err := jsontree.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return &node
}

func TestEncode(t *testing.T) {
	for _, c := range []struct {
		json, want string
		exact      bool
	}{
		{`[{"a":1,"b":null},{"a":2}]`, "[2]:\n  - a: 1\n    b: null\n  - a: 2", true},
		{`[{"name":"a","admin":true},{"name":"b"}]`, "[2]:\n  - name: a\n    admin: true\n  - name: b", true},
		{`{"id":9007199254740993,"v":1.10,"s":"1.10"}`, "id: 9007199254740993\nv: 1.10\ns: \"1.10\"", true},
		{`[{"a":1,"b":{"c":2}},{"a":3,"b":{"c":4}}]`, "[2]{a,b{c}}:\n  1,2\n  3,4", true},
		{`[{"a":1,"b":2},{"b":3,"a":4}]`, "[2]{a,b}:\n  1,2\n  4,3", false},
		{`{"a":1,"a":2}`, "a: 1\na: 2", false},
		{`[1.5e3,-0,1e400]`, "[3]: 1500,0,1e400", false},
	} {
		if got, exact := Encode(parse(t, c.json)); got != c.want || exact != c.exact {
			t.Errorf("%s: got %q, %v; want %q, %v", c.json, got, exact, c.want, c.exact)
		}
	}
}

// values draws from few keys, so that tables come up often.
func values(depth int) *rapid.Generator[string] {
	text := rapid.OneOf(rapid.String(), rapid.StringMatching(`[-a#:,"\\\[\]{} \n\t0-9e.+]{0,4}|true|null`))
	quoted := rapid.Map(text, func(s string) string { return string(jsontree.Quote(s)) })
	scalar := rapid.OneOf(quoted, rapid.StringMatching(`true|false|null|-?[1-9][0-9]{0,24}(\.[0-9]{1,4})?`))
	if depth == 0 {
		return scalar
	}
	inner := values(depth - 1)
	array := rapid.Map(rapid.SliceOfN(inner, 0, 3), func(items []string) string { return "[" + strings.Join(items, ",") + "]" })
	object := rapid.Custom(func(t *rapid.T) string {
		keys := []string{`"a"`, `"b"`, quoted.Draw(t, "key")}[:rapid.IntRange(0, 3).Draw(t, "size")]
		for i := range keys {
			keys[i] += ":" + inner.Draw(t, "value")
		}
		return "{" + strings.Join(keys, ",") + "}"
	})
	return rapid.OneOf(object, array, scalar)
}

func TestNoValueChanges(t *testing.T) {
	documents := rapid.SliceOfN(values(3), 10, 10)
	rapid.Check(t, func(t *rapid.T) {
		for _, text := range documents.Draw(t, "json") {
			checkRoundTrip(t, text)
		}
	})
}

func FuzzEncode(f *testing.F) {
	f.Add(`{"x":{"a":{"k":1},"b":{"k":"-"}},"y":[[1],{"z":[{"q":null}]},{},[]]}`)
	f.Fuzz(func(t *testing.T, text string) { checkRoundTrip(t, text) })
}

func checkRoundTrip(t rapid.TB, text string) {
	node, err := jsontree.Parse(text)
	if err != nil {
		return
	}
	if encoded, exact := Encode(&node); exact {
		if got := decode(encoded); got != node.String() {
			t.Fatalf("%s became\n%s\nwhich reads as %s", node.String(), encoded, got)
		}
	}
}

// What follows reads TOON back into compact JSON, sharing nothing with the encoder.

const quotedPattern = `"(?:[^"\\]|\\.)*"`

var (
	headerPattern = regexp.MustCompile(`^(` + quotedPattern + `|[\w.]*)(?:\[(\d+)(:?)\](\{(?:` + quotedPattern + `|[^":])*\})?)?:(?: (.*))?$`)
	cellPattern   = regexp.MustCompile(quotedPattern + `|[{}]|[^,{}]+`)
	barePattern   = regexp.MustCompile(`^(true|false|null|\[\]|-?\d+(\.\d+)?([eE][-+]?\d+)?)$`)
)

type reader struct{ lines []string }

func decode(text string) string {
	header := headerPattern.FindStringSubmatch(strings.SplitN(text, "\n", 2)[0])
	r := reader{strings.Split(text, "\n")}
	switch {
	case text == "":
		return "{}"
	case header == nil:
		return scalarJSON(text)
	case header[1] == "":
		r.lines = r.lines[1:]
		return r.value(header, 0)
	}
	return r.object(0)
}

func keyJSON(token string) string {
	if token[0] == '"' {
		token = jsontree.Unquote([]byte(token))
	}
	return string(jsontree.Quote(token))
}

func scalarJSON(token string) string {
	if barePattern.MatchString(token) {
		return token
	}
	return keyJSON(token)
}

func (r *reader) next(depth int) string {
	line := r.lines[0][2*depth:]
	r.lines = r.lines[1:]
	return line
}

func (r *reader) object(depth int) string {
	var members []string
	for len(r.lines) > 0 && strings.HasPrefix(r.lines[0], strings.Repeat("  ", depth)) {
		header := headerPattern.FindStringSubmatch(r.next(depth))
		members = append(members, keyJSON(header[1])+":"+r.value(header, depth))
	}
	return "{" + strings.Join(members, ",") + "}"
}

func (r *reader) value(header []string, depth int) string {
	count, keyed, columns, inline := header[2], header[3] != "", header[4], header[5]
	if count == "" && inline == "" {
		return r.object(depth + 1)
	} else if count == "" {
		return scalarJSON(inline)
	}
	length, _ := strconv.Atoi(count)
	items, cells := make([]string, length), cellPattern.FindAllString(inline, -1)
	for i := range items {
		switch {
		case inline != "":
			items[i] = scalarJSON(cells[i])
		case keyed:
			row := headerPattern.FindStringSubmatch(r.next(depth + 1))
			items[i] = keyJSON(row[1]) + ":" + rowJSON(columns, row[5])
		case columns != "":
			items[i] = rowJSON(columns, r.next(depth+1))
		default:
			items[i] = r.item(depth + 1)
		}
	}
	if keyed {
		return "{" + strings.Join(items, ",") + "}"
	}
	return "[" + strings.Join(items, ",") + "]"
}

func (r *reader) item(depth int) string {
	line := strings.TrimPrefix(r.next(depth), "- ")
	switch header := headerPattern.FindStringSubmatch(line); {
	case line == "-":
		return "{}"
	case header == nil:
		return scalarJSON(line)
	case header[1] == "":
		return r.value(header, depth)
	}
	r.lines = append([]string{strings.Repeat("  ", depth+1) + line}, r.lines...)
	return r.object(depth + 1)
}

func rowJSON(columns, row string) (out string) {
	names, cells := cellPattern.FindAllString(columns, -1), cellPattern.FindAllString(row, -1)
	for i, name := range names {
		if name == "{" || name == "}" {
			out += name
			continue
		}
		if names[i-1] != "{" {
			out += ","
		}
		if out += keyJSON(name) + ":"; names[i+1] != "{" {
			out, cells = out+scalarJSON(cells[0]), cells[1:]
		}
	}
	return out
}
