package profile

import (
	"slices"
	"strings"
)

// How test runners, compilers and linters write a verdict.
var (
	passStarts  = []string{"ok ", "✓", "✔", "√", "--- PASS", "PASS ", "=== RUN", "=== PAUSE", "=== CONT"}
	passMarks   = []string{" PASSED", " ... ok", `"Action":"run"`, `"Action":"pass"`}
	faultStarts = []string{"not ok", "✗", "✕", "✖", "● ", "--- FAIL", "FAIL"}
	faultMarks  = []string{" FAILED", ": error", ": warning", "  error  ", "  warning  "}
)

func bears(line string, starts, marks []string) bool {
	line = strings.TrimLeft(line, " \t")
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(line, start) }) ||
		slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(line, mark) })
}

// IsPass reports whether a line says that a test ran or passed.
func IsPass(line string) bool { return bears(line, passStarts, passMarks) }

// IsFinding reports whether a line is a verdict on a test or on code.
func IsFinding(line string) bool {
	return IsPass(line) || bears(line, faultStarts, faultMarks) || hasPosition(line)
}

// hasPosition reports whether a line starts "file:line:column: ".
func hasPosition(line string) bool {
	file, position, _ := strings.Cut(line, ":")
	position, _, ok := strings.Cut(position[:min(len(position), 16)], ": ")
	return ok && strings.Contains(file, ".") && !strings.Contains(file, " ") && strings.Count(position, ":") == 1 &&
		!strings.ContainsFunc(position, func(r rune) bool { return r != ':' && !isDigit(r) })
}

var alertMarks = []string{
	"ERROR", "Error", "error", "FATAL", "fatal", "PANIC", "panic", "CRIT", "[crit]", "Exception", "Traceback",
	"FAIL", "fail", "Fail", "denied", "refused", "timed out", " passing", " passed", " problems",
	`HTTP/1.1" 5`, `HTTP/2.0" 5`,
}

// isAlert reports whether an entry tells of a fault, or totals a run.
func isAlert(entry string) bool {
	first, _, _ := strings.Cut(strings.TrimLeft(entry, "\n"), "\n")
	if title, ok := strings.CutPrefix(first, "# "); ok { // in TAP a test's title, or a total
		fields := strings.Fields(title)
		return len(fields) == 2 && isDigit(rune(fields[1][0]))
	}
	// Several runners number their failures: "1) ".
	numbered := strings.HasPrefix(strings.TrimLeftFunc(strings.TrimLeft(first, " "), isDigit), ") ")
	return numbered || !IsPass(first) && bears(entry, faultStarts, alertMarks)
}
