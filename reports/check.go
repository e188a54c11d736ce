package reports

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tare/tare/replay/baseline"
)

// Check returns the tables of a comparison with a baseline, the verdict last.
func Check(c *baseline.Comparison) []Table {
	nets := Table{Title: "Net against the baseline", Header: []string{"Strategy", "Baseline", "Now", "Change"}, Names: 1}
	for _, change := range c.Strategies {
		nets.Add(append([]string{change.Strategy}, movement(change)...)...)
	}
	var verdict Table
	if len(c.Added) > 0 {
		verdict.Notes = append(verdict.Notes, "Not in the baseline, so not compared: "+strings.Join(c.Added, ", ")+".")
	}
	if len(c.Missing) > 0 {
		verdict.Notes = append(verdict.Notes, "In the baseline, and missing from this run: "+strings.Join(c.Missing, ", ")+".")
	}
	outcome := fmt.Sprintf("Passed: no regression past a tolerance of %v.", c.Tolerance)
	if c.Failed() {
		outcome = fmt.Sprintf("Failed: %s and %d missing, at a tolerance of %v. If that is intended, run again with --update.",
			Plural(len(c.Regressions), "regression"), len(c.Missing), c.Tolerance)
	}
	verdict.Notes = append(verdict.Notes, outcome)
	return []Table{nets, changes("Improved", c.Improvements), changes("Regressed", c.Regressions), verdict}
}

func changes(title string, list []baseline.Change) Table {
	t := Table{Title: title, Header: []string{"Strategy", "Server", "Tool", "Measure", "Baseline", "Now", "Change"}, Names: 4}
	for _, c := range list {
		names := []string{cmp.Or(c.Strategy, "-"), cmp.Or(c.Server, "all"), cmp.Or(c.Tool, "all"), string(c.Measure)}
		t.Add(append(names, movement(c)...)...)
	}
	return t
}

// movement returns a figure before, after, and the difference.
func movement(c baseline.Change) []string {
	if c.Measure == baseline.Net {
		return []string{Percent(c.Was), Percent(c.Now), fmt.Sprintf("%+.1f points", c.Now-c.Was)}
	}
	difference := fmt.Sprintf("%+.0f", c.Now-c.Was)
	if c.Measure != baseline.Lost && c.Was > 0 {
		difference += fmt.Sprintf(" (%+.1f%%)", 100*(c.Now-c.Was)/c.Was)
	}
	return []string{Count(int(c.Was)), Count(int(c.Now)), difference}
}
