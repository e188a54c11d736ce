package jsonc

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	"github.com/tare/tare/internal/jsontree"
	_ "github.com/tare/tare/internal/seeded"
)

var standard = map[string]string{
	`{"a": 9007199254740993, "b": 1.10}`:           `{"a":9007199254740993,"b":1.10}`,
	"\uFEFF// top\r\n{ /* in */ \"a\": [1,],\r\n}": "\n{\"a\":[1]\n}",
	`{$a: 'it\'s "so"', é_1: "//", \u0061b: 0}`:    `{"$a":"it's \"so\"","é_1":"//","ab":0}`,
	`[0x1F, -0XA, +1, .5, 5., -.5e3, 1.e2, null]`:  `[31,-10,1,0.5,5,-0.5e3,1e2,null]`,
	`'\x41\ud83d\ude00\v\0\q'`:                     `"A😀\u000b\u0000q"`,
	"['a\\\r\nb', 2]":                              "[\"ab\",\n2]",
}

func TestStandardize(t *testing.T) {
	for text, want := range standard {
		if got, err := Standardize([]byte(text)); err != nil || string(got) != want {
			t.Errorf("Standardize(%q) = %q, %v; want %q", text, got, err, want)
		}
	}
}

var refused = map[string]string{
	"":                         "1:1: expected a value, found the end of the file",
	"{\n  \"é\": 1 \"b\": 2}":  `2:10: expected ',' or '}', found '"'`,
	"[1,,]":                    "1:4: expected a value, found ','",
	"{a 1}":                    "1:4: expected ':', found '1'",
	"{“a”: 1}":                 "1:2: expected a name, found '“'",
	"[01]":                     "1:2: expected a value, found '0'",
	"[+-1]":                    "1:2: expected a value, found '+'",
	"{} x":                     "1:4: expected the end of the file, found 'x'",
	"[1 /* ]":                  "1:4: expected ',' or ']', found a comment that is never closed",
	"['a\n']":                  "1:2: this string is never closed",
	`"\`:                       "1:1: this string is never closed",
	`"C:\users"`:               `1:1: this string has a bad escape (a backslash is written \\)`,
	"\"\xe9\"":                 "1:1: this string is not UTF-8",
	"[-Infinity]":              "1:2: -Infinity has no form in JSON",
	strings.Repeat("[", 1<<20): "1:1001: JSON nested deeper than 1000 levels",
}

func TestErrorsNameThePlace(t *testing.T) {
	for text, want := range refused {
		_, err := Standardize([]byte(text))
		if syntax, ok := errors.AsType[*SyntaxError](err); !ok || syntax.Error() != want {
			t.Errorf("Standardize(%.20q): %v; want %s", text, err, want)
		}
	}
}

func FuzzStandardize(f *testing.F) {
	for text := range standard {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		out, err := Standardize([]byte(text))
		if err == nil && !jsontext.Value(out).IsValid(jsontree.Lenient) {
			t.Fatalf("%q is not JSON", out)
		}
		if want, notJSON := jsontree.Parse(text); notJSON == nil {
			if got, _ := jsontree.Parse(string(out)); !reflect.DeepEqual(got, want) {
				t.Fatalf("JSON changed to %q: %v", out, err)
			}
		}
	})
}

// list draws an array of numbers in any layout.
func list(t *rapid.T) Source {
	gap := func() string {
		return rapid.SampledFrom([]string{"", " ", "\n  ", "\r\n\t", " /* a, b */ ", " // c,\n"}).Draw(t, "gap")
	}
	text := "[" + gap()
	for i, count := 0, rapid.IntRange(0, 5).Draw(t, "count"); i < count; i++ {
		if text += string(rune('0'+i)) + gap(); i < count-1 || rapid.Bool().Draw(t, "trailing") {
			text += "," + gap()
		}
	}
	return Source(text + "]")
}

func parsed(t *rapid.T, s Source) *Node {
	root, err := Parse(string(s))
	if err != nil {
		t.Fatalf("%q: %v", s, err)
	}
	return root
}

func TestRemovingAnInsertionRestoresTheBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := list(t)
		root := parsed(t, before)
		for _, edit := range []Edit{before.Prepend(root, `"x"`, `"x"`), before.Append(root, "", jsontext.Value(`["x"]`))} {
			after := before.Apply([]Edit{edit})
			grown := parsed(t, after)
			added := slices.DeleteFunc(slices.Clone(grown.Children), func(n *Node) bool { return n.Kind == Literal })
			if got := after.Apply(after.Remove(grown, added...)); len(added) == 0 || got != before {
				t.Fatalf("%q became %q, then %q", before, after, got)
			}
		}
	})
}

func TestRemoveKeepsTheRestAndTheComments(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := list(t)
		root := parsed(t, before)
		var gone []*Node
		var want []string
		for _, child := range root.Children {
			if rapid.Bool().Draw(t, "gone") {
				gone = append(gone, child)
			} else {
				want = append(want, child.Text)
			}
		}
		after := before.Apply(before.Remove(root, gone...))
		if !slices.Equal(parsed(t, after).Strings(), want) || strings.Count(string(after), "/") != strings.Count(string(before), "/") {
			t.Fatalf("%q became %q, want %v", before, after, want)
		}
	})
}
