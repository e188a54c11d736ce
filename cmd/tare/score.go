package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/tare/tare/benchmarks"
	"github.com/tare/tare/internal/home"
	"github.com/tare/tare/replay"
	"github.com/tare/tare/strategies"
)

// scoreFlags say what to score and how, for replay and check alike.
type scoreFlags struct {
	options                replay.Options
	names, policies, peers []string
	demo                   bool
}

func (f *scoreFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&f.demo, "demo", false, "replay the bundled corpus")
	flags.StringSliceVar(&f.names, "strategy", nil, "score only these `NAMES`: "+strings.Join(strategies.Names(), ", "))
	flags.StringArrayVar(&f.policies, "policy", nil, "also score this policy `FILE` (repeatable)")
	flags.StringArrayVar(&f.peers, "peer", nil, "also score the MCP proxy `NAME=COMMAND`, which gets a mock server's command appended (repeatable)")
	flags.StringVar(&f.options.Host, "host", "auto", "count what this `HOST` shows: text, claude-code, codex, vscode, openclaw, or each session's own")
	flags.StringVar((*string)(&f.options.Needs), "needs", "auto", "take needs in this `MODE`: labelled, mined, whole, or labelled where there are labels and else mined")
	flags.BoolVar(&f.options.LookingFor, "looking-for", false, "send each need's question with its call")
	flags.IntVar(&f.options.Toll, "toll", replay.DefaultToll, "charge so many `TOKENS` for each extra round trip")
	flags.StringVar(&f.options.Prices, "prices", "", "override model prices from this `FILE` (default prices.yaml in the data directory)")
}

func (f *scoreFlags) candidates() ([]replay.Candidate, error) {
	for _, name := range f.names {
		if !slices.Contains(strategies.Names(), name) {
			return nil, usagef("unknown strategy %q (known: %s)", name, strings.Join(strategies.Names(), ", "))
		}
	}
	candidates := replay.Builtin(f.names...)
	for _, file := range f.policies {
		policy, err := loadPolicy(file)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(candidates, func(c replay.Candidate) bool { return c.Name == file }) {
			candidates = append(candidates, replay.Policy(file, policy))
		}
	}
	for _, peer := range f.peers {
		name, command, _ := strings.Cut(peer, "=")
		if name == "" || strings.TrimSpace(command) == "" || strings.Contains(name, " ") {
			return nil, usagef("--peer takes NAME='COMMAND', not %q", peer)
		}
		if slices.Contains(strategies.Names(), name) {
			return nil, usagef("--peer %s has the name of a built-in strategy; choose another", name)
		}
		self, err := os.Executable()
		if err != nil {
			return nil, err
		}
		candidates = append(candidates, replay.Peer(name, command, self, "mock"))
	}
	return candidates, nil
}

// with prepares a replay of paths, and hands it to use.
func (f *scoreFlags) with(cmd *cobra.Command, paths []string, use func(*replay.Replay) error) (err error) {
	o := f.options
	if o.Candidates, err = f.candidates(); err != nil {
		return err
	}
	if err := o.Check(); err != nil {
		return usageError{err}
	}
	// A first interrupt lets temporary files be removed, and a second does not wait for that.
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)
	cmd.SetContext(ctx)

	switch o.Paths = paths; {
	case f.demo && len(paths) > 0:
		return usagef("--demo replays the bundled corpus, and takes no path")
	case f.demo:
		dir, err := os.MkdirTemp("", "tare-demo-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		if err := os.CopyFS(dir, benchmarks.Corpus); err != nil {
			return err
		}
		o.Paths = []string{dir}
	case len(paths) == 0:
		own, err := ownCassettes()
		if err != nil {
			return err
		}
		o.Paths = []string{own}
	}

	bar := progressbar.NewOptions64(1,
		progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))),
		progressbar.OptionShowBytes(true), progressbar.OptionClearOnFinish(), progressbar.OptionThrottle(100*time.Millisecond))
	o.Progress = func(size int64) { _ = bar.Add64(size) }
	o.Warn = func(warning error) {
		_ = bar.Clear()
		warn(cmd.ErrOrStderr(), "%v", warning)
	}
	r, err := replay.New(o)
	if err != nil {
		return err
	}
	bar.ChangeMax64(max(1, r.Size()))
	defer func() { _ = bar.Clear() }()
	return use(r)
}

// ownCassettes returns the folder that record and import write to, if they have.
func ownCassettes() (string, error) {
	own, err := home.Path("cassettes")
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(own); errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("no cassettes in %s yet; make some with 'tare record' or 'tare import', or try 'tare replay --demo'", own)
	}
	return own, nil
}
