package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/tare/tare/replay"
	"github.com/tare/tare/replay/baseline"
	"github.com/tare/tare/reports"
	"github.com/tare/tare/strategies"
)

type checkFlags struct {
	scoreFlags
	file, summary  string
	tolerance      float64
	update, asJSON bool
}

func checkCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check PATH... --baseline FILE",
		Short: "Fail if savings fell, or results grew, against a baseline",
		Long: `Replay cassettes and compare with a committed baseline. It exits 1 if a strategy
saves less or loses more, overall or on any tool, or if a server's results or
tool list grew. The baseline's strategies, needs, host and toll apply.`,
		Example: `  tare check cassettes --baseline baseline.json --update
  tare check cassettes --baseline baseline.json --summary summary.md`,
		RunE: f.run,
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.file, "baseline", "", "compare with this `FILE`")
	flags.BoolVar(&f.update, "update", false, "write the baseline from this run")
	flags.Float64Var(&f.tolerance, "tolerance", 1, "let net fall by so many `POINTS`, and sizes grow by as many percent")
	flags.StringVar(&f.summary, "summary", "", "append the outcome as Markdown to this `FILE` (default $GITHUB_STEP_SUMMARY)")
	flags.BoolVar(&f.asJSON, "json", false, "print JSON")
	_ = cmd.MarkFlagRequired("baseline")
	return cmd
}

func (f *checkFlags) run(cmd *cobra.Command, paths []string) error {
	if len(paths) == 0 && !f.demo {
		return usagef("name the cassettes to check")
	}
	if !(0 <= f.tolerance && f.tolerance <= 1000) {
		return usagef("--tolerance must be from 0 to 1000")
	}
	was, err := baseline.Read(f.file)
	if err == nil {
		err = f.adopt(cmd, was)
	}
	if err != nil && (!f.update || !errors.Is(err, fs.ErrNotExist)) {
		return err
	}
	return f.with(cmd, paths, func(r *replay.Replay) error {
		now := baseline.New(r.Settings())
		tally, err := r.Run(cmd.Context(), now.Add)
		if err != nil {
			return err
		}
		now.Finish(tally)
		if !f.update {
			return f.report(cmd, baseline.Compare(was, now, f.tolerance))
		}
		if err := now.Write(f.file); err != nil {
			return err
		}
		warn(cmd.ErrOrStderr(), "wrote the baseline %s", f.file)
		return nil
	})
}

// adopt takes the baseline's settings where no flag is given. Only an update may change them.
func (f *checkFlags) adopt(cmd *cobra.Command, was *baseline.Baseline) error {
	for _, setting := range [][2]string{
		{"needs", was.Needs}, {"host", was.Host}, {"toll", strconv.Itoa(was.Toll)}, {"looking-for", strconv.FormatBool(was.LookingFor)},
	} {
		flag, stored := cmd.Flags().Lookup(setting[0]), setting[1]
		if !flag.Changed {
			_ = flag.Value.Set(stored) // Read has checked it
		} else if flag.Value.String() != stored && !f.update {
			return usagef("%s was made with --%s=%s; leave the flag out, or change it with --update", f.file, flag.Name, stored)
		}
	}
	builtin := func(name string) bool { return slices.Contains(strategies.Names(), name) }
	switch {
	case len(f.names) == 0:
		f.names = slices.DeleteFunc(was.Names(), func(name string) bool { return !builtin(name) })
	case !f.update:
		maps.DeleteFunc(was.Strategies, func(name string, _ baseline.Score) bool { return builtin(name) && !slices.Contains(f.names, name) })
	}
	return nil
}

func (f *checkFlags) report(cmd *cobra.Command, c *baseline.Comparison) (err error) {
	tables := reports.Check(c)
	if f.asJSON {
		err = printJSON(cmd, c)
	} else {
		_, err = fmt.Fprint(cmd.OutOrStdout(), reports.Join(tables, reports.Table.Text))
	}
	if !cmd.Flags().Changed("summary") {
		f.summary = os.Getenv("GITHUB_STEP_SUMMARY")
	}
	if err == nil && f.summary != "" {
		err = appendFile(f.summary, reports.Join(tables, reports.Table.Markdown))
	}
	if err == nil && c.Failed() {
		return exitStatus(1)
	}
	return err
}

func appendFile(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
