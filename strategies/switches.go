package strategies

import (
	"strings"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/strategies/internal/document"
	"github.com/tare/tare/strategies/internal/lines"
	"github.com/tare/tare/strategies/internal/markup"
	"github.com/tare/tare/strategies/internal/records"
	"github.com/tare/tare/strategies/internal/tidy"
	"github.com/tare/tare/strategies/internal/toon"
)

// A toggle is a rewrite that is a strategy on its own, and a key of a policy
// that adds it to another.
type toggle struct {
	name    string
	setting func(Rule) *bool
	rewrite rewriter
	drops   bool // it may leave something out
}

var (
	smartJSON       = toggle{"smart_json_compression", func(r Rule) *bool { return r.SmartJSONCompression }, jsonToTOON, false}
	htmlToText      = toggle{"html_to_text", func(r Rule) *bool { return r.HTMLToText }, rendered(markup.HTML), true}
	markdownToText  = toggle{"markdown_to_text", func(r Rule) *bool { return r.MarkdownToText }, rendered(markup.Markdown), true}
	textCompression = toggle{"text_compression", func(r Rule) *bool { return r.TextCompression }, tidied, true}

	toggles = []toggle{smartJSON, htmlToText, markdownToText, textCompression}
)

// definition makes a strategy of the toggle. All that a rule has on run
// together, so it has nothing more to do itself.
func (t toggle) definition() definition {
	return definition{name: t.name, shape: func(*draft) {}}
}

// toggles returns those that run ahead of the rule's strategy. One that folds
// has its own renderers, which a setting can only switch off.
func (r Rule) toggles() []toggle {
	if d, _ := lookup(r.Strategy); d.folds {
		return nil
	}
	var on []toggle
	for _, t := range toggles {
		if setting := t.setting(r); isOn(setting) || setting == nil && r.Strategy == t.name {
			on = append(on, t)
		}
	}
	return on
}

// jsonToTOON gives TOON, or compact JSON where that is fewer tokens.
func jsonToTOON(d *draft, text string) (string, []string) {
	root, err := jsontree.Parse(text)
	if err != nil || len(root.Children) == 0 {
		return text, nil
	}
	compact := root.String()
	if encoded, ok := toon.Encode(&root); ok && d.count(encoded) < d.count(compact) {
		return encoded, nil
	}
	return compact, nil
}

func rendered(render func(string) (*document.Document, bool)) rewriter {
	return func(_ *draft, text string) (string, []string) {
		if doc, ok := render(text); ok && !isData(text) {
			return doc.String(), doc.Omitted
		}
		return text, nil
	}
}

func tidied(_ *draft, text string) (string, []string) {
	if isData(text) {
		return text, nil
	}
	return tidy.Text(text), []string{"spacing, repeats and filler"}
}

// isData reports whether a text is one whose every character may matter.
func isData(text string) bool {
	if _, ok := records.Find(text); ok {
		return true
	}
	layout := lines.Detect(text)
	return layout == lines.Diff || layout == lines.Table || layout == lines.Code && !strings.Contains(text, "</")
}
