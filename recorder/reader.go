package recorder

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
)

// ErrNotCassette is the cause of an error about a file of another kind.
var ErrNotCassette = errors.New(`not a cassette: it does not start with {"cassette":1,...}`)

// A Reader reads a cassette line by line.
type Reader struct {
	Header Header
	// Warnings are the torn lines met so far.
	Warnings []error

	lines *Scanner
}

// Open opens a cassette and reads its header.
func Open(path string) (*Reader, error) {
	lines, err := OpenScanner(path)
	if err != nil {
		return nil, err
	}
	return NewReader(lines)
}

// NewReader reads a cassette's header. The Reader owns lines, and closes it on failure.
func NewReader(lines *Scanner) (*Reader, error) {
	r := &Reader{lines: lines}
	data, err := lines.Next()
	if err == nil || errors.Is(err, io.EOF) {
		if r.Header, err = parseHeader(data); err != nil {
			err = lines.Fault(err)
		}
	}
	if err != nil {
		lines.Close()
		return nil, err
	}
	if r.Header.Name == "" {
		r.Header.Name = Stem(lines.path)
	}
	return r, nil
}

func parseHeader(data []byte) (h Header, err error) {
	members, _ := jsontree.ParseObject(data)
	if json.Unmarshal(members.Get("cassette"), &h.Version) != nil || h.Version < 1 {
		return h, ErrNotCassette
	}
	if h.Version > Version {
		return h, fmt.Errorf("cassette format %d is newer than this tare, which reads format %d; update tare", h.Version, Version)
	}
	return h, json.Unmarshal(data, &h, jsontree.Lenient)
}

// Next returns the next line, which the caller may keep, or [io.EOF]. It skips
// kinds of line that it does not know.
func (r *Reader) Next() (Line, error) {
	for {
		data, err := r.lines.Next()
		if errors.Is(err, io.EOF) && r.lines.cut && len(r.Warnings) == 0 {
			r.Warnings = append(r.Warnings, r.lines.Fault(ErrTorn))
		}
		if err != nil {
			return Line{}, err
		}
		var line Line
		err = json.Unmarshal(data, &line, jsontree.Lenient)
		_, malformed := errors.AsType[*jsontext.SyntacticError](err)
		switch {
		case malformed:
			err = r.skipTorn(err)
		case data[0] != '{':
			err = r.lines.Fault(errors.New("not a JSON object"))
		case err != nil:
			// A kind that is not known may use the same keys in its own way.
			if members, _ := jsontree.ParseObject(data); Speaker(members.Text("from")).isKnown() {
				return Line{}, r.lines.Fault(Describe(err))
			}
			err = nil
		case line.From.isKnown():
			if (line.From == FromClient || line.From == FromServer) && line.Msg == nil {
				return Line{}, r.lines.Fault(fmt.Errorf(`a line from the %s has no "msg"`, line.From))
			}
			return line, nil
		default:
			// Cassettes may have been joined, each with its header.
			if _, err = parseHeader(data); errors.Is(err, ErrNotCassette) {
				err = nil
			} else if err != nil {
				err = r.lines.Fault(err)
			}
		}
		if err != nil {
			return Line{}, err
		}
	}
}

func (s Speaker) isKnown() bool {
	return s == FromClient || s == FromServer || s == FromUser || s == FromAgent || s == FromHost
}

// skipTorn forgives a line that stops short if it was the last that its
// recorder wrote: the file ends there, or the next recorder's header follows.
func (r *Reader) skipTorn(cause error) error {
	damage, torn := r.lines.Fault(Describe(cause)), r.lines.Fault(ErrTorn)
	if !errors.Is(cause, io.ErrUnexpectedEOF) {
		return damage
	}
	next, err := r.lines.Next()
	if err == nil {
		_, err = parseHeader(next)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return damage
	}
	r.Warnings = append(r.Warnings, torn)
	return nil
}

// Describe words a decoding error without the names of Go's types.
func Describe(err error) error {
	if bad, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Errorf("%q has the wrong type or form", strings.TrimPrefix(string(bad.JSONPointer), "/"))
	}
	if bad, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("invalid JSON at byte %d: %w", bad.ByteOffset+1, bad.Err)
	}
	return err
}

// LineNumber returns the place in the file of the line last read.
func (r *Reader) LineNumber() int { return r.lines.number }

// Close closes the file.
func (r *Reader) Close() error { return r.lines.Close() }

// Messages returns the line's message, or each message of its batch.
func (l Line) Messages() []jsontree.Object {
	values := []jsontext.Value{l.Msg}
	if bytes.HasPrefix(l.Msg, []byte("[")) {
		values, _ = jsontree.ParseArray(l.Msg)
	}
	var messages []jsontree.Object
	for _, value := range values {
		if message, err := jsontree.ParseObject(value); err == nil {
			messages = append(messages, message)
		}
	}
	return messages
}
