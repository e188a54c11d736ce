package main

import (
	"errors"
	"math"

	"github.com/spf13/cobra"

	"github.com/tare/tare/internal/prices"
	"github.com/tare/tare/internal/usage"
	"github.com/tare/tare/replay/quota"
	"github.com/tare/tare/reports"
)

// runGates is tare replay --gates.
func (f *replayFlags) runGates(cmd *cobra.Command, paths []string) error {
	run, err := scoreGates(paths, f.limit)
	if errors.Is(err, usage.ErrNeedsLimit) {
		return usageError{err}
	} else if err != nil {
		return err
	}
	if f.out != "" {
		if err := reports.WriteGates(f.out, run); err != nil {
			return err
		}
	}
	if f.asJSON {
		for _, warning := range run.Warnings {
			warn(cmd.ErrOrStderr(), "%s", warning)
		}
		return printJSON(cmd, run)
	}
	return reports.PrintGates(cmd.OutOrStdout(), run)
}

// scoreGates takes a limit of 0 as none stated.
func scoreGates(paths []string, limit float64) (quota.Run, error) {
	if limit == 0 {
		return usage.ReplayHistory(paths...)
	}
	if !(limit >= 0.0001) || math.IsInf(limit, 0) {
		return quota.Run{}, usagef("--limit must be an amount of dollars, 0.0001 or more")
	}
	table, err := prices.Load("")
	if err != nil {
		return quota.Run{}, err
	}
	return usage.ReplayTranscripts(limit, table, paths...)
}
