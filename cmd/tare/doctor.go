package main

import (
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/tare/tare/internal/doctor"
	"github.com/tare/tare/internal/hosts"
)

func doctorCommand() *cobra.Command {
	options := doctor.Options{Version: version()}
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor [HOST...]",
		Short: "Start each server through tare, and check the rest of the setup",
		Long: `Start each MCP server of your hosts through tare and list its tools. Then check the
store, Claude Code's hooks and usage reading, and the tools that CLAUDE.md names.
Each failure comes with its fix, and makes the exit code 1.`,
		Example: `  tare doctor
  tare doctor codex --project --timeout 2m`,
		ValidArgs: hosts.Names(),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			for _, name := range args {
				host, err := hosts.Named(name)
				if err != nil {
					return usageError{err}
				}
				options.Hosts = append(options.Hosts, host)
			}
			if options.Program, err = os.Executable(); err != nil {
				return err
			}
			report := doctor.Run(cmd.Context(), options)
			if asJSON {
				err = printJSON(cmd, report)
			} else {
				report.Print(cmd.OutOrStdout())
			}
			if failures := report.Failures(); failures > 0 {
				return fmt.Errorf("%d of %d checks failed", failures, len(report.Findings))
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&options.Project, "project", false, "also start this project's servers if tare is not installed in its config")
	flags.DurationVar(&options.Timeout, "timeout", 30*time.Second, "how long each server has to list its tools")
	flags.BoolVar(&asJSON, "json", false, "print the findings as JSON")
	return cmd
}
