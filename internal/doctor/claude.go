package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tare/tare/internal/home"
	"github.com/tare/tare/internal/hosts"
	"github.com/tare/tare/internal/textfile"
	"github.com/tare/tare/internal/usage"
)

// staleReading is the age at which a reading's five-hour window has surely reset.
const staleReading = 5 * time.Hour

func checkClaude(now time.Time) []Finding {
	var findings []Finding
	var files []string
	reads := false
	for _, scope := range []hosts.Scope{hosts.User, hosts.Project} {
		s, err := hosts.ClaudeSettings(scope)
		if err != nil {
			findings = append(findings, Finding{Fail, "settings", err.Error(), "mend the file at that place"})
		}
		if slices.Contains(files, s.File) {
			continue
		}
		files = append(files, s.File)
		install := installCommand(hosts.ClaudeCode, scope)
		if s.Hook != "" {
			f := checkCommand("hooks", s.Hook, s, install+" --hooks")
			if f.Status == OK && s.MissingEvents != nil {
				f = Finding{Fail, "hooks", "none for " + strings.Join(s.MissingEvents, ", "), fmt.Sprintf("run '%s --hooks'", install)}
			}
			findings = append(findings, f)
		}
		if s.StatusLine != "" {
			findings, reads = append(findings, checkCommand("status line", s.StatusLine, s, install+" --usage")), true
		}
	}
	return append(findings, checkReading(now, reads)...)
}

func checkCommand(subject, program string, s hosts.Settings, install string) Finding {
	if _, err := exec.LookPath(program); err != nil {
		return Finding{Fail, subject, "there is no tare at " + program, fmt.Sprintf("run '%s' again", install)}
	}
	if s.HooksDisabled {
		return Finding{Fail, subject, "switched off by disableAllHooks", "remove disableAllHooks from " + s.File}
	}
	return Finding{Status: OK, Subject: subject, Detail: s.File}
}

// checkReading says nothing to a user who has neither a reading nor the status line that takes them.
func checkReading(now time.Time, reads bool) []Finding {
	const subject = "usage reading"
	history, err := usage.OpenHistory()
	if err != nil {
		return nil // no data directory, which the store's check reports
	}
	reading, err := history.Latest()
	fix := "run 'tare install claude-code --usage'"
	if reads {
		fix = "send a prompt in Claude Code, which reports usage on Pro and Max plans"
	}
	switch age := now.Sub(reading.ReadAt()).Round(time.Second); {
	case err != nil:
		return []Finding{{Fail, subject, err.Error(), "move that file away; the status line writes a new one"}}
	case reading.ReadAt().IsZero() && !reads:
		return nil
	case reading.ReadAt().IsZero():
		return []Finding{{Note, subject, "there is none yet", fix}}
	case age > staleReading:
		return []Finding{{Note, subject, fmt.Sprintf("stale: %v old", age), fix}}
	default:
		return []Finding{{Status: OK, Subject: subject, Detail: fmt.Sprintf("%v old", age)}}
	}
}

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
