package reads

import (
	"path"
	"strings"

	"github.com/tare/tare/strategies/internal/profile"
)

// printers write out the files or versions that they are given.
const printers = " cat tac nl head tail sed awk less more bat batcat type get-content gc cut paste zcat dd " +
	"grep egrep rg ag ack jq yq diff show cat-file blame "

// shell judges a command line.
func shell(command string) Verdict {
	verdict := NoFile
	for line := range strings.FieldsFuncSeq(strings.ReplaceAll(command, "||", ";"), func(r rune) bool { return strings.ContainsRune(";&\n(`", r) }) {
		for stage, part := range strings.Split(line, "|") {
			verdict = max(verdict, program(strings.FieldsFunc(part, func(r rune) bool { return strings.ContainsRune(" \t\"'<),", r) }), stage > 0))
		}
	}
	return verdict
}

// program judges one stage of a pipeline. After a pipe, a printer only filters
// what came before, unless it is handed files.
func program(words []string, piped bool) Verdict {
	prints, given := false, false
	for _, word := range words {
		prints = prints || has(printers, strings.ToLower(path.Base(word)))
		given = given || word == "xargs" || looksLikePath(word)
	}
	switch {
	case prints && (given || !piped):
		return File
	case given:
		return Program
	default:
		return NoFile
	}
}

// isReport reports whether a program's output is its own account: of tests
// that it ran, or of faults that it found.
func isReport(text string) bool {
	lines, findings := 0, 0
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" {
			lines++
		}
		if profile.IsFinding(line) {
			findings++
		}
	}
	return findings >= 3 && findings*3 >= lines
}
