package doctor

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/tare/tare/internal/hosts"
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
