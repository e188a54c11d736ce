package markup

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tare/tare/strategies/internal/document"
	"github.com/tare/tare/strategies/internal/layout"
)

// deepestBlock bounds the nesting of lists and quotes. Deeper marks stay as text.
const deepestBlock = 16

// Markdown renders Markdown. It is more timid than a CommonMark parser, since
// servers write it loosely: __init__, <name>, a row's surplus cells and the
// lines of "key: value" all stay as they are.
func Markdown(text string) (*document.Document, bool) {
	body, notice := cutNotice(strings.TrimPrefix(text, "\uFEFF"))
	lines := strings.Split(strings.ReplaceAll(body, "\r\n", "\n"), "\n")
	if startsJSON(body) || !isMarkdown(lines) || !utf8.ValidString(text) {
		return nil, false
	}
	w := markdownWriter{Page: pageAfter("")}
	w.blocks(lines)
	w.Restart()
	w.Line(notice, document.Alert)
	return w.Document(), true
}

type markdownWriter struct {
	*layout.Page
	depth int
}

// blocks writes lines, which it may overwrite. Each method that it calls
// writes the block that they start with, and returns how many that took.
func (w *markdownWriter) blocks(lines []string) {
	w.depth++
	for len(lines) > 0 {
		lines = lines[w.block(lines):]
	}
	w.depth--
}

func (w *markdownWriter) block(lines []string) int {
	line := strings.TrimSpace(lines[0])
	level, title := headingOf(line)
	switch nestable := w.depth < deepestBlock; {
	case line == "", isRule(line):
		return 1
	case isFence(line):
		return w.fenced(lines)
	case indentOf(lines[0]) >= 4 && markerOf(line) == "":
		return w.indented(lines)
	case level > 0:
		w.Heading(level, func() { w.inline(title) })
		return 1
	case line[0] == '|' || len(lines) > 1 && isTableRule(lines[1]):
		return w.table(lines)
	case nestable && (line == ">" || strings.HasPrefix(line, "> ")):
		return w.quote(lines)
	case nestable && markerOf(line) == ":":
		return w.item(lines)
	case nestable && markerOf(line) != "":
		return w.list(lines)
	}
	return w.paragraph(lines)
}

func (w *markdownWriter) fenced(lines []string) int {
	open := strings.TrimSpace(lines[0])
	language := strings.TrimLeft(open, open[:1])
	fence := open[:len(open)-len(language)]
	end := 1
	for ; end < len(lines); end++ {
		if line := strings.TrimSpace(lines[end]); strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == "" {
			break
		}
	}
	if code := strings.Join(lines[1:end], "\n"); strings.TrimSpace(code) != "" && len(language) <= longestLanguage {
		w.Code(language, code)
	} else {
		w.Line(language, document.Text)
		w.Code("", code)
	}
	return min(end+1, len(lines))
}

// longestLanguage bounds what is repeated on each piece of a long block of code.
const longestLanguage = 40

func (w *markdownWriter) indented(lines []string) int {
	end := 0
	for ; end < len(lines) && (isBlank(lines[end]) || indentOf(lines[end]) >= 4); end++ {
		lines[end] = dedent(lines[end], 4)
	}
	code := strings.Join(lines[:end], "\n")
	if strings.Contains(code, "](") && w.depth < deepestBlock { // indented by a converter, and not code
		w.blocks(lines[:end])
	} else {
		w.Code("", code)
	}
	return end
}

func (w *markdownWriter) quote(lines []string) int {
	end := 0
	for ; end < len(lines); end++ {
		rest, quoted := strings.CutPrefix(strings.TrimSpace(lines[end]), ">")
		if !quoted || rest != "" && rest[0] != ' ' {
			break
		}
		lines[end] = strings.TrimPrefix(rest, " ")
	}
	w.Introduced(func() { w.Item(">", func() { w.blocks(lines[:end]) }) })
	return end
}

func (w *markdownWriter) list(lines []string) int {
	end := 0
	w.Introduced(func() {
		for end < len(lines) && markerOf(strings.TrimSpace(lines[end])) != "" && !isRule(lines[end]) {
			end += w.item(lines[end:])
		}
	})
	return end
}

