package recorder

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/tare/tare/internal/textfile"
)

// Limits on a file, past which it is refused.
const (
	// MaxLine holds a message of 64 MiB with room to spare.
	MaxLine = 72 << 20
	// A compressed file may expand to freeExpansion bytes, and past that to
	// maxRatio times its size. Real traffic shrinks 5 to 30 times.
	freeExpansion = 128 << 20
	maxRatio      = 200
)

var (
	errLongLine = fmt.Errorf("the line is longer than the limit of %d MiB", MaxLine>>20)
	errExpands  = fmt.Errorf("the file expands more than the limit of %d times; unpack it first if it is sound", maxRatio)
	// ErrTorn is the cause of a warning about a line that was cut short.
	ErrTorn = errors.New("the line was cut short while being written, and is skipped")
)

// A PlaceError is a fault at a line of a file.
type PlaceError struct {
	Path string
	Line int
	Err  error
}

func (e *PlaceError) Error() string { return fmt.Sprintf("%s:%d: %v", e.Path, e.Line, e.Err) }
func (e *PlaceError) Unwrap() error { return e.Err }

// A Scanner reads the lines of a JSON Lines file, plain, .gz or .zst, within
// the limits. It skips blank lines.
type Scanner struct {
	path    string
	number  int
	input   *bufio.Reader
	long    []byte // holds a line that is longer than input's buffer
	cut     bool   // a compressed stream stopped short
	closers []io.Closer
}

// OpenScanner opens a file to read its lines.
func OpenScanner(path string) (*Scanner, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	s, err := NewScanner(path, f)
	if err != nil {
		f.Close()
		return nil, err
	}
	s.closers = append(s.closers, f)
	return s, nil
}

// NewScanner reads lines from r. The path tells the compression, and names
// the file in errors.
func NewScanner(path string, r io.Reader) (*Scanner, error) {
	const bufferSize = 64 << 10
	s := &Scanner{path: path}
	r = bufio.NewReaderSize(r, bufferSize) // what stands on top of it reads in small pieces
	packed := &countingReader{Reader: r}
	switch filepath.Ext(path) {
	case ".gz":
		z, err := gzip.NewReader(packed)
		if err != nil {
			return nil, fmt.Errorf("%s: not a gzip file: %w", path, err)
		}
		r = &boundedReader{countingReader{Reader: z}, packed}
	case ".zst":
		z, err := zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(freeExpansion))
		if err != nil {
			return nil, err
		}
		r, s.closers = &boundedReader{countingReader{Reader: z}, packed}, []io.Closer{z.IOReadCloser()}
	}
	s.input = bufio.NewReaderSize(textfile.NewReader(r), bufferSize)
	return s, nil
}

// Next returns the next line, valid until the next call, or [io.EOF].
func (s *Scanner) Next() ([]byte, error) {
	for {
		s.number++
		line, err := s.readLine()
		if errors.Is(err, io.ErrUnexpectedEOF) {
			s.cut, err = true, io.EOF
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, s.Fault(err)
		}
		if line = bytes.TrimSpace(line); len(line) > 0 {
			return line, nil
		}
		if err != nil {
			return nil, io.EOF
		}
	}
}

func (s *Scanner) readLine() ([]byte, error) {
	line, err := s.input.ReadSlice('\n')
	if !errors.Is(err, bufio.ErrBufferFull) {
		return line, err
	}
	s.long = append(s.long[:0], line...)
	for errors.Is(err, bufio.ErrBufferFull) {
		line, err = s.input.ReadSlice('\n')
		if len(s.long)+len(line) > MaxLine {
			return nil, errLongLine
		}
		s.long = append(s.long, line...)
	}
	return s.long, err
}

// Number returns the place in the file of the line last read.
func (s *Scanner) Number() int { return s.number }

// Fault gives an error the place of the line last read.
func (s *Scanner) Fault(err error) error { return &PlaceError{s.path, s.number, err} }

// Close closes the file.
func (s *Scanner) Close() (err error) {
	for _, c := range s.closers {
		err = errors.Join(err, c.Close())
	}
	return err
}

type countingReader struct {
	io.Reader
	count int64
}

func (r *countingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.count += int64(n)
	return n, err
}

// A boundedReader stops a compressed file that expands without end.
type boundedReader struct {
	countingReader
	packed *countingReader
}

func (r *boundedReader) Read(p []byte) (int, error) {
	if r.count > max(freeExpansion, maxRatio*r.packed.count) {
		return 0, errExpands
	}
	return r.countingReader.Read(p)
}
