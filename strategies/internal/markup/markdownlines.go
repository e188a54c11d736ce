package markup

import "strings"

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

// indentOf counts a tab as four spaces.
func indentOf(line string) int {
	blank := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return len(blank) + 3*strings.Count(blank, "\t")
}

// dedent removes up to so many columns of indentation.
func dedent(line string, columns int) string {
	for columns > 0 && line != "" && (line[0] == ' ' || line[0] == '\t') {
		columns -= indentOf(line[:1])
		line = line[1:]
	}
	return line
}

// headingOf returns the level and title of "## Title", or level 0.
func headingOf(line string) (level int, title string) {
	title = strings.TrimLeft(line, "#")
	if level = len(line) - len(title); level > 6 || !strings.HasPrefix(title, " ") {
		return 0, ""
	}
	return level, title
}

// markerOf returns the bullet, number or colon that starts an item, or "".
func markerOf(line string) string {
	end := 0
	for end < len(line) && isDigit(line[end]) {
		end++
	}
	marks := "-*+:"
	if end > 0 {
		marks = ".)"
	}
	if end > 9 || end+1 >= len(line) || line[end+1] != ' ' || strings.IndexByte(marks, line[end]) < 0 {
		return ""
	}
	return line[:end+1]
}

func isFence(line string) bool {
	return strings.HasPrefix(line, "~~~") || strings.HasPrefix(line, "```") && !strings.Contains(strings.TrimLeft(line, "`"), "`")
}

// isRule recognises a horizontal rule, or the underline of a heading.
func isRule(line string) bool {
	line = strings.TrimSpace(line)
	return len(line) >= 3 && strings.IndexByte("-=*_", line[0]) >= 0 && strings.Trim(line, line[:1]+" ") == ""
}

// isTableRule recognises the line under a table's header.
func isTableRule(line string) bool {
	return strings.TrimLeft(line, "|-: \t") == "" && strings.Contains(line, "|") && strings.Contains(line, "--")
}