// item writes a list item or a definition, with the lines indented under it.
func (w *markdownWriter) item(lines []string) int {
	indent, first := indentOf(lines[0]), strings.TrimSpace(lines[0])
	marker := markerOf(first)
	lines[0] = strings.TrimSpace(first[len(marker):])
	width := indent + min(len(first)-len(lines[0]), len(marker)+3)
	end := 1
	for ; end < len(lines) && (isBlank(lines[end]) || indentOf(lines[end]) > indent); end++ {
		lines[end] = dedent(lines[end], width)
	}
	body := func() { w.blocks(lines[:end]) }
	switch marker {
	case ":":
		w.Definition(body)
	case "*":
		w.Item("-", body)
	default:
		w.Item(marker, body)
	}
	return end
}

func (w *markdownWriter) table(lines []string) int {
	end := 0
	w.Introduced(func() {
		for ; end < len(lines) && (end == 0 || strings.Contains(lines[end], "|")); end++ {
			if isTableRule(lines[end]) || strings.Trim(lines[end], "| ") == "" {
				continue
			}
			cells := cellsOf(lines[end])
			header := end+1 < len(lines) && isTableRule(lines[end+1])
			w.Row(header, len(cells), func(column int) { w.inline(strings.ReplaceAll(cells[column], `\|`, "|")) })
		}
	})
	return end
}

func cellsOf(row string) []string {
	row = strings.TrimPrefix(strings.TrimSpace(row), "|")
	cells := make([]string, 0, strings.Count(row, "|")+1)
	start := 0
	for i := 0; i < len(row); i++ {
		switch row[i] {
		case '\\':
			i++
		case '|':
			cells, start = append(cells, strings.TrimSpace(row[start:i])), i+1
		}
	}
	if start < len(row) {
		cells = append(cells, strings.TrimSpace(row[start:]))
	}
	return cells
}

func (w *markdownWriter) paragraph(lines []string) int {
	var text strings.Builder
	text.WriteString(strings.TrimSpace(lines[0]))
	end := 1
	for ; end < len(lines) && !startsBlock(lines[end:]); end++ {
		line := strings.TrimSpace(lines[end])
		if isWrapped(lines[end-1], line) {
			text.WriteByte(' ')
		} else {
			text.WriteByte('\n')
		}
		text.WriteString(line)
	}
	body, next := func() { w.inline(text.String()) }, ""
	if end < len(lines) {
		next = strings.TrimSpace(lines[end])
	}
	switch {
	case end == 1 && isRule(next) && next[0] == '=':
		w.Heading(1, body)
	case end == 1 && isRule(next) && next[0] == '-':
		w.Heading(2, body)
	case markerOf(next) == ":":
		w.Term(body)
	default:
		w.Break()
		body()
		w.Break()
	}
	return end
}

func startsBlock(lines []string) bool {
	line := strings.TrimSpace(lines[0])
	level, _ := headingOf(line)
	return line == "" || level > 0 || line[0] == '|' || strings.HasPrefix(line, "> ") || isFence(line) || isRule(line) ||
		markerOf(line) != "" || len(lines) > 1 && isTableRule(lines[1])
}

// isWrapped reports whether next goes on with the sentence in line.
func isWrapped(line, next string) bool {
	const shortest, margin, longest = 24, 72, 100
	word, _, _ := strings.Cut(next, " ")
	if len(line) < shortest || strings.Count(line, " ") < 2 || strings.HasSuffix(line, "  ") || strings.HasSuffix(word, ":") || strings.Contains(word, "=") {
		return false
	}
	first, _ := utf8.DecodeRuneInString(next)
	if unicode.IsUpper(first) || first == '[' { // only if the word would not have fitted
		return len(line)+len(word) >= margin && len(line) <= longest && !strings.HasSuffix(line, ":")
	}
	return unicode.IsLetter(first) || first == '`' || first == '(' || strings.HasSuffix(line, ",")
}
