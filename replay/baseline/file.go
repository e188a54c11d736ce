package baseline

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/textfile"
	"github.com/tare/tare/recorder"
	"github.com/tare/tare/replay"
)

const (
	version  = 1
	maxBytes = 64 << 20 // room for some 50,000 tools
)

// Write replaces a baseline file.
func (b *Baseline) Write(path string) error {
	data, err := json.Marshal(b, json.Deterministic(true), jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return textfile.Replace(path, append(data, '\n'), 0o644)
}

// Read reads a baseline file.
func Read(path string) (*Baseline, error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; write one with --update", err)
	} else if err == nil && info.Size() > maxBytes {
		return nil, fmt.Errorf("%s: a baseline is at most %d MiB", path, maxBytes>>20)
	}
	data, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	b, offset, err := parse(data)
	if err != nil {
		return nil, &recorder.PlaceError{Path: path, Line: 1 + strings.Count(string(data[:offset]), "\n"), Err: err}
	}
	return b, nil
}

// parse returns a baseline, or a fault and its offset in data.
func parse(data []byte) (b *Baseline, offset int64, err error) {
	members, _ := jsontree.ParseObject(data)
	var stated float64
	if json.Unmarshal(members.Get("baseline"), &stated) == nil && stated > version {
		return nil, 0, fmt.Errorf("baseline format %v is newer than this tare, which reads format %d; update tare", stated, version)
	}
	b = new(Baseline)
	err = json.Unmarshal(data, b, json.RejectUnknownMembers(true))
	if bad, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return nil, min(bad.ByteOffset, int64(len(data))), fmt.Errorf("invalid JSON: %w", bad.Err)
	}
	if stated != version {
		return nil, 0, errors.New(`not a baseline: it lacks "baseline": 1`)
	}
	if bad, ok := errors.AsType[*json.SemanticError](err); ok {
		if err = recorder.Describe(err); errors.Is(bad, json.ErrUnknownName) {
			err = fmt.Errorf("unknown key %q", bad.JSONPointer.LastToken())
		}
		return nil, min(bad.ByteOffset, int64(len(data))), err
	}
	// A null would be read as zero, and hide a regression.
	for decoder := jsontext.NewDecoder(bytes.NewReader(data)); decoder.PeekKind() != 0; {
		if token, _ := decoder.ReadToken(); token.Kind() == 'n' {
			return nil, decoder.InputOffset(), fmt.Errorf("%q is null", decoder.StackPointer().LastToken())
		}
	}
	return b, 0, errors.Join(err, b.check(members))
}

// check refuses what would make the gate pass unseen.
func (b *Baseline) check(members jsontree.Object) error {
	for _, key := range []string{"needs", "host", "toll", "strategies", "servers"} {
		if members.Get(key) == nil {
			return fmt.Errorf("%q is missing", key)
		}
	}
	if len(b.Strategies) == 0 {
		return errors.New("the baseline has no strategy")
	}
	settings := replay.Options{Needs: replay.Mode(b.Needs), Host: b.Host, Toll: b.Toll, Candidates: replay.Builtin()}
	return settings.Check()
}
