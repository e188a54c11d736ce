package markup

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/tare/tare/strategies/internal/document"
	"github.com/tare/tare/strategies/internal/layout"
)

// HTML renders a page or a part of one, which may follow lines of prose and
// may be cut off at either end.
func HTML(text string) (*document.Document, bool) {
	preamble, body, ok := cutPreamble(text)
	if !ok || !utf8.ValidString(text) {
		return nil, false
	}
	body, notice := cutNotice(body)
	if !declaresHTML(body) {
		if !isHTMLFragment(body) || isMarkdown(strings.Split(text, "\n")) {
			return nil, false
		}
		body = reopenTable(body)
	}
	root, err := html.ParseWithOptions(strings.NewReader(body), html.ParseOptionEnableScripting(false))
	if err != nil { // nested too deeply
		return nil, false
	}
	w := htmlWriter{Page: pageAfter(preamble)}
	w.children(root)
	if w.shown < fewestBytes && w.scripts > 10*w.shown {
		return nil, false
	}
	w.Restart()
	w.Line(notice, document.Alert)
	return w.Document(), true
}

// fewestBytes is the least text of a page whose content is not in its scripts.
const fewestBytes = 100

// reopenTable mends a fragment that starts inside a table, whose cells the
// parser would run together.
func reopenTable(body string) string {
	before, _, _ := strings.Cut(body, "<table")
	if strings.Contains(before, "</td>") {
		return "<table><tr><td>" + body
	}
	return body
}

type htmlWriter struct {
	*layout.Page
	shown, scripts int // bytes of text, and of scripts left out
	articles       int // open elements within which a header or footer is content
}

func (w *htmlWriter) children(parent *html.Node) {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		w.node(n)
	}
}

func (w *htmlWriter) node(n *html.Node) {
	switch n.Type {
	case html.TextNode:
		w.text(n.Data)
	case html.ElementNode:
		// Styles often set neighbours apart: <b>5</b><b>10</b> is not 510.
		if before := n.PrevSibling; before != nil && before.Type == html.ElementNode && isWordy(w.Last()) && startsWordy(n) {
			w.Space()
		}
		if kind := w.regionOf(n); kind != document.Text {
			w.Region(kind, func() { w.element(n) })
		} else {
			w.element(n)
		}
	}
}

func (w *htmlWriter) text(text string) {
	if strings.Contains(text, "\u00a0") {
		text = strings.ReplaceAll(text, "\u00a0", " ")
	}
	w.shown += len(strings.TrimSpace(text))
	w.Write(text)
}

func isWordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func startsWordy(n *html.Node) bool {
	if n.DataAtom == atom.Sup || n.DataAtom == atom.Sub {
		return false
	}
	for n.FirstChild != nil {
		n = n.FirstChild
	}
	first, _ := utf8.DecodeRuneInString(n.Data)
	return n.Type == html.TextNode && isWordy(first)
}

// regionOf tells navigation and alerts from content.
func (w *htmlWriter) regionOf(n *html.Node) document.Kind {
	switch attribute(n, "role") {
	case "navigation", "banner", "contentinfo", "search", "menubar":
		return document.Chrome
	case "alert":
		return document.Alert
	}
	if n.DataAtom == atom.Nav || w.articles == 0 && n.DataAtom == atom.Footer {
		return document.Chrome
	}
	return document.Text
}

func (w *htmlWriter) element(n *html.Node) {
	body := func() { w.children(n) }
	switch n.DataAtom {
	case atom.Script:
		if n.FirstChild != nil {
			w.scripts += len(n.FirstChild.Data)
			w.Omit("scripts")
		}
	case atom.Style:
	case atom.Svg:
		w.Space()
		w.Inline(body)
		w.Space()
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		w.Heading(int(n.Data[1]-'0'), body)
	case atom.Main, atom.Article, atom.Section:
		w.articles++
		w.paragraph(body)
		w.articles--
	case atom.P, atom.Title, atom.Dl, atom.Hr, atom.Figure, atom.Form, atom.Details, atom.Aside, atom.Header, atom.Footer:
		w.paragraph(body)
	case atom.Div, atom.Address, atom.Center, atom.Figcaption, atom.Fieldset, atom.Legend, atom.Summary, atom.Caption, atom.Tr, atom.Td, atom.Th:
		w.SoftBreak()
		body()
		w.SoftBreak()
	case atom.Br:
		w.Newline()
	case atom.Blockquote:
		w.Introduced(func() { w.Item(">", body) })
	case atom.Ul, atom.Ol, atom.Menu:
		w.Introduced(func() { w.list(n) })
	case atom.Li:
		w.Item("-", body)
	case atom.Dt:
		w.Term(body)
	case atom.Dd:
		w.Definition(body)
	case atom.Pre, atom.Textarea:
		code := string(appendText(nil, n))
		w.shown += len(code)
		w.Code("", code)
	case atom.Table:
		w.table(n)
	default:
		w.phrase(n, body)
	}
}

