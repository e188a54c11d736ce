package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"

	"github.com/spf13/cobra"

	"github.com/tare/tare/internal/usage"
)

func statuslineCommand() *cobra.Command {
	var earlier string
	cmd := &cobra.Command{
		Use:   "statusline",
		Short: "Be Claude Code's status line, and save the usage that it reports",
		Long: `Be Claude Code's status line command: save the rate limits on standard input to
usage_history.jsonl, then print a short line or run your earlier status line.`,
		Example: `  tare install claude-code --usage
  tare statusline --then '~/.claude/statusline.sh'`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var input bytes.Buffer
			line, err := usage.StatusLine(io.TeeReader(cmd.InOrStdin(), &input), time.Now())
			if err != nil { // a failing command would blank the status line
				warn(cmd.ErrOrStderr(), "%v", err)
			}
			if earlier == "" {
				fmt.Fprintln(cmd.OutOrStdout(), line)
				return nil
			}
			shell := exec.Command("sh", "-c", earlier)
			shell.Stdin, shell.Stdout, shell.Stderr = io.MultiReader(&input, cmd.InOrStdin()), cmd.OutOrStdout(), cmd.ErrOrStderr()
			err = shell.Run()
			if exit, ok := errors.AsType[*exec.ExitError](err); ok {
				return exitStatus(exit.ExitCode())
			}
			return err
		},
	}
	cmd.Flags().StringVar(&earlier, "then", "", "give the same input to this shell `command`, and print what it prints")
	return cmd
}
