package usage

import (
	"context"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/tare/tare/strategies/gates"
)

// An Overview is what the tools say at one time, for a person or a script.
type Overview struct {
	Status
	Forecast Forecast                      `json:"forecast"`
	Gate     string                        `json:"gate"`
	Advice   map[gates.Size]gates.Decision `json:"decisions"`

	now time.Time
}

// Overview returns the status, the forecast, and the decision on each size of task.
func (s *Service) Overview(ctx context.Context) (Overview, error) {
	status, err := s.status(ctx, nil, struct{}{})
	if err != nil {
		return Overview{}, err
	}
	now := time.Now()
	past, err := s.history.Since(now.Add(-gateMemory))
	if err != nil {
		return Overview{}, err
	}
	o := Overview{Status: status, Forecast: past.Forecast(now), Gate: s.Gate, Advice: map[gates.Size]gates.Decision{}, now: now}
	for _, size := range gates.Sizes() {
		a, err := past.advise(s.Gate, size, now)
		if err != nil {
			return Overview{}, err
		}
		o.Advice[size] = a.Decision
	}
	return o, nil
}

// Print writes the overview for a person.
func (o Overview) Print(w io.Writer) error {
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	trends := [...]*Trend{o.Forecast.FiveHour, o.Forecast.SevenDay, o.Forecast.Sonnet}
	for i, t := range trends {
		if t != nil {
			fmt.Fprintf(out, "%s\t%s\t%g%%\t%s\t%s\n", windowNames[i], bar(t.CurrentPct), t.CurrentPct, o.reset(t), o.outlook(t))
		}
	}
	if e := o.Extra; e != nil && e.Enabled && e.UsedCredits != nil {
		fmt.Fprintf(out, "extra usage: %.2f", *e.UsedCredits/100)
		if e.MonthlyLimit != nil {
			fmt.Fprintf(out, " of %.2f", *e.MonthlyLimit/100)
		}
		fmt.Fprintln(out, "", e.Currency)
	}
	if o.FiveHour != nil || o.SevenDay != nil {
		var decisions []string
		for _, size := range gates.Sizes() {
			decisions = append(decisions, fmt.Sprint(size, " ", o.Advice[size]))
		}
		fmt.Fprintf(out, "\ngate %s: %s\nread %s ago\n", o.Gate, strings.Join(decisions, ", "), span(o.now.Sub(*o.FetchedAt)))
	}
	if o.Note != "" {
		fmt.Fprintln(out, o.Note)
	}
	return out.Flush()
}

func bar(pct float64) string {
	const width = 20
	filled := int(min(pct, gates.Limit) * width / gates.Limit)
	return "[" + strings.Repeat("#", filled) + strings.Repeat(".", width-filled) + "]"
}

func (o Overview) reset(t *Trend) string {
	if t.ResetsAt == nil {
		return "reset unknown"
	}
	return "resets in " + span(t.ResetsAt.Sub(o.now))
}

func (o Overview) outlook(t *Trend) string {
	switch {
	case t.CurrentPct >= gates.Limit:
		return "used up"
	case t.BurnRate == nil:
		return "history too short for a forecast"
	case *t.WillHitLimit:
		return fmt.Sprintf("%g points an hour: full in %s", *t.BurnRate, span(t.ETA.Sub(o.now)))
	default:
		return fmt.Sprintf("%g points an hour: lasts until the reset", *t.BurnRate)
	}
}
