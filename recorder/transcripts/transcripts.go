// Package transcripts reads the logs of Claude Code, Codex and OpenClaw (pi)
// as cassettes.
//
//  1. A file's first lines tell its format.
//  2. The format's parser tells a thread, one for each context of a model,
//     what was said, called and billed.
//  3. The thread orders that into cassette lines, and leaves out the turns
//     that a [Catalog] knows to be copies from another file.
//  4. The lines become sessions ([Catalog.Sessions]) or files ([Import]).
package transcripts

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/recorder"
)

// errUnknown is the cause of an error about a file of another kind.
var errUnknown = errors.New("neither a cassette nor a transcript of Claude Code, Codex or OpenClaw")

// errCassette says that a file needs no converting.
var errCassette = errors.New("a cassette already, not a transcript")

// A format is one host's way of logging.
type format struct {
	client string
	// recognises reports whether only this host writes such a line.
	recognises func(line jsontree.Object) bool
	// kinds are the types of line that the parser reads.
	kinds []string
	// billing holds words of which every line that bears on usage has one.
	billing []string
	parser  func(*conversion) parser
}

// A parser reads a transcript's lines in order.
type parser interface {
	read(line []byte) error
}

// maxPreamble is how many lines may pass before one tells the format.
const maxPreamble = 100

// A conversion is the reading of one transcript.
type conversion struct {
	path string
	// open starts a cassette, and returns what takes its lines.
	open func(recorder.Header) (sink, error)
	// isCopy reports whether a request belongs to another file.
	isCopy func(request string) bool
	// usageOnly skips all but usage, which is several times faster.
	usageOnly bool

	client   string
	forked   bool // the file says that it began as a copy of another
	lines    *recorder.Scanner
	threads  []*thread
	warnings []error
	err      error // the first from open or a sink
}

// A sink takes a line with its place in the transcript.
type sink func(line recorder.Line, number int) error

func (c *conversion) run() (err error) {
	if c.lines, err = recorder.OpenScanner(c.path); err != nil {
		return err
	}
	defer c.lines.Close()
	f, line, err := detect(c.lines)
	if err != nil {
		return err
	}
	c.client = f.client
	p := f.parser(c)
	for ; err == nil && c.err == nil; line, err = c.lines.Next() {
		if c.usageOnly && !slices.ContainsFunc(f.billing, func(word string) bool { return bytes.Contains(line, []byte(word)) }) {
			continue
		}
		if fault := p.read(line); fault != nil {
			c.warn(f, line, fault)
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	for _, t := range c.threads {
		t.finish()
	}
	return c.err
}

// warn notes a line that could not be read. The user does not write these
// logs and cannot mend them, so one bad line does not cost the rest.
func (c *conversion) warn(f format, line []byte, fault error) {
	members, err := jsontree.ParseObject(line)
	switch {
	case errors.Is(fault, io.ErrUnexpectedEOF):
		c.warnings = append(c.warnings, c.lines.Fault(recorder.ErrTorn))
	case err != nil || slices.Contains(f.kinds, members.Text("type")):
		c.warnings = append(c.warnings, c.lines.Fault(skipped{recorder.Describe(fault)}))
	}
}

type skipped struct{ error }

func (s skipped) Error() string { return s.error.Error() + "; the line is skipped" }

// detect returns a file's format and the first line that shows it.
func detect(lines *recorder.Scanner) (format, []byte, error) {
	line, err := lines.Next()
	unknown, headless := lines.Fault(errUnknown), lines.Fault(recorder.ErrNotCassette)
	if first, fault := jsontree.ParseObject(line); first.Get("cassette") != nil {
		return format{}, nil, lines.Fault(errCassette)
	} else if fault != nil && err == nil {
		unknown = fmt.Errorf("%w: the line is not one whole JSON object", unknown)
	} else if errors.Is(err, io.EOF) {
		unknown = fmt.Errorf("%w: the file is empty", unknown)
	}
	for n := 0; n < maxPreamble && err == nil; n++ {
		members, _ := jsontree.ParseObject(line)
		if members.Get("msg") != nil && members.Get("from") != nil {
			return format{}, nil, headless
		}
		for _, f := range []format{codexFormat(), piFormat(), claudeFormat()} {
			if f.recognises(members) {
				return f, line, nil
			}
		}
		line, err = lines.Next()
	}
	if err == nil || errors.Is(err, io.EOF) {
		err = unknown
	}
	return format{}, nil, err
}

func decode[T any](line []byte) (entry T, err error) {
	err = json.Unmarshal(line, &entry, jsontree.Lenient)
	return entry, err
}
