package replay

import (
	"context"
	"fmt"
	"runtime"
	"strings"

	"golang.org/x/sync/semaphore"

	"github.com/tare/tare/recorder/transcripts"
)

// openBytes bounds the sessions in memory at once, however many cores there are.
const openBytes = 6 * transcripts.MaxPart

// sessionsAhead is how many sessions of a file may wait for earlier files.
const sessionsAhead = 16

// An outcome is what came of one session, or the end of a file.
type outcome struct {
	rows     Rows
	warnings []error
	err      error
}

// Run scores the files on every core, and returns the tally of their rows.
// If emit is not nil it gets each session's rows, in the order of the files.
func (r *Replay) Run(ctx context.Context, emit func(Rows) error) (*Tally, error) {
	ctx, stop := context.WithCancel(ctx)
	// Workers may run this far ahead of a slow file, which bounds the rows that wait.
	pending := make(chan chan outcome, 8*runtime.GOMAXPROCS(0))
	go r.dispatch(ctx, pending)
	defer func() {
		stop()
		for outcomes := range pending {
			for range outcomes {
			}
		}
	}()

	tally := new(Tally)
	for _, input := range r.inputs() {
		if err := r.collect(<-pending, tally, emit, stop); err != nil {
			return nil, err
		}
		if r.options.Progress != nil {
			r.options.Progress(r.files[input].Size)
		}
	}
	// One shard of many may well be empty.
	if tally.Corpus().Calls == 0 && len(tally.Discovery()) == 0 && (r.options.Shards == 1 || len(r.files) == 0) {
		return nil, fmt.Errorf("no answered tool call in %s, and no tool list", strings.Join(r.options.Paths, ", "))
	}
	return tally, nil
}

// collect takes the outcomes of one file. After a failure it stops the run, and
// waits for the file's worker.
func (r *Replay) collect(outcomes <-chan outcome, tally *Tally, emit func(Rows) error, stop func()) (err error) {
	for out := range outcomes {
		if err != nil {
			continue
		}
		for _, warning := range out.warnings {
			if r.options.Warn != nil {
				r.options.Warn(warning)
			}
		}
		if err = out.err; err == nil && emit != nil && len(out.rows.Sessions) > 0 {
			err = emit(out.rows)
		}
		if err != nil {
			stop()
			continue
		}
		tally.Add(out.rows)
	}
	return err
}

// dispatch starts a worker for each file, and queues the channel that will hold its outcomes.
func (r *Replay) dispatch(ctx context.Context, pending chan<- chan outcome) {
	defer close(pending)
	catalog := transcripts.NewCatalog(r.files)
	room := semaphore.NewWeighted(openBytes)
	for _, input := range r.inputs() {
		outcomes := make(chan outcome, sessionsAhead)
		pending <- outcomes
		// Even a small file takes a core's share, so there is at most a worker for each core.
		share := max(openBytes/int64(runtime.GOMAXPROCS(0)), min(r.files[input].Size, transcripts.MaxPart))
		if room.Acquire(ctx, share) != nil {
			outcomes <- outcome{err: context.Cause(ctx)}
			close(outcomes)
			return
		}
		go func() {
			defer close(outcomes)
			defer room.Release(share)
			outcomes <- r.replayFile(ctx, catalog, input, outcomes)
		}()
	}
}

// replayFile sends the outcome of each session, and returns how the file ended.
func (r *Replay) replayFile(ctx context.Context, catalog transcripts.Catalog, input int, outcomes chan<- outcome) outcome {
	file := r.files[input]
	source, err := newNeedSource(r.options.Needs, file.Path)
	if err != nil {
		return outcome{err: err}
	}
	for session, err := range catalog.Sessions(file) {
		var out outcome
		if err == nil {
			err = r.replaySession(ctx, input, session, source, &out)
		}
		if out.err = err; err != nil {
			return out
		}
		outcomes <- out
	}
	return outcome{warnings: source.unused()}
}
