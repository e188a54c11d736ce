package markup

import (
	"strings"
	"testing"

	"github.com/tare/tare/strategies/internal/layout/layouttest"
)

var fromHTML, fromMarkdown, fromXML layouttest.Renderer = HTML, Markdown, XML

const page = `Contents of http://example.test/:
<!doctype html><title>Guide</title><style>p{}</style><script>go()</script>
<nav><h2>Menu</h2><a href="/">Home</a></nav>
<h1>Tea<a href="#tea">¶</a></h1>
<p>Boil <a href="/water">fresh
   water</a>, 10<sup>2</sup>&nbsp;ml, <b>5</b><b>10</b> <del>$9</del>:</p>
<ol start="3"><li>Pour<ul><li>slowly</li></ul></li><li>Wait</li></ol>
<h2>Kinds</h2>
<dl><dt>green</dt><dt>sencha</dt><dd><p>Mild.</p><pre>heat 70
  wait</pre></dd></dl>
<table><tr><th>Tea<th>Leaf<th>Price
<tr><td rowspan=2>black<td> a|b <td>1.10
<tr><td><td>2<tr><td colspan=2>none<td>0</table>
`

func TestHTML(t *testing.T) {
	doc := fromHTML.Expect(t, page, `
Contents of http://example.test/:
Guide
~ ## Menu
	~ Home
H # Tea
	Boil fresh water, 10^2 ml, 5 10 ~~$9~~:
		3. Pour
			 - slowly
		4. Wait
	H ## Kinds
		L green⏎sencha
			Mild.
			`+"```⏎heat 70⏎  wait⏎```"+`
		L Tea|Leaf|Price
			R black|a\|b|1.10
			R black||2
			R none||0`)
	if aside := doc.Units[5].Aside; aside != "fresh water: /water" {
		t.Errorf("aside = %q", aside)
	}
	if omitted := strings.Join(doc.Omitted, ", "); omitted != "markup, scripts, link targets" {
		t.Errorf("omitted = %q", omitted)
	}
}

func TestHTMLCutOff(t *testing.T) {
	fromHTML.Expect(t, "<html><p>Half a page.</p><a href=\"/x\n\n<error>Content truncated at 5000.</error>", `
Half a page.
! <error>Content truncated at 5000.</error>`)
	fromHTML.Expect(t, "1</td><td>2</td></tr><tr><td>3</td><td>4</td></tr></table><p>End</p>", `
R 1|2
R 3|4
End`)
}

func TestHTMLRefusals(t *testing.T) {
	fromHTML.Refuses(t,
		"a < b and c > d",
		`{"body":"<p>one</p><p>two</p>"}`,
		"function App() {\n  return (\n<div><p>a</p><p>b</p></div>\n);\n}",
		"Try this:\n```html\n<p>a</p><p>b</p>\n```",
		"<rss><item><title>a</title><guid>b</guid></item></rss>",
		"<html><script>state = {all: 'the data'}</script></html>",
		"<html>"+strings.Repeat("<div>", 100_000)+"deep",
	)
}

func TestHTMLKeepsEveryWord(t *testing.T) {
	fromHTML.KeepsWords(t, "<html><body>§ ¶", "§ ", "<p>§</p>", "<div>¶</div>", "<h2>§ ¶</h2>", "<ul><li>¶</li><li>§</li></ul>",
		"<dl><dt>§ ¶</dt><dd>¶</dd></dl>", "<table><tr><th>§</th></tr><tr><td>¶</td><td>§</td></tr></table>",
		"<pre>§\n §</pre>", `<a href="/x">§</a>`, "<nav>¶</nav>", "<blockquote>¶</blockquote>", `<img alt="§">`, "<br>", "<span>¶</span>")
}

const article = "# Tea\n\nBoil **fresh** [water](https://example.test/a_(b)) in a `kettle`, and then\nlet it cool, as in [Step 2](steps.html \"Cooling\"):\n\n" +
	"* pour\n  + slowly\n* wait\n\nKinds\n-----\n\n`green`\n:   Mild.\n\n    Very.\n\n" +
	"| Tea | Price |\n|---|---|\n| a\\|b | 1.10 | surplus |\n\n> name: my\\_tea\n> size: 2*3*4, *.go, __init__, <id>, f[i](x)\n\n```sh\n# brew  **now**\n```\n"

