package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tare/tare/internal/home"
	"github.com/tare/tare/internal/textfile"
	"github.com/tare/tare/internal/usage"
)

// checkInstructions finds usage tools that CLAUDE.md asks for and no server has.
// An agent that is told to call one invents its answer, or wastes turns looking.
func checkInstructions(tools []string) []Finding {
	existing := usage.ToolNames()
	names := append([]string{"estimate_tokens", "optimize_context", "check_budget"}, existing...)
	pattern := regexp.MustCompile(`(?:\b|__)(` + strings.Join(names, "|") + `)\b`)
	var findings []Finding
	for _, path := range instructionFiles() {
		text, err := textfile.Read(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			findings = append(findings, Finding{Status: Note, Subject: path, Detail: "not read: " + err.Error()})
		}
		for i, line := range strings.Split(string(text), "\n") {
			for _, match := range pattern.FindAllStringSubmatch(line, -1) {
				place, name := fmt.Sprintf("%s:%d", path, i+1), match[1]
				switch {
				case slices.Contains(tools, name):
				case slices.Contains(existing, name):
					findings = append(findings, Finding{Note, place, name + " needs tare's usage server", "run 'tare install claude-code --usage'"})
				default:
					findings = append(findings, Finding{Fail, place, "no server has a tool " + name,
						"remove the instruction, or replace it with what 'tare usage protocol' prints"})
				}
			}
		}
	}
	return findings
}

// instructionFiles lists where Claude Code looks: its own folder, this one, and those above.
func instructionFiles() []string {
	var files []string
	if own, err := home.Claude("CLAUDE.md"); err == nil {
		files = append(files, own)
	}
	dir, err := os.Getwd()
	for below := ""; err == nil && dir != below; below, dir = dir, filepath.Dir(dir) {
		for _, name := range []string{"CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"} {
			if path := filepath.Join(dir, name); !slices.Contains(files, path) {
				files = append(files, path)
			}
		}
	}
	return files
}
