package reports

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/tare/tare/replay"
)

// rowGroup bounds what a table holds in memory before it goes to disk.
const rowGroup = 100_000

// NewParquet returns a writer of rows in the way that all of tare's tables are stored.
func NewParquet[T any](w io.Writer) *parquet.GenericWriter[T] {
	return parquet.NewGenericWriter[T](w, parquet.Compression(&parquet.Zstd), parquet.MaxRowsPerRowGroup(rowGroup))
}

func tablePath(dir, name string) string { return filepath.Join(dir, name+".parquet") }

// A stream is one of the tables that grow a session at a time.
type stream interface {
	create(dir string) (sink, error)
	open(dir string) (source, error)
}

type sink interface {
	write(*replay.Rows) error
	io.Closer
}

type source interface {
	// next returns the session of the next row, which at the end is of noInput.
	next() place
	// take moves the next rows into rows, as long as they are of a session.
	take(session place, rows *replay.Rows) error
	io.Closer
}

// A place names a session within a corpus.
type place struct {
	input   int
	session string
}

const noInput = math.MaxInt

// streams starts with the sessions, whose order the other tables follow.
func streams() []stream {
	return []stream{
		streamOf[replay.SessionRow]{"sessions", func(r *replay.Rows) *[]replay.SessionRow { return &r.Sessions }, func(r *replay.SessionRow) place { return place{r.Input, r.Session} }},
		streamOf[replay.CallRow]{"calls", func(r *replay.Rows) *[]replay.CallRow { return &r.Calls }, func(r *replay.CallRow) place { return place{r.Input, r.Session} }},
		streamOf[replay.NeedRow]{"needs", func(r *replay.Rows) *[]replay.NeedRow { return &r.Needs }, func(r *replay.NeedRow) place { return place{r.Input, r.Session} }},
		streamOf[replay.ListRow]{"tool_lists", func(r *replay.Rows) *[]replay.ListRow { return &r.Lists }, func(r *replay.ListRow) place { return place{r.Input, r.Session} }},
		streamOf[replay.HistoryRow]{"history", func(r *replay.Rows) *[]replay.HistoryRow { return &r.History }, func(r *replay.HistoryRow) place { return place{r.Input, r.Session} }},
		streamOf[replay.DiscoveryRow]{"discovery", func(r *replay.Rows) *[]replay.DiscoveryRow { return &r.Discovery }, func(r *replay.DiscoveryRow) place { return place{r.Input, r.Session} }},
	}
}

type streamOf[T any] struct {
	name  string
	rows  func(*replay.Rows) *[]T
	place func(*T) place
}

type sinkOf[T any] struct {
	streamOf[T]
	file   *os.File
	writer *parquet.GenericWriter[T]
}

func (s streamOf[T]) create(dir string) (sink, error) {
	file, err := os.Create(tablePath(dir, s.name))
	if err != nil {
		return nil, err
	}
	return sinkOf[T]{s, file, NewParquet[T](file)}, nil
}

func (s sinkOf[T]) write(rows *replay.Rows) error {
	_, err := s.writer.Write(*s.rows(rows))
	return err
}

func (s sinkOf[T]) Close() error { return errors.Join(s.writer.Close(), s.file.Close()) }

type sourceOf[T any] struct {
	streamOf[T]
	*tableReader[T]
	ahead []T // read and not yet taken; empty only at the end
}

func (s streamOf[T]) open(dir string) (source, error) {
	table, err := openTable[T](dir, s.name)
	if err != nil {
		return nil, err
	}
	src := &sourceOf[T]{streamOf: s, tableReader: table}
	if src.ahead, err = table.batch(); err != nil {
		return nil, errors.Join(err, table.Close())
	}
	return src, nil
}

func (s *sourceOf[T]) next() place {
	if len(s.ahead) == 0 {
		return place{input: noInput}
	}
	return s.place(&s.ahead[0])
}

func (s *sourceOf[T]) take(session place, rows *replay.Rows) (err error) {
	for taken := s.rows(rows); s.next() == session; {
		*taken, s.ahead = append(*taken, s.ahead[0]), s.ahead[1:]
		if len(s.ahead) == 0 {
			s.ahead, err = s.batch()
		}
	}
	if s.next().input < session.input {
		return fmt.Errorf("%s: rows are not in the order of the sessions", s.file.Name())
	}
	return err
}

// A tableReader reads a table in batches.
type tableReader[T any] struct {
	file   *os.File
	reader *parquet.GenericReader[T]
	buffer [256]T
}

func openTable[T any](dir, name string) (*tableReader[T], error) {
	file, err := os.Open(tablePath(dir, name))
	if err != nil {
		return nil, err
	}
	table, err := parse[T](file)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", file.Name(), err), file.Close())
	}
	return &tableReader[T]{file: file, reader: parquet.NewGenericReader[T](table)}, nil
}

// parse checks the columns too, as the library would read a missing one as zeros.
func parse[T any](file *os.File) (*parquet.File, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	table, err := parquet.OpenFile(file, info.Size())
	if err != nil {
		return nil, err
	}
	for _, want := range parquet.SchemaOf(new(T)).Fields() {
		same := func(got parquet.Field) bool {
			return got.Name() == want.Name() && got.Type().String() == want.Type().String()
		}
		if !slices.ContainsFunc(table.Schema().Fields(), same) {
			return nil, fmt.Errorf("no column %q of type %s", want.Name(), want.Type())
		}
	}
	return table, nil
}

// batch returns some rows, valid until the next call, and none at the end.
func (t *tableReader[T]) batch() ([]T, error) {
	n, err := t.reader.Read(t.buffer[:])
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: %w", t.file.Name(), err)
	}
	return t.buffer[:n], nil
}

func (t *tableReader[T]) Close() error { return errors.Join(t.reader.Close(), t.file.Close()) }

func readTable[T any](dir, name string) ([]T, error) {
	table, err := openTable[T](dir, name)
	if err != nil {
		return nil, err
	}
	defer table.Close()
	var rows []T
	for {
		batch, err := table.batch()
		if len(batch) == 0 {
			return rows, err
		}
		rows = append(rows, batch...)
	}
}

func writeTable[T any](dir, name string, rows []T) error {
	file, err := os.Create(tablePath(dir, name))
	if err != nil {
		return err
	}
	w := NewParquet[T](file)
	_, err = w.Write(rows)
	return errors.Join(err, w.Close(), file.Close())
}
