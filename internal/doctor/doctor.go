// Package doctor checks that tare works where it is installed.
//
// It starts each of a host's servers through tare and lists its tools, then
// checks the store, Claude Code's hooks and usage reading, and the
// instructions in CLAUDE.md. Whatever is wrong comes with its fix.
package doctor

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/tare/tare/internal/hosts"
	"github.com/tare/tare/internal/store"
)

// A Status is how a check came out.
type Status string

// The statuses. A note is worth knowing, but nothing is broken.
const (
	OK   Status = "ok"
	Note Status = "note"
	Fail Status = "FAIL"
)

// A Finding is the outcome of one check.
type Finding struct {
	Status  Status `json:"status"`
	Subject string `json:"subject"`
	Detail  string `json:"detail"`
	Fix     string `json:"fix,omitempty"`
}

// Options say what to check.
type Options struct {
	Hosts   []hosts.Host // all, if none
	Project bool         // start the project's servers even if tare was not installed there
	Program string       // this tare
	Version string
	Timeout time.Duration // for each server
}

// A Report is every finding, in the order of the checks.
type Report struct {
	Findings []Finding `json:"findings"`
}

// Run makes every check.
func Run(ctx context.Context, o Options) Report {
	checked := o.Hosts
	if checked == nil {
		checked = hosts.All()
	}
	servers, tools := checkServers(ctx, checked, o)
	findings := append(servers, checkStore())
	if slices.ContainsFunc(checked, func(h hosts.Host) bool { return h.Name == hosts.ClaudeCode }) {
		findings = slices.Concat(findings, checkClaude(time.Now()), checkInstructions(tools))
	}
	return Report{findings}
}

func checkStore() Finding {
	s, err := store.Default()
	if err != nil {
		return Finding{Fail, "store", err.Error(), "set TARE_HOME to a folder that you can write to"}
	}
	defer s.Close()
	if err := s.Check(); err != nil {
		return Finding{Fail, "store", err.Error(), fmt.Sprintf(
			"make sure that you can write to %s and that its disk has room; if it is damaged, move it away and tare starts a new one", s.Path())}
	}
	return Finding{Status: OK, Subject: "store", Detail: s.Path()}
}

// Failures counts what is broken.
func (r Report) Failures() int {
	return len(slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Status != Fail }))
}

// Print writes a line for each finding, with any fix below it.
func (r Report) Print(w io.Writer) {
	const indent = "\n      "
	for _, f := range r.Findings {
		text := fmt.Sprintf("%-4s  %s: %s", f.Status, f.Subject, f.Detail)
		if f.Fix != "" {
			text += "\nfix: " + f.Fix
		}
		fmt.Fprintln(w, strings.ReplaceAll(text, "\n", indent))
	}
}
