package main

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/tare/tare/reports/stats"
)

func statsCommand() *cobra.Command {
	var (
		ledgerFlags       ledgerFlags
		sinceText, export string
		by                stats.Cut
		asJSON            bool
	)
	cmd := &cobra.Command{
		Use:   "stats",
		Short: "Show what the live proxy really saved",
		Example: `  tare stats
  tare stats --since 7d --by tool
  tare stats --export ledger.parquet`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			since, err := stats.ParseSince(sinceText, time.Now())
			if err != nil {
				return usagef("--since: %w", err)
			}
			ledger, terms, err := ledgerFlags.open()
			if err != nil {
				return err
			}
			defer ledger.Close()
			if export != "" {
				if err := stats.Export(export, ledger, since, terms); err != nil {
					return err
				}
			}
			saved, err := stats.Read(ledger, since, terms)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd, saved.Only(by))
			}
			return saved.Print(cmd.OutOrStdout(), by)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&sinceText, "since", "", "count from `WHEN`: today, an age (12h, 7d, 2w) or a date (2027-01-02)")
	flags.TextVar(&by, "by", by, "divide the savings by `server|tool|method|day`")
	completeFlag(cmd, "by", "server", "tool", "method", "day")
	flags.BoolVar(&asJSON, "json", false, "print JSON")
	flags.StringVar(&export, "export", "", "also write the ledger to this Parquet `FILE`")
	ledgerFlags.register(cmd)
	return cmd
}
