// Package layouttest holds what the tests of every page renderer check.
package layouttest

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	_ "github.com/tare/tare/internal/seeded"
	"github.com/tare/tare/strategies/internal/document"
)

// A Renderer is the function under test.
type Renderer func(text string) (*document.Document, bool)

// Render returns the rendering of text, or nil, having checked that it is well
// formed and the same each time.
func (render Renderer) Render(t rapid.TB, text string) *document.Document {
	t.Helper()
	doc, ok := render(text)
	if !ok {
		return nil
	}
	for i, unit := range doc.Units {
		if unit.Text == "" || strings.HasSuffix(unit.Text, "\n") || !utf8.ValidString(unit.Text+unit.Aside) || unit.Parent < document.Root || unit.Parent >= i {
			t.Fatalf("unit %d of %q is malformed: %+v", i, text, unit)
		}
	}
	if again, _ := render(text); again.String() != doc.String() {
		t.Fatalf("%q was rendered in two ways", text)
	}
	return doc
}

// Expect checks a rendering against an outline, in which each unit stands as
// many tabs deep as it has ancestors, after a sign for its kind.
func (render Renderer) Expect(t *testing.T, text, outline string) *document.Document {
	t.Helper()
	doc := render.Render(t, text)
	if doc == nil {
		t.Fatalf("refused %q", text)
	}
	signs := [...]string{document.Heading: "H ", document.Label: "L ", document.Row: "R ", document.Control: "C ", document.Alert: "! ", document.Chrome: "~ "}
	var got strings.Builder
	for _, unit := range doc.Units {
		got.WriteByte('\n')
		for at := unit.Parent; at != document.Root; at = doc.Units[at].Parent {
			got.WriteByte('\t')
		}
		got.WriteString(signs[unit.Kind] + strings.ReplaceAll(unit.Text, "\n", "⏎"))
	}
	if got.String() != outline {
		t.Errorf("got%s\nwant%s", got.String(), outline)
	}
	return doc
}

// Refuses checks that none of the texts is taken for the format.
func (render Renderer) Refuses(t *testing.T, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if doc, ok := render(text); ok {
			t.Errorf("%.200q was rendered as %.200q", text, doc)
		}
	}
}

// KeepsWords nests templates at random, with a new word for each "§" and more
// templates for each "¶", and checks that the words are all shown, in order.
func (render Renderer) KeepsWords(t *testing.T, frame string, templates ...string) {
	rapid.Check(t, func(t *rapid.T) {
		text := frame
		for range 20 {
			text = strings.Replace(text, "¶", rapid.SampledFrom(templates).Draw(t, "template")+"¶", 1)
			if rapid.Bool().Draw(t, "close") && strings.Count(text, "¶") > 1 {
				text = strings.Replace(text, "¶", "", 1)
			}
		}
		text = strings.ReplaceAll(text, "¶", "")
		var words []string
		for strings.Contains(text, "§") {
			words = append(words, rapid.StringMatching(`w[a-z語]{2}[0-9]\.[0-9]0`).Draw(t, "word"))
			text = strings.Replace(text, "§", words[len(words)-1], 1)
		}
		doc := render.Render(t, text)
		if doc == nil {
			t.Fatalf("refused %q", text)
		}
		rest, found := doc.String(), false
		for _, word := range words {
			if _, rest, found = strings.Cut(rest, word); !found {
				t.Fatalf("%s is missing from\n%s\nrendered from\n%s", word, doc, text)
			}
		}
	})
}

// Time times the rendering of a piece repeated to each of two sizes, which
// shows whether the time is linear.
func (render Renderer) Time(b *testing.B, name, start, piece string) {
	for _, size := range []struct {
		name  string
		bytes int
	}{{"100KB", 100_000}, {"1MB", 1_000_000}} {
		text := start + strings.Repeat(piece, size.bytes/len(piece))
		b.Run(name+"/"+size.name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				render(text)
			}
		})
	}
}
