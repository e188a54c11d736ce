package tidy

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	_ "github.com/tare/tare/internal/seeded"
)

func TestText(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"\x1b[1;31mFAIL\x1b[0m \x1b]8;;http://x\x1b\\here\x1b]8;;\a", "FAIL here"},
		{"a  \r\n\n\n==========\n\nb     c\n", "a\n\nb c"},
		{"retrying the request\nretrying the request\nretrying the request", "retrying the request [3 times]"},
		{"}\n}", "}\n}"},
		{"got 1 of 3\rgot 2 of 3\rgot 3 of 3\rerror: no space", "got 3 of 3\nerror: no space"},
		{"Downloading a 10%\nDownloading a 100%\nDownloading b 5%", "Downloading a 100%\nDownloading b 5%"},
		{"[=>  ] 30%\n[===>] 90%", "[===>] 90%"},
		{"Please note that it is not actually 5 in order to fit.", "it is not 5 to fit."},
	} {
		if got := Text(c.text); got != c.want {
			t.Errorf("Text(%q) = %q, want %q", c.text, got, c.want)
		}
	}
}

func TestTextLeavesAlone(t *testing.T) {
	for _, text := range []string{
		"cpu 10%\ncpu 20%",
		"NAME  PORT  STATE\nweb         up",
		"def f():\n    return \"a  b\"",
		"```\nx    = 1\n\n\n-----\n```",
		"a\tb\t\tc",
		"\x1b]unfinished 42",
	} {
		if got := Text(text); got != text {
			t.Errorf("Text(%q) = %q", text, got)
		}
	}
}

func TestNumbersNamesAndNegationsStay(t *testing.T) {
	kept := rapid.StringMatching(`not|never|no|[A-Z][a-z]{2,5}|-?[0-9]{1,20}(\.[0-9]+)?|日本語`)
	noise := rapid.SampledFrom([]string{" ", "   ", "\n", "\n\n\n", ".\n", " \x1b[32m", "\n-----\n", " basically ", "\t", "\r\n"})
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfDistinct(kept, rapid.ID).Draw(t, "words")
		var text strings.Builder
		for _, word := range words {
			text.WriteString(word + noise.Draw(t, "noise"))
		}
		rest := Text(text.String())
		for _, word := range words {
			var found bool
			if _, rest, found = strings.Cut(rest, word); !found {
				t.Fatalf("%q is gone from %q", word, Text(text.String()))
			}
		}
	})
}

func FuzzText(f *testing.F) {
	f.Add("\x1b[2K a  b 5%\rLoading 6%\n\n```\n=====\nx\nx")
	f.Fuzz(func(t *testing.T, text string) {
		if got := Text(text); len(got) > len(text) || utf8.ValidString(text) && !utf8.ValidString(got) {
			t.Fatalf("Text(%q) = %q", text, got)
		}
	})
}
