package reports

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/tokens"
	"github.com/tare/tare/recorder"
	"github.com/tare/tare/recorder/redact"
	"github.com/tare/tare/recorder/transcripts"
)

// Imported is the account of an import into dir, which is empty for the data directory.
func Imported(report transcripts.Report, dir string) Table {
	var outcomes []string
	for _, outcome := range []transcripts.Outcome{transcripts.Added, transcripts.Updated, transcripts.Unchanged, transcripts.Skipped, transcripts.Failed} {
		if n := report.Count(outcome); n > 0 {
			outcomes = append(outcomes, fmt.Sprintf("%s %s", Count(n), outcome))
		}
	}
	t := Table{
		Title:  fmt.Sprintf("%s: %s", Plural(len(report.Files), "file"), strings.Join(outcomes, ", ")),
		Header: []string{"host", "cassettes", "MCP calls", "built-in calls", "requests", "input", "cache read", "cache write", "output"},
		Names:  1,
		Notes:  []string{"Nothing new."},
	}
	for _, client := range []string{"claude-code", "codex", "openclaw"} {
		if s := report.Totals(client); s.Sessions > 0 {
			t.Add(client, Count(s.Sessions), Count(s.MCPCalls), Count(s.Calls-s.MCPCalls), Count(s.Requests),
				Count(s.Input), Count(s.CacheRead), Count(s.CacheWrite), Count(s.Output))
			t.Notes = []string{"Written to " + report.Dir, strings.TrimSpace("Next: tare replay " + dir)}
		}
	}
	return t
}

// Shelf lists the sessions in a folder. A damaged file does not hide the others.
func Shelf(dir string) (Table, error) {
	files, err := recorder.Find(dir)
	t := Table{Header: []string{"file", "client", "calls"}, Names: 2}
	for _, file := range files {
		for session, fault := range (transcripts.Catalog{}).Sessions(file) {
			if err = errors.Join(err, fault); fault == nil {
				t.Add(file.Path, session.Client, Count(len(session.Calls)))
			}
		}
	}
	t.Notes = []string{fmt.Sprintf("%s in %s. Name a file to see its calls.", Plural(len(t.Rows), "session"), dir)}
	return t, err
}

// Contents lists a session's calls, numbered from first, and sums up the rest.
func Contents(session *recorder.Session, first int) Table {
	const argumentsWidth = 44
	t := Table{Title: "Session " + session.Name, Header: []string{"call", "server", "tool", "arguments", "tokens", "line", ""}, Names: 4}
	results := 0
	for i, call := range session.Calls {
		size := tokens.Counter{}.Count(call.Result.Text())
		results += size
		t.Add(Count(first+i), call.Server, call.Tool.Name, text.Snip(jsontree.Compact(call.Arguments), argumentsWidth, "…"),
			Count(size), Count(call.Line), remarks(call))
	}
	kinds := map[recorder.EventKind]int{}
	var usage recorder.Usage
	var start, end time.Time
	var lists []string
	redacted := 0
	for _, event := range session.Events {
		kinds[event.Kind]++
		start, end = cmp.Or(start, event.Time), cmp.Or(event.Time, end)
		redacted += strings.Count(event.Text, redact.Mark)
		switch event.Kind {
		case recorder.ModelBilled:
			usage.Add(*event.Usage)
		case recorder.ToolsListed:
			lists = append(lists, fmt.Sprintf("%s (%s)", event.Server, Plural(len(event.Tools), "tool")))
		case recorder.CallSent:
			redacted += strings.Count(string(event.Call.Arguments), redact.Mark)
		case recorder.CallAnswered:
			redacted += strings.Count(event.Call.Result.Text(), redact.Mark)
		}
	}
	note := func(applies bool, format string, args ...any) {
		if applies {
			t.Notes = append(t.Notes, fmt.Sprintf(format, args...))
		}
	}
	unanswered := kinds[recorder.CallSent] - len(session.Calls)
	note(true, "Results: %s in %s.", Plural(results, "token"), Plural(len(session.Calls), "call"))
	note(unanswered > 0, "With no result: %s.", Plural(unanswered, "call"))
	note(len(lists) > 0, "Tool lists: %s.", strings.Join(lists, ", "))
	note(kinds[recorder.UserSaid]+kinds[recorder.AgentSaid] > 0, "Words: %s from the user, %s from the agent.",
		Plural(kinds[recorder.UserSaid], "message"), Count(kinds[recorder.AgentSaid]))
	note(kinds[recorder.ModelBilled] > 0, "Usage: %s; input %s, cache read %s, cache write %s, output %s.",
		Plural(kinds[recorder.ModelBilled], "request"), Count(usage.Input), Count(usage.CacheRead), Count(usage.CacheWrite), Count(usage.Output))
	note(kinds[recorder.Compacted] > 0, "Compactions: %d.", kinds[recorder.Compacted])
	note(true, "Redacted: %s.", Plural(redacted, "credential"))
	note(!start.IsZero(), "Time: %s to %s UTC.", start.UTC().Format(time.DateTime), end.UTC().Format(time.DateTime))
	note(session.Client != "", "Client: %s.", session.Client)
	note(session.Parent != "", "Subagent of: %s.", session.Parent)
	note(session.Source != "", "Source: %s", session.Source)
	return t
}

// remarks names what a result holds besides text.
func remarks(call *recorder.Call) string {
	var found []string
	if call.Result.IsError {
		found = append(found, "error")
	}
	for _, block := range call.Result.Blocks {
		if block.Type == "image" || block.Type == "audio" {
			return strings.Join(append(found, block.Type), ", ")
		}
	}
	return strings.Join(found, ", ")
}

// CallText is a call in full, safe to print on a terminal.
func CallText(call *recorder.Call) string {
	var b strings.Builder
	for line := range strings.SplitSeq(fmt.Sprintf("%s %s %s\n\n%s", call.Server, call.Tool.Name, jsontree.Compact(call.Arguments), call.Result.Text()), "\n") {
		cells := strings.Split(strings.TrimSuffix(line, "\r"), "\t")
		for i, cell := range cells {
			cells[i] = Printable(cell)
		}
		b.WriteString(strings.Join(cells, "\t") + "\n")
	}
	return b.String()
}
