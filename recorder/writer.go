package recorder

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/tare/tare/internal/home"
	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/recorder/redact"
)

// A Writer appends lines to a cassette. Each line goes out whole in one write,
// compressed on its own, so a killed recorder loses nothing that it has written
// and several may share a file. It is safe for concurrent use.
type Writer struct {
	redactor redact.Redactor
	conn     string

	mu     sync.Mutex
	file   *os.File
	packer packer // nil for a plain file
	failed error
}

type packer interface {
	io.WriteCloser
	Reset(io.Writer)
}

// newPath returns a fresh name in the data directory for a server's cassette.
func newPath(server string, now time.Time) (string, error) {
	return home.Path("cassettes", now.UTC().Format("20060102-150405-")+FileName(server)+"-"+tag()+".jsonl")
}

// FileName returns a name with only such characters as are safe in a file's.
func FileName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' {
			return r
		}
		return '-'
	}, fmt.Sprintf("%.60s", name))
}

func tag() string { return strings.ToLower(rand.Text()[:6]) }

// Create starts a cassette, or adds to the one that is there. It is compressed
// if path ends in .gz or .zst. A header with no name gets that of the file.
func Create(path string, header Header, redactor redact.Redactor) (*Writer, error) {
	if err := os.MkdirAll(filepath.Dir(path), home.DirMode); err != nil {
		return nil, err
	}
	w := &Writer{redactor: redactor}
	var err error
	switch filepath.Ext(path) {
	case ".gz":
		w.packer = gzip.NewWriter(nil)
	case ".zst":
		if w.packer, err = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20)); err != nil {
			return nil, err
		}
	}
	const flags = os.O_RDWR | os.O_APPEND | os.O_CREATE
	if w.file, err = os.OpenFile(path, flags|os.O_EXCL, home.FileMode); errors.Is(err, fs.ErrExist) {
		w.conn = tag()
		w.file, err = os.OpenFile(path, flags, home.FileMode)
	}
	if err != nil {
		return nil, err
	}
	if header.Name == "" {
		header.Name = Stem(path)
	}
	if err := w.begin(path, AppendHeader(nil, header, redactor)); err != nil {
		w.file.Close()
		return nil, err
	}
	return w, nil
}

// begin makes the file's end a place where lines can be added.
func (w *Writer) begin(path string, header []byte) error {
	info, err := w.file.Stat()
	if err != nil {
		return err
	}
	if info.Size() == 0 {
		return w.append(header)
	}
	r, err := Open(path)
	if err != nil {
		return err
	}
	defer r.Close()
	if w.packer != nil {
		for err == nil {
			_, err = r.lines.Next()
		}
		// If it has grown meanwhile, another recorder was in the middle of a write.
		if now, _ := w.file.Stat(); r.lines.cut && now != nil && now.Size() == info.Size() {
			return fmt.Errorf("%s was cut short, so nothing added to it could be read; record to another file", path)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		return err
	}
	var last [1]byte
	if _, err := w.file.ReadAt(last[:], info.Size()-1); err != nil || last[0] == '\n' {
		return err
	}
	// The header tells readers that the line before it was a recorder's last.
	return w.append(append([]byte{'\n'}, header...))
}

// Write redacts a line and appends it. A line that is too long or holds no
// valid JSON is refused alone; once the file fails, every Write fails.
func (w *Writer) Write(line Line) error {
	if line.Msg != nil && !line.Msg.IsValid(jsontree.Lenient) {
		return errors.New("the message is not valid JSON")
	}
	line.Conn = w.conn
	data, err := AppendLine(make([]byte, 0, len(line.Msg)+128), line, w.redactor)
	if err != nil {
		return err
	}
	return w.append(data)
}

func (w *Writer) append(data []byte) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.failed != nil {
		return w.failed
	}
	if w.packer != nil {
		var packed bytes.Buffer
		w.packer.Reset(&packed)
		_, err := w.packer.Write(data)
		if err = errors.Join(err, w.packer.Close()); err != nil {
			return err
		}
		data = packed.Bytes()
	}
	_, w.failed = w.file.Write(data)
	return w.failed
}

// Close closes the file.
func (w *Writer) Close() error { return w.file.Close() }

// AppendHeader appends a header as a cassette holds it.
func AppendHeader(out []byte, header Header, redactor redact.Redactor) []byte {
	header.Version, header.Source = Version, redactor.Text(header.Source)
	data, _ := json.Marshal(header, jsontree.Lenient) // strings and a number cannot fail
	return append(append(out, data...), '\n')
}

// AppendLine appends a line as a cassette holds it. Its Msg must be valid JSON.
func AppendLine(out []byte, line Line, redactor redact.Redactor) ([]byte, error) {
	msg := redactor.JSON(bytes.TrimSpace(line.Msg))
	line.Msg, line.Text, line.Time = nil, redactor.Text(line.Text), line.Time.UTC().Truncate(time.Millisecond)
	envelope, err := json.Marshal(&line, jsontree.Lenient)
	if err != nil {
		return out, err
	}
	if len(envelope)+len(msg)+len(`,"msg":`) >= MaxLine {
		return out, errLongLine
	}
	out = append(out, envelope[:len(envelope)-1]...)
	if len(msg) > 0 {
		// In valid JSON a line break is only ever spacing.
		if bytes.IndexByte(msg, '\n') >= 0 || bytes.IndexByte(msg, '\r') >= 0 {
			msg = []byte(strings.NewReplacer("\n", "", "\r", "").Replace(string(msg)))
		}
		out = append(append(out, `,"msg":`...), msg...)
	}
	return append(out, "}\n"...), nil
}
