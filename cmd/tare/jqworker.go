package main

import (
	"github.com/spf13/cobra"

	"github.com/tare/tare/internal/jqproc"
)

func jqWorkerCommand() *cobra.Command {
	return &cobra.Command{
		Use:    jqproc.Command + " PROGRAM",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return exitStatus(jqproc.Serve(args[0], cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()))
		},
	}
}
