package main

import (
	"github.com/spf13/cobra"

	"github.com/tare/tare/reports"
)

func reportCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "report RUN... --out DIR",
		Short: "Rebuild a report from its Parquet tables, or merge shards into one",
		Long: `Rebuild the charts, HTML report, summary and policy of a run from its Parquet
tables alone. RUN is a folder that 'tare replay --out' wrote. Given every shard
of a run, it writes the same files as the run would have written unsharded.`,
		Example: `  tare report run --out report
  tare report shard-1 shard-2 shard-3 --out report`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, dirs []string) error {
			return reports.Rebuild(out, dirs, cmd.OutOrStdout())
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "write the report to this `DIR`")
	_ = cmd.MarkFlagRequired("out")
	return cmd
}