// phrase writes an element that stands within a line.
func (w *htmlWriter) phrase(n *html.Node, body func()) {
	switch n.DataAtom {
	case atom.A:
		if target := attribute(n, "href"); !isPermalink(n, target) {
			w.Link(target, body)
		}
	case atom.Img:
		w.Link(attribute(n, "src"), func() { w.note("image", attribute(n, "alt")) })
	case atom.Input:
		w.input(n)
	case atom.Option, atom.Button, atom.Label, atom.Select:
		w.Space()
		body()
		if hasAttribute(n, "selected") {
			w.Write(" (selected)")
		}
		if n.DataAtom == atom.Option && n.NextSibling != nil {
			w.Verbatim(",")
		}
		w.Space()
	case atom.Sup, atom.Sub: // 10² is not 102
		if isWordy(w.Last()) && n.FirstChild != nil {
			w.Verbatim(map[atom.Atom]string{atom.Sup: "^", atom.Sub: "_"}[n.DataAtom])
		}
		body()
	case atom.Del, atom.S, atom.Strike:
		w.Verbatim("~~")
		body()
		w.Verbatim("~~")
	default:
		body()
	}
}

func (w *htmlWriter) paragraph(body func()) {
	w.Break()
	body()
	w.Break()
}

func (w *htmlWriter) list(list *html.Node) {
	number, step := 1, 1
	if hasAttribute(list, "reversed") {
		number, step = 0, -1
		for n := range list.ChildNodes() {
			if n.DataAtom == atom.Li {
				number++
			}
		}
	}
	number = numberAttribute(list, "start", number)
	for n := range list.ChildNodes() {
		if n.DataAtom != atom.Li || list.DataAtom != atom.Ol {
			w.node(n)
			continue
		}
		number = numberAttribute(n, "value", number)
		w.Item(strconv.Itoa(number)+".", func() { w.children(n) })
		number += step
	}
}

func (w *htmlWriter) input(n *html.Node) {
	switch attribute(n, "type") {
	case "hidden", "password":
	case "checkbox", "radio":
		if hasAttribute(n, "checked") {
			w.Write(" [x] ")
		} else {
			w.Write(" [ ] ")
		}
	default:
		w.note("input", attribute(n, "value"))
	}
}

// note writes text that an attribute holds, saying what it is.
func (w *htmlWriter) note(what, text string) {
	if text = strings.TrimSpace(text); text != "" {
		w.Write(" [" + what + ": " + text + "] ")
	}
}

// isPermalink recognises the lone sign that links a heading to itself.
func isPermalink(n *html.Node, target string) bool {
	only := n.FirstChild
	return strings.HasPrefix(target, "#") && only != nil && only == n.LastChild &&
		(only.Data == "¶" || only.Data == "#" || only.Data == "§" || only.Data == "🔗")
}

// appendText appends all the text within n, as written.
func appendText(text []byte, n *html.Node) []byte {
	switch {
	case n.Type == html.TextNode:
		return append(text, n.Data...)
	case n.DataAtom == atom.Script, n.DataAtom == atom.Style:
		return text
	case n.DataAtom == atom.Br:
		return append(text, '\n')
	}
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		text = appendText(text, child)
	}
	if (n.DataAtom == atom.Div || n.DataAtom == atom.P) && len(text) > 0 && text[len(text)-1] != '\n' {
		text = append(text, '\n')
	}
	return text
}

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

func hasAttribute(n *html.Node, name string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
}

func numberAttribute(n *html.Node, name string, otherwise int) int {
	if value := attribute(n, name); value != "" {
		if number, err := strconv.Atoi(value); err == nil {
			return number
		}
	}
	return otherwise
}
