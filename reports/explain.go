package reports

import (
	"fmt"
	"io"
	"strings"

	"github.com/tare/tare/replay"
)

// PrintExplanation writes a call's original, and then each step of the reader.
func PrintExplanation(w io.Writer, e *replay.Explanation) error {
	var b strings.Builder
	say := func(format string, args ...any) { b.WriteString(Printable(fmt.Sprintf(format, args...)) + "\n") }
	quote := func(text string) {
		for line := range strings.Lines(strings.ReplaceAll(text, "\t", "    ")) {
			say("  │ %s", strings.TrimRight(line, "\r\n"))
		}
	}
	say("Call %d of %s: %s/%s %s", e.Call, e.Session, e.Server, e.Tool, e.Arguments)
	say("Original, as host %s shows it: %s", e.Host, Plural(e.Tokens, "token"))
	quote(e.Original)

	quoted := map[string]bool{e.Original: true}
	for _, walk := range e.Walks {
		say("")
		say("%s", strings.TrimSuffix(fmt.Sprintf("Strategy %s, %s need of kind %s: %s", walk.Strategy, walk.Source, walk.Kind, walk.Question), ": "))
		if len(walk.Evidence) > 0 {
			say("Evidence: %q", walk.Evidence)
		}
		for i, step := range walk.Steps {
			heading := fmt.Sprintf("Step %d, %s: %s", i+1, strings.TrimSpace(step.Rung+" "+step.Sent), Plural(step.Tokens, "token"))
			if step.Toll > 0 {
				heading += " and a toll of " + Count(step.Toll)
			}
			if quoted[step.Shown] {
				say("%s, as above", heading)
				continue
			}
			quoted[step.Shown] = true
			say("%s", heading)
			quote(step.Shown)
		}
		outcome := "Met"
		if walk.Lost {
			outcome = "Lost, which pays a toll and the original on top"
		}
		say("%s: cost %s against %s, net %s", outcome, Count(walk.Cost), Count(walk.Original), Share(walk.Original-walk.Cost, walk.Original))
	}
	_, err := io.WriteString(w, b.String())
	return err
}
