package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tare/tare/recorder/transcripts"
	"github.com/tare/tare/reports"
)

func init() { commands = append(commands, inspectCommand) }

func inspectCommand() *cobra.Command {
	var number int
	cmd := &cobra.Command{
		Use:   "inspect CASSETTE",
		Short: "Show what a cassette holds",
		Long: `Show what a cassette holds: its calls with their sizes, its tool lists, words
and usage, and how many credentials were redacted. A transcript is shown as it
would be imported.`,
		Example: `  tare inspect session.jsonl
  tare inspect session.jsonl --call 3`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("call") && number < 1 {
				return usagef("--call counts from 1")
			}
			calls := 0
			for session, err := range transcripts.Sessions(args[0]) {
				if err != nil {
					return err
				}
				warnAll(cmd, session.Warnings)
				if number == 0 {
					fmt.Fprint(cmd.OutOrStdout(), reports.Contents(session, calls+1).Text())
				} else if number <= calls+len(session.Calls) {
					_, err := fmt.Fprint(cmd.OutOrStdout(), reports.CallText(session.Calls[number-calls-1]))
					return err
				}
				calls += len(session.Calls)
			}
			if number > 0 {
				return fmt.Errorf("%s has no call %d: it holds %d", args[0], number, calls)
			}
			return nil
		},
	}
	cmd.Flags().IntVar(&number, "call", 0, "print the arguments and result of call `N`")
	return cmd
}
