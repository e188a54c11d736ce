package lines

import (
	"encoding/csv"
	"strings"

	"github.com/tare/tare/strategies/internal/document"
	"github.com/tare/tare/strategies/internal/profile"
)

// diff puts each hunk under its file, and its lines under the hunk.
func (s *splitter) diff() {
	file, hunk, pending := document.Root, document.Root, 0
	for at := range s.starts {
		line := s.line(at)
		// Right under a "diff" line, "+++" names the same file again.
		opensFile := strings.HasPrefix(line, "diff ") || strings.HasPrefix(line, "+++ ") && (hunk != file || file == document.Root)
		if !opensFile && !strings.HasPrefix(line, "@@ ") {
			continue
		}
		s.add(pending, at, hunk, document.Text)
		if pending = at + 1; opensFile {
			file = s.add(at, pending, document.Root, document.Heading)
			hunk = file
			s.doc.Units[file].Title = line[strings.LastIndexAny(line, " \t")+1:]
		} else {
			hunk = s.add(at, pending, file, document.Label)
		}
	}
	s.add(pending, len(s.starts), hunk, document.Text)
}

// markdown puts paragraphs and blocks of code under their headings.
func (s *splitter) markdown() {
	var open [7]int // the heading of each level, or the nearest above it
	for level := range open {
		open[level] = document.Root
	}
	pending, fenced := 0, false
	for at, limit := 0, len(s.starts); at < limit; at++ {
		line := s.line(at)
		if hasAnyPrefix(strings.TrimSpace(line), "```", "~~~") {
			fenced = !fenced
		}
		switch level := headingLevel(line); {
		case fenced:
		case level > 0:
			s.add(pending, at, open[6], document.Text)
			pending = s.pastBlanks(at+1, limit)
			heading := s.add(at, pending, open[level-1], document.Heading)
			for ; level < len(open); level++ {
				open[level] = heading
			}
		case at > pending && at+1 < limit && s.blank(at) && !s.blank(at+1) && !strings.HasPrefix(s.line(at+1), "```"):
			s.add(pending, at+1, open[6], document.Text)
			pending = at + 1
		}
	}
	s.add(pending, len(s.starts), open[6], document.Text)
}

func headingLevel(line string) int {
	title := strings.TrimLeft(line, "#")
	if level := len(line) - len(title); level <= 6 && strings.HasPrefix(title, " ") {
		return level
	}
	return 0
}

// table puts each record under the header.
func (s *splitter) table() {
	reader := records(s.text, delimiter(s.text))
	var rows [][]string
	var starts []int
	unread := s.text
	for row, err := reader.Read(); err == nil; row, err = reader.Read() {
		line, _ := reader.FieldPos(0)
		rows, starts = append(rows, row), append(starts, line-1)
		unread = s.text[reader.InputOffset():]
	}
	if len(rows) < 2 {
		s.add(0, len(s.starts), document.Root, document.Text)
		return
	}
	starts = append(starts, len(s.starts))
	header := s.add(0, starts[1], document.Root, document.Label)
	units := make([]int, len(rows)-1)
	for i := range units {
		units[i] = s.add(starts[i+1], starts[i+2], header, document.Row)
	}
	// Figures drawn from the rows before a malformed one would be false. A last
	// line that is no row is a footer, or cut off.
	if !strings.Contains(strings.TrimSpace(unread), "\n") {
		profile.Table(s.doc, header, rows[0], rows[1:], units)
	}
}

func records(text string, delimiter rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.LazyQuotes = delimiter, true
	return reader
}

// Records returns the header and rows of a text whose layout is [Table].
func Records(text string) ([][]string, error) {
	return records(text, delimiter(text)).ReadAll()
}

// log makes a unit of each entry, with the lines indented under it.
func (s *splitter) log() {
	const longestFailure = 30 // lines
	for at, limit := 0, len(s.starts); at < limit; {
		end := at + 1
		if !s.headsList(at, limit) {
			end = s.blockEnd(at, limit)
		}
		end = s.pastBlanks(end, limit)
		// The difference between an actual and an expected value belongs to its failure.
		for end < limit && end-at < longestFailure && hasAnyPrefix(s.line(end), "+ ", "- ") {
			end = s.pastBlanks(s.blockEnd(end, limit), limit)
		}
		if entry := s.span(at, end); end-at > 2 && len(entry) <= 3*LongText { // a trace is read whole
			s.doc.Add(document.Unit{Text: entry, Parent: document.Root, Kind: document.Row, Line: at + 1})
		} else {
			s.add(at, end, document.Root, document.Row)
		}
		at = end
	}
	profile.Log(s.doc)
}

func (s *splitter) headsList(at, limit int) bool {
	return s.blank(at) || at+1 < limit && profile.IsFinding(s.line(at+1))
}
