package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/tare/tare/recorder/transcripts"
	"github.com/tare/tare/reports"
)

func inspectCommand() *cobra.Command {
	var number int
	cmd := &cobra.Command{
		Use:   "inspect [CASSETTE|FOLDER]",
		Short: "Show what a cassette holds",
		Long: `Show what a cassette holds: its calls with their sizes, its tool lists, words
and usage, and how many credentials were redacted. A transcript is shown as it
would be imported. Given a folder it lists the cassettes there, and given
nothing, those that 'tare record' and 'tare import' wrote.`,
		Example: `  tare inspect
  tare inspect session.jsonl
  tare inspect session.jsonl --call 3`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("call") && number < 1 {
				return usagef("--call counts from 1")
			}
			if len(args) == 0 {
				own, err := ownCassettes()
				if err != nil {
					return err
				}
				args = []string{own}
			}
			path := args[0]
			if info, err := os.Stat(path); err == nil && info.IsDir() {
				if number > 0 {
					return usagef("--call takes one cassette, not a folder")
				}
				list, err := reports.Shelf(path)
				fmt.Fprint(cmd.OutOrStdout(), list.Text())
				return err
			}
			calls := 0
			for session, err := range transcripts.Sessions(path) {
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
				return fmt.Errorf("%s has no call %d: it holds %d", path, number, calls)
			}
			return nil
		},
	}
	cmd.Flags().IntVar(&number, "call", 0, "print the arguments and result of call `N`")
	return cmd
}
