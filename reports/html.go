package reports

import (
	"bytes"
	_ "embed"
	"fmt"
	"html"

	"github.com/tare/tare/reports/internal/chart"
)

//go:embed head.html
var pageHead string

// A page is HTML in the making. Package html/template is not used, because it
// has the linker keep every method of every type: 6 MB that each proxy maps.
type page struct{ bytes.Buffer }

// add writes markup, with the texts that it calls for escaped.
func (p *page) add(markup string, texts ...string) {
	escaped := make([]any, len(texts))
	for i, text := range texts {
		escaped[i] = html.EscapeString(text)
	}
	fmt.Fprintf(p, markup, escaped...)
}

func htmlPage(sections []section, policy []byte) ([]byte, error) {
	var p page
	p.WriteString(pageHead)
	p.add("<body>\n<main>\n<h1>tare report</h1>\n")
	for _, s := range sections {
		if s.file == "" && s.empty() {
			continue
		}
		p.add("<section>\n")
		if s.Title != "" {
			p.add("<h2>%s</h2>\n", Printable(s.Title))
		}
		if s.file != "" {
			if err := p.figures(s.chart); err != nil {
				return nil, err
			}
		}
		if len(s.Rows) > 0 {
			p.table(s.Table)
		}
		for _, note := range s.Notes {
			p.add("<p>%s</p>\n", Printable(note))
		}
		p.add("</section>\n")
	}
	p.add(`<section>
<h2>Policy</h2>
<p>Run it with <code>tare proxy --policy policy.yaml</code>.</p>
<pre tabindex="0">%s</pre>
</section>
</main>
</body>
</html>
`, string(policy))
	return p.Bytes(), nil
}

// figures writes a chart in each theme, of which the style sheet shows one.
func (p *page) figures(c chart.Chart) error {
	for _, theme := range chart.Themes {
		svg, err := c.SVG(theme)
		if err != nil {
			return err
		}
		p.add(`<figure class="%s" role="img" aria-label="%s">`, theme.Name, c.Title)
		p.Write(svg[bytes.Index(svg, []byte("<svg")):]) // the canvas has escaped all text
		p.add("</figure>\n")
	}
	return nil
}

func (p *page) table(t Table) {
	row := func(open, end string, cells []string) {
		p.add("<tr>")
		for i, cell := range cells {
			class := ""
			if i < t.Names {
				class = ` class="name"`
			}
			p.add(open+class+">%s"+end, Printable(cell))
		}
		p.add("</tr>\n")
	}
	p.add(`<div class="scroll" tabindex="0"><table>` + "\n<thead>\n")
	row(`<th scope="col"`, "</th>", t.Header)
	p.add("</thead>\n<tbody>\n")
	for _, cells := range t.Rows {
		row("<td", "</td>", cells)
	}
	p.add("</tbody>\n</table></div>\n")
}
