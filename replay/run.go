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

// An outcome is what came of one file.
type outcome struct {
	rows     Rows
	warnings []error
	err      error
}

// Run scores the files on every core, and returns the tally of their rows.
// If emit is not nil it gets each file's rows, in the order of the files.
func (r *Replay) Run(ctx context.Context, emit func(Rows) error) (*Tally, error) {
	ctx, stop := context.WithCancel(ctx)
	// Workers may run this far ahead of a slow file, which bounds the rows that wait.
	pending := make(chan chan outcome, 8*runtime.GOMAXPROCS(0))
	go r.dispatch(ctx, pending)
	defer func() {
		stop()
		for done := range pending {
			<-done
		}
	}()

	tally := new(Tally)
	for _, input := range r.inputs() {
		out := <-<-pending
		r.tell(out.warnings, r.files[input].Size)
		if out.err == nil && emit != nil && len(out.rows.Sessions) > 0 {
			out.err = emit(out.rows)
		}
		if out.err != nil {
			return nil, out.err
		}
		tally.Add(out.rows)
	}
	// One shard of many may well be empty.
	if tally.Corpus().Calls == 0 && len(tally.Discovery()) == 0 && (r.options.Shards == 1 || len(r.files) == 0) {
		return nil, fmt.Errorf("no answered tool call in %s, and no tool list", strings.Join(r.options.Paths, ", "))
	}
	return tally, nil
}

// dispatch starts a worker for each file, and queues the channel that will hold its outcome.
func (r *Replay) dispatch(ctx context.Context, pending chan<- chan outcome) {
	defer close(pending)
	catalog := transcripts.NewCatalog(r.files)
	room := semaphore.NewWeighted(openBytes)
	for _, input := range r.inputs() {
		done := make(chan outcome, 1)
		pending <- done
		// Even a small file takes a core's share, so there is at most a worker for each core.
		share := max(openBytes/int64(runtime.GOMAXPROCS(0)), min(r.files[input].Size, transcripts.MaxPart))
		if room.Acquire(ctx, share) != nil {
			done <- outcome{err: context.Cause(ctx)}
			return
		}
		go func() {
			defer room.Release(share)
			done <- r.replayFile(ctx, catalog, input)
		}()
	}
}

func (r *Replay) tell(warnings []error, size int64) {
	if r.options.Warn != nil {
		for _, warning := range warnings {
			r.options.Warn(warning)
		}
	}
	if r.options.Progress != nil {
		r.options.Progress(size)
	}
}

func (r *Replay) replayFile(ctx context.Context, catalog transcripts.Catalog, input int) (out outcome) {
	file := r.files[input]
	source, err := newNeedSource(r.options.Needs, file.Path)
	if err != nil {
		return outcome{err: err}
	}
	for session, err := range catalog.Sessions(file) {
		if err == nil {
			err = r.replaySession(ctx, input, session, source, &out)
		}
		if out.err = err; err != nil {
			return out
		}
	}
	out.warnings = append(out.warnings, source.unused()...)
	return out
}
