package lines

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/tare/tare/internal/seeded"
)

// splitsExactly checks that under any layout the units are the text, and know their place.
func splitsExactly(t interface{ Fatalf(string, ...any) }, text string) {
	for _, layout := range []Layout{Plain, Code, Diff, Markdown, Table, Log, Detect(text)} {
		doc := Split(text, layout)
		if doc.String() != text {
			t.Fatalf("as %s, %q became %q", layout, text, doc.String())
		}
		line := 0
		for i, unit := range doc.Units {
			if !unit.Continues {
				line++
			}
			if unit.Line != line || unit.Parent >= i {
				t.Fatalf("as %s, unit %d on line %d is %+v", layout, i, line, unit)
			}
			line += strings.Count(unit.Text, "\n")
		}
	}
}

func TestSplitChangesNothing(t *testing.T) {
	line := rapid.SampledFrom([]string{
		"", " ", "\r", "# Title", "```", "func f() {", "\treturn 1", "}", "a,b", `"a`, "1,2", "@@ -1 +1 @@", "diff --git a b", "+++ b",
		"12:00:00 ERROR x", "  ✔ passes", "│   └── file", strings.Repeat("long words. ", 200), strings.Repeat("汉", 900), strings.Repeat("\n", 2000),
	})
	rapid.Check(t, func(t *rapid.T) {
		splitsExactly(t, strings.Join(rapid.SliceOfN(line, 0, 60).Draw(t, "lines"), "\n"))
	})
}

func FuzzSplit(f *testing.F) {
	f.Add(strings.Repeat("a,b\n", 12))
	f.Add("# a\n\n```\nif x {\n\ty\n}\n```\n@@ -1 +1 @@\n12:00:00 took 5ms\n")
	f.Fuzz(func(t *testing.T, text string) { splitsExactly(t, text) })
}

func TestDetect(t *testing.T) {
	for text, want := range map[string]Layout{
		"id,name\n" + strings.Repeat("1,a\n", 9):                     Table,
		"def f(x):\n    # twice\n    y = x * 2\n    return y\n":      Code,
		"--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n":                    Diff,
		"## One\n\nText.\n\n## Two\n":                                Markdown,
		strings.Repeat("2026-01-01 10:00:00,123 INFO started\n", 9):  Log,
		"Dear reader, this is a letter.\nIt has two lines, no more.": Plain,
	} {
		if got := Detect(text); got != want {
			t.Errorf("%q is %s, want %s", text, got, want)
		}
	}
}
