package lines

import (
	"strings"

	"github.com/tare/tare/strategies/internal/profile"
)

// sampleBytes is how much of a text its layout is judged by.
const sampleBytes = 64 << 10

// Detect returns the layout of a text, and [Plain] when unsure.
func Detect(text string) Layout {
	sample := text[:min(len(text), sampleBytes)]
	var all, code, codeBytes, headings, hunks, entries, findings int
	fenced := false
	for line := range strings.Lines(sample) {
		trimmed := strings.TrimSpace(line)
		if strings.HasPrefix(trimmed, "```") {
			fenced = !fenced
			headings++
		}
		if trimmed == "" || fenced {
			continue
		}
		all++
		switch {
		case strings.HasPrefix(line, "@@ -"):
			hunks++
		case profile.IsFinding(trimmed):
			findings++
		case isEntry(line):
			entries++
		case isCode(trimmed):
			code++
			codeBytes += len(line)
		case headingLevel(line) > 1:
			headings++
		}
	}
	switch {
	case hunks > 0:
		return Diff
	case findings >= 3 && findings*3 >= all:
		return Log
	case delimiter(sample) != 0 && code*2 < all:
		return Table
	case entries >= 5 && entries*2 >= all:
		return Log
	case code >= 2 && code*4 >= all && codeBytes*4 >= len(sample):
		return Code
	case headings >= 2:
		return Markdown
	default:
		return Plain
	}
}

func isCode(line string) bool {
	if strings.ContainsAny(line[len(line)-1:], "{};") || hasAnyPrefix(line, "//", "/*", "*/", "#include", "#!", "self.", "@") {
		return true
	}
	word, rest, _ := strings.Cut(line, " ")
	switch word {
	case "def", "class", "elif", "if", "for", "while", "with", "except", "else:", "try:":
		return strings.HasSuffix(line, ":")
	case "import", "from", "return", "func", "fn", "package", "const", "let", "var", "raise", "end", "fi", "done":
		return strings.Count(rest, " ") < 4 || strings.ContainsAny(rest, "=(")
	}
	return hasAnyPrefix(rest, "= ", ":= ", "+= ") || strings.HasSuffix(line, ")") && strings.Index(word, "(") > 0
}

// isEntry reports whether a line starts as log entries do: with a time of day
// or a level among its first fields.
func isEntry(line string) bool {
	head := line[:min(len(line), 64)]
	for at := 2; at+5 < len(head); at++ {
		if head[at] == ':' && head[at+3] == ':' && strings.Trim(head[at-2:at+6], "0123456789:") == "" {
			return true
		}
	}
	return hasAnyPrefix(strings.TrimPrefix(head, "["), "INFO", "WARN", "DEBUG", "ERROR", "TRACE")
}

// delimiter returns what divides the first lines into equally many fields, or 0.
func delimiter(text string) rune {
	const enough = 20
	for _, candidate := range ",\t;|" {
		reader := records(text[:min(len(text), sampleBytes)], candidate)
		header, err := reader.Read()
		if err != nil || len(header) < 2 || !namesColumns(header) {
			continue
		}
		rows := 0
		for ; rows < enough && err == nil; rows++ {
			_, err = reader.Read()
		}
		if rows > 5 && (err == nil || int(reader.InputOffset()) >= len(text)) {
			return candidate
		}
	}
	return 0
}

func namesColumns(header []string) bool {
	for _, name := range header {
		if len(name) > 60 || strings.ContainsAny(name, "{\"") || isEntry(name) || name != "" && strings.Trim(name, "0123456789.-") == "" {
			return false
		}
	}
	return true
}
