// Package replay scores token-saving strategies on recorded sessions, by what
// they save after paying to get back what they left out.
//
//  1. Each call gets its needs: labelled, mined, or "the whole result".
//  2. A strategy shapes the result, and the host decides what the model sees.
//  3. For each need, a scripted reader asks for more until the need is met.
//  4. Every token shown and sent, and a toll for each trip, is a cost, which
//     the session's turns then give a price.
//  5. The figures stream out as [Rows], and a [Tally] ranks them and tunes a policy.
package replay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tare/tare/internal/prices"
	"github.com/tare/tare/recorder"
	"github.com/tare/tare/strategies"
)

// DefaultToll is the tokens charged for one more round trip: about what it
// costs to read a context of 20,000 to 50,000 tokens from the cache once more.
const DefaultToll = 500

// autoHost stands for each session's own host.
const autoHost = "auto"

// Options say what to replay and how. Only Paths and Candidates are required.
type Options struct {
	Paths      []string // cassettes, transcripts, and folders of them
	Candidates []Candidate
	History    []string // ways of compressing history to score as well, of those in package history
	Needs      Mode
	Host       string // one that [strategies.HostNamed] knows; by default each session's own
	Toll       int    // usually [DefaultToll]
	LookingFor bool   // calls carry the question to a strategy that takes it
	Prices     string // a file that overrides the price table; by default the user's own, if any

	Shard, Shards int // replay only every Shards-th file, starting with the Shard-th

	Warn     func(error)      // takes what was skipped, in order
	Progress func(size int64) // takes the size of each finished file
}

// Check reports options that cannot be right, whatever the files hold.
func (o Options) Check() error {
	if o.Host != "" && o.Host != autoHost {
		if _, err := strategies.HostNamed(o.Host); err != nil {
			return err
		}
	}
	for i, c := range o.Candidates {
		if slices.ContainsFunc(o.Candidates[:i], func(earlier Candidate) bool { return earlier.Name == c.Name }) {
			return fmt.Errorf("two strategies are named %q", c.Name)
		}
	}
	switch {
	case !slices.Contains([]Mode{"", Auto, Labelled, Mined, Whole}, o.Needs):
		return fmt.Errorf("unknown needs %q (known: auto, labelled, mined, whole)", o.Needs)
	case o.Toll < 0 || o.Toll > assumedWindow:
		return fmt.Errorf("the toll is %d, and must be from 0 to %d tokens", o.Toll, assumedWindow)
	case (o.Shard != 0 || o.Shards != 0) && (o.Shard < 1 || o.Shard > o.Shards):
		return fmt.Errorf("there is no shard %d of %d; they count from 1", o.Shard, o.Shards)
	case len(o.Candidates) == 0:
		return errors.New("no strategy to score")
	}
	return nil
}

// A Replay is a corpus that is ready to be scored.
type Replay struct {
	options Options
	files   []recorder.File
	prices  prices.Table
}

// New finds the files and checks the options.
func New(o Options) (r *Replay, err error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	o.Needs, o.Host = cmp.Or(o.Needs, Auto), cmp.Or(o.Host, autoHost)
	o.Shard, o.Shards = max(o.Shard, 1), max(o.Shards, 1)
	r = &Replay{options: o}
	if r.prices, err = prices.Load(o.Prices); err != nil {
		return nil, err
	}
	r.files, err = recorder.Find(o.Paths...)
	return r, err
}

// Settings returns the row that describes the run.
func (r *Replay) Settings() RunRow {
	o := r.options
	return RunRow{
		Version: Version, Needs: string(o.Needs), Host: o.Host, Toll: o.Toll, LookingFor: o.LookingFor,
		PricesDate: r.prices.Date, Inputs: len(r.files), Shard: o.Shard, Shards: o.Shards,
	}
}

// Size returns the bytes of the files that Run reads.
func (r *Replay) Size() (size int64) {
	for _, input := range r.inputs() {
		size += r.files[input].Size
	}
	return size
}

// inputs returns the places of this shard's files.
func (r *Replay) inputs() (places []int) {
	for i := r.options.Shard - 1; i < len(r.files); i += r.options.Shards {
		places = append(places, i)
	}
	return places
}
