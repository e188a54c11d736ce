package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/tare/tare/internal/home"
	"github.com/tare/tare/recorder"
	"github.com/tare/tare/recorder/redact"
	"github.com/tare/tare/recorder/transcripts"
	"github.com/tare/tare/reports"
)

func importCommand() *cobra.Command {
	var (
		output string
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "import PATH...",
		Short: "Turn Claude Code, Codex and OpenClaw transcripts into cassettes",
		Long: `Turn the transcripts of Claude Code, Codex and OpenClaw (or pi) into cassettes,
one for each session and subagent, with credentials redacted. Folders are
searched. Importing again adds only what is new.`,
		Example: `  tare import ~/.claude/projects ~/.codex/sessions
  tare import session.jsonl -o cassettes --json`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			files, err := recorder.Find(paths...)
			dir := output
			if err == nil && dir == "" {
				dir, err = home.Path("cassettes")
			}
			if err != nil {
				return err
			}
			// An import holds little and drops much, so by default it would spend a third of its time collecting.
			debug.SetGCPercent(400)
			debug.SetMemoryLimit(256 << 20)
			report, err := transcripts.Import(files, dir, redact.New(os.Environ()))
			if err != nil {
				return err
			}
			for _, file := range report.Files {
				warnAll(cmd, file.Faults)
			}
			switch {
			case !report.Recognised:
				return errors.New("found no transcript of Claude Code, Codex or OpenClaw")
			case asJSON:
				err = printJSON(cmd, report)
			default:
				_, err = fmt.Fprint(cmd.OutOrStdout(), reports.Imported(report, output).Text())
			}
			if err == nil && report.Count(transcripts.Failed) > 0 {
				return exitStatus(1)
			}
			return err
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write the cassettes to this `DIR` (default: the data directory, where replay looks)")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print each file's outcome and totals as JSON")
	return cmd
}
