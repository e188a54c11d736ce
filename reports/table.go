package reports

import (
	"slices"
	"strings"
	"unicode"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"
)

// A Table is figures with the words that explain them. Any of its strings may
// hold a name from a server: each rendering keeps them plain text.
type Table struct {
	Title  string
	Header []string
	Rows   [][]string
	Names  int // how many columns, from the left, hold names and not figures
	Notes  []string
}

// textWidth is where notes wrap on a terminal.
const textWidth = 100

// Add appends a row.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, cells) }

func (t Table) empty() bool { return len(t.Rows)+len(t.Notes) == 0 }

// Text renders the table for a terminal, ending with a line break.
func (t Table) Text() string {
	var lines []string
	if t.Title != "" {
		lines = append(lines, Printable(t.Title))
	}
	if len(t.Rows) > 0 {
		w := t.writer(Printable)
		w.SetStyle(table.Style{
			Box:     table.BoxStyle{PaddingLeft: "  ", MiddleHorizontal: "─"},
			Options: table.Options{SeparateHeader: true},
		})
		w.SuppressTrailingSpaces()
		lines = append(lines, w.Render())
	}
	for _, note := range t.Notes {
		for line := range strings.Lines(text.WrapSoft(Printable(note), textWidth)) {
			lines = append(lines, strings.TrimRight(line, " \n"))
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

// Markdown renders the table under a heading, ending with a line break.
func (t Table) Markdown() string {
	var blocks []string
	if t.Title != "" {
		blocks = append(blocks, "## "+escapeMarkdown(t.Title))
	}
	if len(t.Rows) > 0 {
		blocks = append(blocks, t.writer(escapeMarkdown).RenderMarkdown())
	}
	for _, note := range t.Notes {
		blocks = append(blocks, escapeMarkdown(note))
	}
	return strings.Join(blocks, "\n\n") + "\n"
}

func (t Table) writer(escape func(string) string) table.Writer {
	row := func(cells []string) (row table.Row) {
		for _, cell := range cells {
			row = append(row, escape(cell))
		}
		return row
	}
	w := table.NewWriter()
	w.AppendHeader(row(t.Header))
	for _, cells := range t.Rows {
		w.AppendRow(row(cells))
	}
	var figures []table.ColumnConfig
	for i := t.Names; i < len(t.Header); i++ {
		figures = append(figures, table.ColumnConfig{Number: i + 1, Align: text.AlignRight, AlignHeader: text.AlignRight})
	}
	w.SetColumnConfigs(figures)
	return w
}

// without returns the table less the column with this heading.
func (t Table) without(heading string) Table {
	i := slices.Index(t.Header, heading)
	t.Header = slices.Delete(t.Header, i, i+1)
	for j, row := range t.Rows {
		t.Rows[j] = slices.Delete(row, i, i+1)
	}
	return t
}

// Printable replaces whatever could move a cursor, reorder text or break XML.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// escapeMarkdown leaves "|" to the table's writer, and an underscore inside a
// word alone, as it marks nothing up there.
func escapeMarkdown(s string) string {
	var b strings.Builder
	runes := []rune(Printable(s))
	inWord := func(i int) bool {
		return 0 <= i && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	for i, r := range runes {
		if strings.ContainsRune("\\`*[]<>&~#$@", r) || r == '_' && (!inWord(i-1) || !inWord(i+1)) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}
