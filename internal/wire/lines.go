package wire

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"
)

// MaxMessage bounds the memory that one message can take, on every transport.
const MaxMessage = 128 << 20

// errTooLarge refuses a message over [MaxMessage].
var errTooLarge = fmt.Errorf("message larger than the limit of %d MiB", MaxMessage>>20)

// bufferSize is what a pipe holds.
const bufferSize = 64 << 10

var byteOrderMark = []byte("\uFEFF")

// readLine returns a line without its line feed. Of a line over the limit it
// returns only the two ends, with errTooLarge.
func readLine(r *bufio.Reader, limit int) ([]byte, error) {
	var chunks [][]byte
	size := 0
	for {
		chunk, err := r.ReadSlice('\n')
		chunk = bytes.TrimSuffix(chunk, []byte("\n"))
		if size += len(chunk); size > limit && len(chunks) > 2 {
			chunks = [][]byte{chunks[0], chunks[len(chunks)-1]}
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			chunks = append(chunks, bytes.Clone(chunk))
			continue
		}
		if err != nil && size == 0 {
			return nil, err
		}
		line := bytes.Join(append(chunks, chunk), nil)
		if size > limit {
			return line, errTooLarge
		}
		return line, nil
	}
}

// lines frames messages as the stdio transport does, one a line.
type lines struct {
	reader *bufio.Reader
	stderr io.Writer

	mu     sync.Mutex
	writer *bufio.Writer
}

func newLines(r io.Reader, w, stderr io.Writer) *lines {
	return &lines{reader: bufio.NewReaderSize(r, bufferSize), writer: bufio.NewWriterSize(w, bufferSize), stderr: stderr}
}

// next returns the next line that is not blank. A message over the limit
// becomes an error response to whichever side would wait for it.
func (l *lines) next() ([]byte, error) {
	for {
		line, err := readLine(l.reader, MaxMessage)
		if errors.Is(err, errTooLarge) {
			warn(l.stderr, "dropped a %v", err)
			m := salvage(line)
			refusal := NewError(m.ID, CodeInternal, "tare: %v", err)
			if m.IsResponse() {
				return refusal.Raw, nil
			}
			if line, err = nil, nil; m.IsRequest() {
				err = l.Write(refusal)
			}
		}
		if err != nil || len(bytes.TrimSpace(line)) > 0 {
			return bytes.TrimPrefix(line, byteOrderMark), err
		}
	}
}

func (l *lines) Write(m *Message) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, _ = l.writer.Write(oneLine(m.Raw)) // Flush reports any error
	_ = l.writer.WriteByte('\n')
	return l.writer.Flush()
}

// oneLine unfolds JSON that came indented over HTTP.
func oneLine(raw []byte) []byte {
	if bytes.IndexByte(raw, '\n') < 0 {
		return raw
	}
	return withoutBreaks(raw)
}

// withoutBreaks drops line breaks, which in JSON are only ever spacing.
func withoutBreaks(raw []byte) []byte {
	for _, lineBreak := range []string{"\r", "\n"} {
		if bytes.Contains(raw, []byte(lineBreak)) {
			raw = bytes.ReplaceAll(raw, []byte(lineBreak), nil)
		}
	}
	return raw
}