func TestMarkdown(t *testing.T) {
	want := `
H # Tea
	Boil fresh water in a kettle, and then let it cool, as in Step 2 (Cooling steps.html):
		- pour
			 + slowly
		- wait
	H ## Kinds
		L green
			Mild.
			Very.
		L Tea|Price
			R a\|b|1.10|surplus
		> name: my_tea⏎size: 2*3*4, *.go, __init__, <id>, f[i](x)
		` + "```sh⏎# brew  **now**⏎```"
	doc := fromMarkdown.Expect(t, article, want)
	if aside := doc.Units[1].Aside; aside != "water: https://example.test/a_(b)\nStep 2: steps.html" {
		t.Errorf("aside = %q", aside)
	}
	fromMarkdown.Expect(t, "\uFEFF"+strings.ReplaceAll(article, "\n", "\r\n"), want)
}

func TestMarkdownRefusals(t *testing.T) {
	fromMarkdown.Refuses(t,
		"# settings\nname: x\n# ports\n- 80\n- 443\n",
		"# powers\ndef f(a):\n    return a**2 + a**3\n",
		`[{"body":"**a** [b](/c) [d](/e)"}]`,
		"name,price\ntea,1\n",
	)
}

func TestMarkdownKeepsEveryWord(t *testing.T) {
	fromMarkdown.KeepsWords(t, "## §\n\n## §\n\n¶", "§ ", "§\n", "\n\n", "\n### §\n", "\n- § ¶", "\n  - §", "\n1. §", "\n> § ¶", " **§ ¶** ", " *§* ",
		" `§` ", " [§ ¶](/x) ", " ![§](/x) ", "\n| § | § |\n|--|--|\n| § | § |\n", "\n```\n§\n```\n", "\n    §\n", "\n§\n: §\n", "\n§\n===\n")
}

const feed = `<?xml version="1.0" encoding="ISO-8859-1"?>
<shop xmlns:x="urn:x"><!-- open -->
<tea id="007" note="a b"><x:name>A &amp; B</x:name><price>1.10</price></tea>
<tea id="8"><x:name><![CDATA[<C|D>]]></x:name><gone/></tea>
<p>Mixed <b>text</b></p><tea id="9`

func TestXML(t *testing.T) {
	fromXML.Expect(t, feed, `
<?xml version="1.0" encoding="ISO-8859-1"?>
L shop xmlns:x=urn:x:
	 <!-- open -->
	R  tea id=007 note="a b": x:name: A & B | price: 1.10
	R  tea id=8: x:name: "<C|D>" | gone
	L  p:
		  Mixed
		R   b: text
<tea id="9`)
	fromXML.Refuses(t, page, "<a><b></a></b><c/><c/><c/>", "<error>no</error>", strings.Repeat("<a>", 100_000))
}

func TestXMLKeepsEveryWord(t *testing.T) {
	fromXML.KeepsWords(t, "<r><a/><a/>¶</r>", "§ ", "<a>§</a>", `<b k="§">¶</b>`, "<c>¶</c>", "<!-- § -->", "<![CDATA[§]]>")
}

func FuzzHTML(f *testing.F)     { fuzz(f, fromHTML, page) }
func FuzzMarkdown(f *testing.F) { fuzz(f, fromMarkdown, article) }
func FuzzXML(f *testing.F)      { fuzz(f, fromXML, feed) }

func fuzz(f *testing.F, render layouttest.Renderer, seed string) {
	f.Add(seed)
	f.Fuzz(func(t *testing.T, text string) { render.Render(t, text) })
}

func BenchmarkMarkup(b *testing.B) {
	fromHTML.Time(b, "html", "<html>", page)
	fromHTML.Time(b, "html-links", "<html>", `<a href="/x"></a>`)
	fromHTML.Time(b, "html-spans", "<html><table>", `<tr><td rowspan=9999>x`)
	fromMarkdown.Time(b, "markdown", "", article)
	fromMarkdown.Time(b, "markdown-brackets", article, "[")
	fromMarkdown.Time(b, "markdown-stars", article, " *a")
	fromMarkdown.Time(b, "markdown-ticks", article, "`")
	fromMarkdown.Time(b, "markdown-quotes", article, "> ")
	fromXML.Time(b, "xml", "<r>", `<tea id="1"><name>Green</name><price>1.10</price></tea>`)
}
