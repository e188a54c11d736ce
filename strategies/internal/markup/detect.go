// Package markup renders HTML, Markdown and XML as text. Every word is kept,
// with its headings, lists, tables and code; link targets are set aside.
//
// Each function first decides whether the text is of its format, and reports
// false when it is not, or when that is unsure.
package markup

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/tare/tare/strategies/internal/document"
	"github.com/tare/tare/strategies/internal/layout"
)

// longestPreamble bounds the prose that a server may put before a page.
const longestPreamble = 2000

// cutPreamble splits text before the first line that starts with a tag. It
// fails if what comes first is JSON, source code or a code fence.
func cutPreamble(text string) (preamble, body string, ok bool) {
	start := 0
	for line := range strings.Lines(text) {
		line, size := strings.TrimLeft(line, " \t\uFEFF"), len(line)
		if start > longestPreamble || !strings.HasPrefix(line, "<") && (isFence(line) || isSource(line) || startsJSON(line)) {
			break
		}
		if strings.HasPrefix(line, "<") || strings.Contains(line, "</") {
			return text[:start], text[start+size-len(line):], true
		}
		start += size
	}
	return "", "", false
}

// startsJSON tells the bracket of an array from that of a link.
func startsJSON(text string) bool {
	text = strings.TrimSpace(text)
	inner := strings.TrimLeft(text, "[ \t\r\n")
	return strings.HasPrefix(inner, "{") || strings.HasPrefix(text, "[") && (inner == "" || inner[0] == '"')
}

// cutNotice splits off a server's last word on a page that it cut short, such
// as <error>Content truncated</error>, which an open tag or script would swallow.
func cutNotice(text string) (body, notice string) {
	trimmed := strings.TrimSpace(text)
	last := trimmed[strings.LastIndexByte(trimmed, '\n')+1:]
	name := tagName(strings.TrimPrefix(last, "<"))
	if len(last) == len(trimmed) || atom.Lookup([]byte(strings.ToLower(name))) != 0 ||
		!strings.HasPrefix(last, "<"+name+">") || !strings.HasSuffix(last, "</"+name+">") || strings.Count(last, "<") != 2 {
		return text, ""
	}
	return trimmed[:len(trimmed)-len(last)], last
}

// pageAfter returns a page that starts with plain text.
func pageAfter(preamble string) *layout.Page {
	page := layout.New()
	page.Omit("markup")
	for line := range strings.Lines(preamble) {
		page.Line(line, document.Text)
	}
	return page
}

// tagName returns the letters and digits that text starts with.
func tagName(text string) string {
	end := 0
	for end < len(text) && isAlnum(text[end]) {
		end++
	}
	return text[:end]
}

func isAlnum(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// isSource reports whether a line ends as program text does and prose does not.
func isSource(line string) bool {
	line = strings.TrimSpace(line)
	for _, end := range [...]string{"{", "}", ");", "';", `";`, "= (", "return (", `",`} {
		if strings.HasSuffix(line, end) {
			return true
		}
	}
	return strings.HasPrefix(line, "#!") || strings.HasPrefix(line, "@@ ") || strings.HasPrefix(line, "<?php") ||
		strings.HasPrefix(line, "def ") && strings.HasSuffix(line, ":")
}

// declaresHTML reports whether body opens as a whole page does.
func declaresHTML(body string) bool {
	head := strings.ToLower(body[:min(len(body), 500)])
	if strings.HasPrefix(head, "<?xml") || strings.HasPrefix(head, "<!--") {
		_, head, _ = strings.Cut(head, ">")
		head = strings.TrimSpace(head)
	}
	return strings.HasPrefix(head, "<!doctype html") || strings.HasPrefix(head, "<html")
}

// isHTMLFragment reports whether body is thick with end tags, nearly all of
// them HTML's.
func isHTMLFragment(body string) bool {
	const bytesPerTag = 500 // sparser than this, the tags are quoted in something else
	all, known, common := 0, 0, 0
	for _, rest, found := strings.Cut(body, "</"); found; _, rest, found = strings.Cut(rest, "</") {
		all++
		name := atom.Lookup([]byte(tagName(rest)))
		if name != 0 {
			known++
		}
		switch name {
		case atom.P, atom.Div, atom.Span, atom.A, atom.Li, atom.Td, atom.Dd, atom.H1, atom.H2, atom.H3:
			common++
		}
	}
	return common >= 2 && known*10 >= all*9 && known*bytesPerTag >= len(body) && !strings.HasPrefix(body, "<?")
}

// isMarkdown weighs the marks of Markdown against those of source code, where
// # starts a comment and * multiplies.
func isMarkdown(lines []string) bool {
	var titles, headings, links, fences, tables, bold, items, source, prose int
	fenced := false
	for _, line := range lines {
		line = strings.TrimSpace(line)
		if isFence(line) {
			fenced = !fenced
			fences++
		}
		if fenced || line == "" {
			continue
		}
		prose++
		switch level, _ := headingOf(line); {
		case level == 1:
			titles++
		case level > 1:
			headings++
		case isTableRule(line):
			tables++
		case isSource(line):
			source++
		case strings.HasPrefix(line, "- "), strings.HasPrefix(line, "* "):
			items++
		}
		if _, target, found := strings.Cut(line, "]("); found && strings.ContainsAny(target, "/#.") {
			links++
		}
		if strings.Count(line, "**") >= 2 {
			bold++
		}
	}
	strong := headings + links + fences/2 + 2*tables + bold
	const linesPerMark = 50
	return strong >= 1 && strong+min(titles, 1)+min(items, 1) >= 2 && strong*linesPerMark >= prose && source*10 <= prose
}
