package transcripts

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tare/tare/internal/home"
	"github.com/tare/tare/recorder"
	"github.com/tare/tare/recorder/redact"
)

// Import writes a cassette in dir for each context in the transcripts, on
// every core. The cassettes' headers are its only memory of earlier imports.
// One file's failure does not stop the others.
func Import(files []recorder.File, dir string, redactor redact.Redactor) (Report, error) {
	shelf, err := readShelf(dir)
	if err != nil {
		return Report{}, err
	}
	accounts := make([]Imported, len(files))
	var jobs []importJob
	var logs []claim
	for i, file := range files {
		source, err := filepath.Abs(file.Path)
		if err != nil {
			return Report{}, err
		}
		// Headers hold the path as redacted.
		source = redactor.Text(source)
		accounts[i] = Imported{Path: file.Path, Outcome: Added}
		if earlier, ok := shelf.sources[source]; ok {
			// Logs only grow. One that shrank must not cost what was imported from it.
			if accounts[i].Outcome = Updated; file.Size <= earlier.size {
				accounts[i].Outcome = Unchanged
				continue
			}
		}
		jobs = append(jobs, importJob{Imported: &accounts[i], file: file, source: source, name: shelf.nameFor(source), dir: dir, redactor: redactor})
		logs = append(logs, claim{path: file.Path, owner: source})
	}
	catalog := catalogOf(shelf.claims, logs)
	inParallel(len(jobs), func(i int) { jobs[i].run(catalog) })
	recognised := slices.ContainsFunc(accounts, func(a Imported) bool { return a.Client != "" || a.Outcome == Unchanged })
	return Report{dir, accounts, recognised}, nil
}

// A shelf is the cassettes that a folder already holds.
type shelf struct {
	sources map[string]shelved
	taken   map[string]bool // names, in lower case, as some file systems see them
	claims  []claim
}

type shelved struct {
	name string
	size int64
}

func readShelf(dir string) (shelf, error) {
	s := shelf{sources: map[string]shelved{}, taken: map[string]bool{}}
	files, err := recorder.Find(dir)
	if errors.Is(err, os.ErrNotExist) {
		return s, nil
	}
	for _, file := range files {
		s.taken[strings.ToLower(recorder.Stem(file.Path))] = true
		header, err := readHeader(file.Path)
		if err != nil || header.SourceBytes == 0 {
			continue
		}
		s.claims = append(s.claims, claim{path: file.Path, owner: header.Source})
		// If an import was stopped between two cassettes of a file, the older counts.
		if earlier, ok := s.sources[header.Source]; !ok || header.SourceBytes < earlier.size {
			name := recorder.Stem(header.Source)
			if strings.HasPrefix(header.Name, distinctName(header.Source)) {
				name = distinctName(header.Source)
			}
			s.sources[header.Source] = shelved{name, header.SourceBytes}
		}
	}
	return s, err
}

// nameFor names a transcript's cassettes as before, or else unlike any other.
func (s shelf) nameFor(source string) string {
	if earlier, ok := s.sources[source]; ok {
		return earlier.name
	}
	name := recorder.Stem(source)
	if s.taken[strings.ToLower(name)] {
		name = distinctName(source)
	}
	s.taken[strings.ToLower(name)] = true
	return name
}

func distinctName(source string) string {
	return fmt.Sprintf("%s-%08x", recorder.Stem(source), uint32(fingerprintOf(source)))
}

// An importJob converts one file. Its cassettes appear whole or not at all.
type importJob struct {
	*Imported
	file              recorder.File
	source, name, dir string
	redactor          redact.Redactor
	drafts            []draft
}

type draft struct {
	*bufio.Writer
	file *os.File
	path string
}

func (j *importJob) run(catalog Catalog) {
	c := conversion{path: j.file.Path, open: j.open, isCopy: catalog.copiesIn(j.source)}
	err := excuse(j.file, c.run())
	if errors.Is(err, errCassette) && !j.file.Named {
		err = nil
	}
	for _, d := range j.drafts {
		err = cmp.Or(err, d.Flush(), d.file.Close())
	}
	for _, d := range j.drafts {
		if err == nil {
			err = os.Rename(d.file.Name(), d.path)
			j.Cassettes = append(j.Cassettes, d.path)
		}
		os.Remove(d.file.Name())
	}
	j.Client, j.Faults, j.Sessions, j.drafts = c.client, c.warnings, len(j.Cassettes), nil
	if err != nil {
		*j.Imported = Imported{Path: j.Path, Outcome: Failed, Client: c.client, Faults: []error{err}}
	} else if len(j.Cassettes) == 0 {
		j.Outcome = Skipped
	}
}

func (j *importJob) open(header recorder.Header) (sink, error) {
	if err := os.MkdirAll(j.dir, home.DirMode); err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(j.dir, ".import-*")
	if err != nil {
		return nil, err
	}
	header.Name = j.name + strings.TrimPrefix(header.Name, recorder.Stem(j.file.Path))
	header.Source, header.SourceBytes = j.source, j.file.Size
	d := draft{bufio.NewWriterSize(file, 64<<10), file, filepath.Join(j.dir, header.Name+".jsonl")}
	j.drafts = append(j.drafts, d)
	_, err = d.Write(recorder.AppendHeader(nil, header, j.redactor))
	return func(line recorder.Line, number int) error {
		data, err := recorder.AppendLine(d.AvailableBuffer(), line, j.redactor)
		if err != nil {
			return &recorder.PlaceError{Path: j.Path, Line: number, Err: err}
		}
		j.count(line)
		_, err = d.Write(data)
		return err
	}, err
}
