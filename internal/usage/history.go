package usage

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/tare/tare/internal/home"
	"github.com/tare/tare/internal/textfile"
)

// recentBytes of the history hold the latest reading, and the lines of any
// sessions that wrote at the same moment.
const recentBytes = 4 << 10

// A History is a usage_history.jsonl. It is safe for concurrent use, also by
// several processes.
type History struct {
	path string
}

// OpenHistory returns the user's history, which need not exist yet.
func OpenHistory() (History, error) {
	path, err := home.Path("usage_history.jsonl")
	return History{path}, err
}

// Latest returns what is known now. It has no figures if nothing is.
func (h History) Latest() (Reading, error) {
	past, err := h.recent()
	return past.Latest(), err
}

func (h History) recent() (Past, error) {
	return h.tail(func(past Past) bool { return len(past.Readings) > 0 })
}

// Since returns the history from some time on, and perhaps a little more.
func (h History) Since(start time.Time) (Past, error) {
	return h.tail(func(past Past) bool { return len(past.Readings) > 0 && past.Readings[0].At.Before(start) })
}

// tail reads further and further back, until it has enough or the whole file.
// It skips damaged lines, and counts them.
func (h History) tail(enough func(Past) bool) (Past, error) {
	f, err := os.Open(h.path)
	if errors.Is(err, fs.ErrNotExist) {
		return Past{}, nil
	} else if err != nil {
		return Past{}, err
	}
	defer f.Close()
	end, err := f.Seek(0, io.SeekEnd)
	if err != nil {
		return Past{}, err
	}
	var entries []entry
	damaged := 0
	for size := int64(recentBytes); ; size *= 2 {
		start := max(0, end-size)
		data, err := io.ReadAll(textfile.NewReader(io.NewSectionReader(f, start, end-start)))
		if err != nil {
			return Past{}, err
		}
		end = start
		if start > 0 { // the first line is a part, which the next round reads whole
			part, rest, _ := bytes.Cut(data, []byte("\n"))
			data, end = rest, start+int64(len(part))
		}
		var earlier []entry
		for line := range bytes.Lines(data) {
			if e, err := parseEntry(line); err == nil {
				earlier = append(earlier, e)
			} else if errors.Is(err, errNewer) {
				return Past{}, fmt.Errorf("%s: %w", h.path, err)
			} else if len(bytes.TrimSpace(line)) > 0 {
				damaged++
			}
		}
		entries = append(earlier, entries...)
		if past := pastOf(entries); start == 0 || enough(past) {
			past.damaged = damaged
			return past, nil
		}
	}
}

// add appends a line in one write, so that those of several sessions never mix.
func (h History) add(e entry) error {
	e.Version = historyVersion
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(h.path), home.DirMode); err != nil {
		return err
	}
	f, err := os.OpenFile(h.path, os.O_RDWR|os.O_APPEND|os.O_CREATE, home.FileMode)
	if err != nil {
		return err
	}
	if endsMidLine(f) {
		line = append([]byte("\n"), line...)
	}
	_, err = fmt.Fprintf(f, "%s\n", line)
	return errors.Join(err, f.Close())
}

// endsMidLine reports whether an editor or a full disk left the last line open.
func endsMidLine(f *os.File) bool {
	var last [1]byte
	end, _ := f.Seek(0, io.SeekEnd)
	n, _ := f.ReadAt(last[:], end-1)
	return n == 1 && last[0] != '\n'
}
