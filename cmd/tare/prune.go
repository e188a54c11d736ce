package main

import (
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tare/tare/internal/prune"
	"github.com/tare/tare/internal/store"
	"github.com/tare/tare/reports/stats"
)

func pruneCommand() *cobra.Command {
	var (
		options prune.Options
		age     string
		all     bool
	)
	kinds := strings.Join(prune.Kinds, ", ")
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Show what tare keeps, and delete it",
		Long: `Show what tare keeps in its data directory, and delete it: the originals behind
handles, the ledger, cassettes, and the cached lists of a gateway's servers.

With no flag, only originals whose handles have expired are deleted.`,
		Example: `  tare prune --dry-run --older-than 7d
  tare prune --all --only originals,cassettes`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			for _, kind := range options.Only {
				if !slices.Contains(prune.Kinds, kind) {
					return usagef("--only %s: want some of %s", kind, kinds)
				}
			}
			if options.Before, err = stats.ParseSince(age, time.Now()); err != nil {
				return usagef("--older-than: %w", err)
			}
			if all {
				options.Before = time.Now().AddDate(100, 0, 0) // whatever a wrong clock has written
			}
			kept, err := store.Default()
			if err != nil {
				return err
			}
			defer kept.Close()
			return prune.Run(cmd.OutOrStdout(), kept, options)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&age, "older-than", "", "delete what was last used before `WHEN`: an age (12h, 7d, 2w) or a date (2027-01-02)")
	flags.BoolVar(&all, "all", false, "delete it whatever its age")
	flags.StringSliceVar(&options.Only, "only", nil, "touch only these `kinds`: "+kinds)
	flags.BoolVar(&options.DryRun, "dry-run", false, "count, and delete nothing")
	cmd.MarkFlagsMutuallyExclusive("older-than", "all")
	return cmd
}
