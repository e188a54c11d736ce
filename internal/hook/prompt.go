package hook

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/tare/tare/internal/usage"
	"github.com/tare/tare/strategies/gates"
)

func (h Hook) prompt(e event) (string, error) {
	var latest usage.Reading
	history, err := usage.OpenHistory()
	if err == nil {
		latest, err = history.Latest()
	}
	now := time.Now()
	answer := "[claude-usage] " + cmp.Or(latest.Summary(now), "unknown") + "\n"
	if h.Directives {
		answer += directive(latest.AsOf(now))
	}
	if h.Gateway == "" {
		return answer, err
	}
	tools, fault := fittingTools(h.Gateway, e.Prompt)
	return answer + tools, errors.Join(err, fault)
}

// directive returns the line for the highest step that either window has reached.
func directive(r usage.Reading) string {
	for _, step := range []struct {
		pct   float64
		order string
	}{
		{95, "Start nothing new. Finish or save the step in hand, and tell the user what is left and when the limit resets."},
		{80, "Do only what was asked, in few words. Start no subagents, and ask before any large task."},
		{60, "Be concise, and read only what the task needs."},
	} {
		for _, w := range []*gates.Window{r.FiveHour, r.SevenDay} {
			if w != nil && w.Pct >= step.pct {
				return fmt.Sprintf("[claude-usage-directive] Usage has reached %g%%. %s\n", step.pct, step.order)
			}
		}
	}
	return ""
}
