package lines

import (
	"strings"
	"unicode"

	"github.com/tare/tare/strategies/internal/document"
)

// maxNesting bounds the passes over a line; deeper blocks are cut by size.
const maxNesting = 8

// nested follows indentation, which is how code, JSON, XML, YAML and file trees
// show their structure. A small block is one unit, with the comment above it.
// A large one has its first line as the parent of the rest.
func (s *splitter) nested(from, to, parent, depth int) {
	if depth == maxNesting {
		s.add(from, to, parent, document.Text)
		return
	}
	pending := from // lines from here on have no unit yet
	for at := s.pastBlanks(from, to); at < to; {
		end := s.blockEnd(at, to)
		next := s.pastBlanks(end, to)
		switch {
		case end-at > 2 && len(s.span(at, end)) > unitBytes*3/2 && !isComment(s.line(at)):
			s.add(pending, at, parent, document.Text)
			s.nested(at+1, next, s.head(at, parent, depth), depth+1)
			pending = next
		case next > end, end-at > 1 && !isComment(s.line(at)):
			s.add(pending, next, parent, document.Text)
			pending = next
		}
		at = next
	}
	s.add(pending, to, parent, document.Text)
}

// head adds the line that opens a large block, and returns the block's parent.
func (s *splitter) head(at, parent, depth int) int {
	switch {
	case !strings.ContainsFunc(s.line(at), unicode.IsLetter):
		s.add(at, at+1, parent, document.Text)
		return parent
	case depth < 2:
		return s.add(at, at+1, parent, document.Heading)
	default:
		return s.add(at, at+1, parent, document.Label)
	}
}

// blockEnd returns the end of a line's block: all that is indented under it,
// and a bracket or tag that closes it.
func (s *splitter) blockEnd(at, limit int) int {
	depth := indent(s.line(at))
	end := at + 1
	for next := s.pastBlanks(end, limit); next < limit; next = s.pastBlanks(end, limit) {
		line := s.line(next)
		if inner := indent(line); inner == depth && closes(line[inner:]) {
			return next + 1
		} else if inner <= depth {
			break
		}
		end = next + 1
	}
	return end
}

// indent counts the branches of a drawn tree as indentation.
func indent(line string) int {
	return len(line) - len(strings.TrimLeft(line, " \t│├└─\u00a0"))
}

func closes(line string) bool {
	return hasAnyPrefix(line, "}", "]", ")", "</") || strings.TrimSpace(line) == "end"
}

func isComment(line string) bool {
	return hasAnyPrefix(strings.TrimSpace(line), "/*", "//", "# ", "<!--")
}

func hasAnyPrefix(line string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(line, prefix) {
			return true
		}
	}
	return false
}
