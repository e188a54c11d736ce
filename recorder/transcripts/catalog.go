package transcripts

import (
	"cmp"
	"errors"
	"hash/fnv"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tare/tare/recorder"
)

// A Catalog knows which file each request to a model belongs to. A resumed or
// forked session copies its past into a new file, and that must count once.
// The zero value takes every file on its own. It is safe for concurrent use.
type Catalog struct {
	owners map[fingerprint]string
}

// A fingerprint stands for an id, in a fraction of its memory.
type fingerprint uint64

func fingerprintOf(id string) fingerprint {
	hash := fnv.New64a()
	hash.Write([]byte(id))
	return fingerprint(hash.Sum64())
}

// NewCatalog makes a quick pass over the files of a corpus. Faults are left for
// whoever reads a file in full.
func NewCatalog(files []recorder.File) Catalog {
	var cassettes, logs []claim
	for _, file := range files {
		if _, err := readHeader(file.Path); err == nil {
			cassettes = append(cassettes, claim{path: file.Path, owner: file.Path})
		} else {
			logs = append(logs, claim{path: file.Path, owner: file.Path})
		}
	}
	return catalogOf(cassettes, logs)
}

// A claim is the requests in a file, made on behalf of an owner.
type claim struct {
	path, owner string
	requests    []fingerprint
	last        time.Time
	forked      bool
}

// catalogOf gives a request to the cassette that has it, or else to the
// transcript that ended first. Forks come last, as their copies may lack the calls.
func catalogOf(cassettes, logs []claim) Catalog {
	if len(logs) == 0 || len(logs)+len(cassettes) == 1 {
		return Catalog{}
	}
	claims := slices.Concat(cassettes, logs)
	inParallel(len(claims), func(i int) {
		c := &claims[i]
		c.forked, _ = eachRequest(c.path, func(line recorder.Line) {
			c.requests = append(c.requests, fingerprintOf(line.Usage.ID))
			if line.Time.After(c.last) {
				c.last = line.Time
			}
		})
	})
	slices.SortStableFunc(claims[len(cassettes):], func(a, b claim) int {
		switch {
		case a.forked && !b.forked:
			return 1
		case b.forked && !a.forked:
			return -1
		}
		return cmp.Or(a.last.Compare(b.last), cmp.Compare(len(a.requests), len(b.requests)))
	})
	owners := map[fingerprint]string{}
	for _, c := range slices.Backward(claims) {
		for _, request := range c.requests {
			owners[request] = c.owner
		}
	}
	return Catalog{owners}
}

// copiesIn returns what tells the requests of a file that belong to another.
func (c Catalog) copiesIn(path string) func(string) bool {
	return func(request string) bool {
		owner, known := c.owners[fingerprintOf(request)]
		return known && owner != path && request != ""
	}
}

// Requests returns the usage lines of transcripts and cassettes, each request
// once, in order of time. It is several times faster than reading sessions.
func Requests(files []recorder.File) ([]recorder.Line, error) {
	found, faults := make([][]recorder.Line, len(files)), make([]error, len(files))
	inParallel(len(files), func(i int) {
		_, err := eachRequest(files[i].Path, func(line recorder.Line) { found[i] = append(found[i], line) })
		faults[i] = excuse(files[i], err)
	})
	var lines []recorder.Line
	seen := map[string]*recorder.Usage{}
	for _, line := range slices.Concat(found...) {
		if first := seen[line.Usage.ID]; first != nil && line.Usage.ID != "" {
			first.Output = max(first.Output, line.Usage.Output)
		} else {
			seen[line.Usage.ID], lines = line.Usage, append(lines, line)
		}
	}
	slices.SortStableFunc(lines, func(a, b recorder.Line) int { return a.Time.Compare(b.Time) })
	return lines, errors.Join(faults...)
}

func eachRequest(path string, visit func(recorder.Line)) (forked bool, err error) {
	c := conversion{path: path, usageOnly: true, isCopy: Catalog{}.copiesIn(path)}
	c.open = func(recorder.Header) (sink, error) {
		return func(line recorder.Line, _ int) error {
			if line.Usage != nil {
				visit(line)
			}
			return nil
		}, nil
	}
	err = c.runAny()
	return c.forked, err
}

func readHeader(path string) (recorder.Header, error) {
	r, err := recorder.Open(path)
	if err != nil {
		return recorder.Header{}, err
	}
	return r.Header, r.Close()
}

func inParallel(n int, do func(i int)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error { do(i); return nil })
	}
	_ = group.Wait()
}
