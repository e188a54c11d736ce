package strategies

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tare/tare/strategies/internal/document"
	"github.com/tare/tare/strategies/internal/lines"
	"github.com/tare/tare/strategies/internal/reads"
	"github.com/tare/tare/strategies/internal/render"
)

// A view keeps whole the first few parts of at most so many bytes.
const shortPart, shortParts = 300, 4

// A rendering is a result's text as one document, which can be put back into
// the result's blocks whole or in part.
type rendering struct {
	result Result
	doc    *document.Document
	parts  []part
	format render.Format // of the largest part
}

// A part is a run of blocks that are rendered together, as when a server sends
// each row in a block of its own, and the units that it became.
type part struct {
	firstBlock, endBlock int
	firstUnit, endUnit   int
	unchanged            bool // the units are the text's own lines
	short                bool // such as a status line, which a view keeps whole
}

func newRendering(call Call, result Result, rule Rule) *rendering {
	r := &rendering{result: result, doc: &document.Document{}}
	verdict := reads.Judge(call.Tool.Name, call.Arguments)
	var linesBefore, size, editable, largest int
	for first := 0; first < len(result.Blocks); {
		block := result.Blocks[first]
		if block.Text == "" {
			first++
			continue
		}
		text, blocks := joined(result.Blocks[first:])
		doc, format := rule.render(text, block.Type == "resource" || verdict.Covers(text))
		r.add(doc, linesBefore, part{
			firstBlock: first, endBlock: first + blocks,
			unchanged: format != render.JSON && len(doc.Units) > 0 && doc.Units[0].Line > 0,
			short:     len(text) <= shortPart && len(r.parts) < shortParts,
		})
		if len(text) > largest {
			r.format, largest = format, len(text)
		}
		if doc.Editable {
			editable += len(text)
		}
		first += blocks
		size += len(text)
		linesBefore += strings.Count(text, "\n") + 1
	}
	// A line of status beside a long report does not make that a file.
	r.doc.Editable = editable*10 > size
	return r
}

// joined returns the text of the first block and of those that join it, and how many they are.
func joined(blocks []Block) (text string, n int) {
	texts := []string{blocks[0].Text}
	for _, next := range blocks[1:] {
		if !blocks[0].joins(next) {
			break
		}
		texts = append(texts, next.Text)
	}
	return strings.Join(texts, "\n"), len(texts)
}

// add appends a part's units. Lines are numbered through the whole result.
func (r *rendering) add(doc *document.Document, linesBefore int, p part) {
	p.firstUnit = len(r.doc.Units)
	r.doc.Graft(doc, document.Root)
	p.endUnit = len(r.doc.Units)
	if p.unchanged {
		for i := p.firstUnit; i < p.endUnit; i++ {
			r.doc.Units[i].Line += linesBefore
		}
	}
	r.parts = append(r.parts, p)
}

// render renders a text, unless a switch for its format is off.
func (r Rule) render(text string, exact bool) (*document.Document, render.Format) {
	if exact {
		return render.Exact(text), render.File
	}
	doc, format := render.Text(text)
	switches := map[render.Format]*bool{
		render.JSON: r.SmartJSONCompression, render.HTML: r.HTMLToText,
		render.Markdown: r.MarkdownToText, render.Log: r.TextCompression,
	}
	if isOff(switches[format]) || len(doc.Units) == 0 {
		return lines.Split(text, lines.Detect(text)), render.Format(lines.Plain)
	}
	return doc, format
}

// joins reports whether two blocks are text that differs in nothing else.
func (b Block) joins(next Block) bool {
	return b.Type == "text" && next.Type == "text" && next.Text != "" && !next.apart &&
		bytes.Equal(b.members.Without("text").JSON(), next.members.Without("text").JSON())
}

func (r *rendering) isUnchanged() bool {
	return !slices.ContainsFunc(r.parts, func(p part) bool { return !p.unchanged })
}

// whole returns the result with every part rendered.
func (r *rendering) whole() Result { return r.replace(r.text) }

// text returns a part's rendering, or "" if that is the text as it came.
func (r *rendering) text(p part) string {
	if p.unchanged {
		return ""
	}
	return (&document.Document{Units: r.doc.Units[p.firstUnit:p.endUnit]}).String()
}

// replace returns the result with each part's blocks as one, which holds the
// text that is given for it. A part that is given none stays.
func (r *rendering) replace(text func(part) string) Result {
	result := r.result
	result.Blocks = nil
	next := 0
	for _, p := range r.parts {
		if replacement := text(p); replacement != "" {
			result.Blocks = append(result.Blocks, r.result.Blocks[next:p.firstBlock+1]...)
			result.Blocks[len(result.Blocks)-1].Text = replacement
			next = p.endBlock
		}
	}
	result.Blocks = slices.Concat(result.Blocks, r.result.Blocks[next:])
	return result
}

// FormatOf names the format of a result, for reports.
func FormatOf(call Call, result Result) string {
	if format := newRendering(call, result.folded(), Rule{}).format; format != "" {
		return string(format)
	}
	return "other"
}
