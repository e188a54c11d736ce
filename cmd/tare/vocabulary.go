package main

import (
	"github.com/spf13/cobra"

	"github.com/tare/tare/internal/tokens"
)

func vocabularyCommand() *cobra.Command {
	return &cobra.Command{
		Use:    tokens.Command,
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := cmd.OutOrStdout().Write(tokens.Vocabulary())
			return err
		},
	}
}
