// Package lines divides text into units without changing a byte of it: the
// document's String is the text. The division follows what the text seems to
// be, and a wrong guess only makes a search less sharp.
package lines

import (
	"strings"

	"github.com/tare/tare/strategies/internal/document"
)

// unitBytes is about sixty tokens: enough to stand alone, and cheap to show in vain.
const unitBytes = 260

// A Layout is the way that a text is built.
type Layout string

// The layouts, named as reports show them.
const (
	Plain    Layout = "text"
	Code     Layout = "code"
	Diff     Layout = "diff"
	Markdown Layout = "markdown"
	Table    Layout = "csv"
	Log      Layout = "log"
)

// Split divides a text of a given layout.
func Split(text string, layout Layout) *document.Document {
	s := &splitter{text: text, doc: &document.Document{Editable: layout == Code || layout == Diff}}
	for at := 0; at <= len(text); {
		s.starts = append(s.starts, at)
		next := strings.IndexByte(text[at:], '\n')
		if next < 0 {
			break
		}
		at += next + 1
	}
	if layout == Table || layout == Log {
		s.doc.Units = make([]document.Unit, 0, len(s.starts))
	}
	switch layout {
	case Diff:
		s.diff()
	case Markdown:
		s.markdown()
	case Table:
		s.table()
	case Log:
		s.log()
	default:
		s.nested(0, len(s.starts), document.Root, 0)
	}
	return s.doc
}

type splitter struct {
	text   string
	starts []int // of each line
	doc    *document.Document
}

// span returns the lines from one up to another, without the last newline.
func (s *splitter) span(from, to int) string {
	if to == len(s.starts) {
		return s.text[s.starts[from]:]
	}
	return s.text[s.starts[from] : s.starts[to]-1]
}

func (s *splitter) line(i int) string { return s.span(i, i+1) }

func (s *splitter) blank(i int) bool { return strings.TrimSpace(s.line(i)) == "" }

// pastBlanks returns the first line from one on that has text, or the limit.
func (s *splitter) pastBlanks(i, limit int) int {
	for i < limit && s.blank(i) {
		i++
	}
	return i
}

// add makes units of some lines, and returns the first. There are several if
// the lines are too long for one.
func (s *splitter) add(from, to, parent int, kind document.Kind) int {
	first := len(s.doc.Units)
	for from < to {
		end := s.unitEnd(from, to)
		pieces := []string{s.span(from, end)}
		if len(pieces[0]) > LongText {
			pieces = Pieces(pieces[0])
		}
		for i, piece := range pieces {
			s.doc.Add(document.Unit{Text: piece, Parent: parent, Kind: kind, Line: from + 1, Continues: i > 0})
			if kind == document.Heading || kind == document.Label {
				kind = document.Text
			}
		}
		from = end
	}
	return first
}

// unitEnd returns where the first unit of some lines ends. It has at least one
// line, with the empty line that may follow it.
func (s *splitter) unitEnd(from, to int) int {
	if len(s.span(from, to)) <= unitBytes*3/2 {
		return to
	}
	end := from + 1
	if end < to && len(s.line(end)) <= len("\r") {
		end++
	}
	for end < to && len(s.span(from, end+1)) <= unitBytes {
		end++
	}
	return end
}
