package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tare/tare/internal/usage"
	"github.com/tare/tare/replay"
	"github.com/tare/tare/replay/history"
	"github.com/tare/tare/reports"
)

type replayFlags struct {
	scoreFlags
	asJSON, gates    bool
	limit            float64
	out, by, explain string
	shard            string
}

func replayCommand() *cobra.Command {
	var f replayFlags
	cmd := &cobra.Command{
		Use:   "replay [PATH...]",
		Short: "Rank token-saving strategies on recorded sessions",
		Long: `Replay cassettes or agents' transcripts through each strategy, and rank the
strategies by net: what they save after paying to get back what they left out.
With no path, it reads the cassettes that 'tare record' and 'tare import' wrote.`,
		Example: `  tare replay --demo --out report
  tare replay ~/.claude/projects --by tool
  tare replay session.jsonl --explain 3
  tare replay cassettes --peer 'other=other-proxy --'`,
		RunE: f.run,
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.Lookup("strategy").Usage += "; and for history, " + strings.Join(history.Names(), ", ")
	flags.BoolVar(&f.asJSON, "json", false, "print JSON")
	flags.StringVar(&f.out, "out", "", "write the report and the tuned policy.yaml to this `DIR`")
	flags.StringVar(&f.by, "by", "", "rank within each `GROUP`: server, tool, format or reach")
	flags.StringVar(&f.explain, "explain", "", "show the reader's every step on call `[SESSION:]N`, counted from 1")
	flags.StringVar(&f.shard, "shard", "", "replay only shard `I/N` of the files, for 'tare report' to merge")
	flags.BoolVar(&f.gates, "gates", false, "score the usage gates instead, on usage history or on transcripts")
	flags.Float64Var(&f.limit, "limit", 0, "with --gates on transcripts, the `DOLLARS` at API prices that fill a five-hour window")
	for _, other := range []string{"demo", "strategy", "policy", "peer", "explain", "by", "shard"} {
		cmd.MarkFlagsMutuallyExclusive("gates", other)
	}
	for _, other := range []string{"out", "by", "shard"} {
		cmd.MarkFlagsMutuallyExclusive("explain", other)
	}
	return cmd
}

func (f *replayFlags) run(cmd *cobra.Command, paths []string) error {
	if f.gates {
		return f.runGates(cmd, paths)
	}
	if cmd.Flags().Changed("limit") {
		return usagef("--limit goes with --gates")
	}
	by := replay.Dimension(f.by)
	if !slices.Contains([]replay.Dimension{"", replay.ByServer, replay.ByTool, replay.ByFormat, replay.ByReach}, by) {
		return usagef("unknown --by %q (known: server, tool, format, reach)", by)
	}
	if f.shard != "" {
		_, err := fmt.Sscanf(f.shard+"\n", "%d/%d\n", &f.options.Shard, &f.options.Shards)
		if err != nil || f.options.Shards == 0 {
			return usagef("--shard takes I/N, such as 1/4, not %q", f.shard)
		}
	}
	f.splitNames()
	if f.explain != "" {
		return f.runExplain(cmd, paths)
	}
	return f.with(cmd, paths, func(r *replay.Replay) error {
		run := r.Settings()
		if len(paths) == 0 && !f.demo { // the user's own sessions, so their own readings apply
			if run.Gate = usage.BestGate(); run.Gate != "" {
				run.GateReason = "made the fewest mistakes on your usage history"
			}
		}
		tally, err := f.score(cmd, r, run)
		if err != nil {
			return err
		}
		if f.asJSON {
			return printJSON(cmd, tally.Report(run, by))
		}
		return reports.Print(cmd.OutOrStdout(), run, tally, by)
	})
}

// splitNames sets apart the ways of compressing history among the --strategy
// names. Named alone, they are scored on results left as they were.
func (f *replayFlags) splitNames() {
	f.options.History = history.Names()
	if len(f.names) == 0 {
		return
	}
	f.options.History = slices.DeleteFunc(f.options.History, func(name string) bool { return !slices.Contains(f.names, name) })
	if f.names = slices.DeleteFunc(f.names, func(name string) bool { return slices.Contains(f.options.History, name) }); len(f.names) == 0 {
		f.names = []string{"raw"}
	}
}

// score runs a replay, and writes its report if one was asked for.
func (f *replayFlags) score(cmd *cobra.Command, r *replay.Replay, run replay.RunRow) (*replay.Tally, error) {
	if f.out == "" {
		return r.Run(cmd.Context(), nil)
	}
	report, err := reports.Create(f.out, run)
	if err != nil {
		return nil, err
	}
	defer report.Discard()
	tally, err := r.Run(cmd.Context(), report.Add)
	if err != nil {
		return nil, err
	}
	return tally, report.Close(tally)
}

func (f *replayFlags) runExplain(cmd *cobra.Command, paths []string) error {
	colon := strings.LastIndexByte(f.explain, ':')
	call, err := strconv.Atoi(f.explain[colon+1:])
	if err != nil {
		return usagef("--explain takes a call's number, or SESSION:NUMBER, not %q", f.explain)
	}
	if len(f.names)+len(f.policies)+len(f.peers) == 0 {
		f.names = []string{"default"}
	}
	return f.with(cmd, paths, func(r *replay.Replay) error {
		explanation, err := r.Explain(cmd.Context(), f.explain[:max(colon, 0)], call)
		if err != nil {
			return err
		}
		if f.asJSON {
			return printJSON(cmd, explanation)
		}
		return reports.PrintExplanation(cmd.OutOrStdout(), explanation)
	})
}
