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

// A stream is one of the tables that grow an input file at a time.
type stream interface {
	create(dir string) (sink, error)
	open(dir string) (source, error)
}

type sink interface {
	write(*replay.Rows) error
	io.Closer
}

type source interface {
	// next returns the input of the next row, or noInput at the end.
	next() int
	// take moves the rows of that input into rows.
	take(input int, rows *replay.Rows) error
	io.Closer
}

const noInput = math.MaxInt

func streams() []stream {
	return []stream{
		streamOf[replay.SessionRow]{"sessions", func(r *replay.Rows) *[]replay.SessionRow { return &r.Sessions }, func(r *replay.SessionRow) int { return r.Input }},
		streamOf[replay.CallRow]{"calls", func(r *replay.Rows) *[]replay.CallRow { return &r.Calls }, func(r *replay.CallRow) int { return r.Input }},
		streamOf[replay.NeedRow]{"needs", func(r *replay.Rows) *[]replay.NeedRow { return &r.Needs }, func(r *replay.NeedRow) int { return r.Input }},
		streamOf[replay.ListRow]{"tool_lists", func(r *replay.Rows) *[]replay.ListRow { return &r.Lists }, func(r *replay.ListRow) int { return r.Input }},
		streamOf[replay.HistoryRow]{"history", func(r *replay.Rows) *[]replay.HistoryRow { return &r.History }, func(r *replay.HistoryRow) int { return r.Input }},
		streamOf[replay.DiscoveryRow]{"discovery", func(r *replay.Rows) *[]replay.DiscoveryRow { return &r.Discovery }, func(r *replay.DiscoveryRow) int { return r.Input }},
	}
}

type streamOf[T any] struct {
	name  string
	rows  func(*replay.Rows) *[]T
	input func(*T) int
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

func (s *sourceOf[T]) next() int {
	if len(s.ahead) == 0 {
		return noInput
	}
	return s.input(&s.ahead[0])
}

func (s *sourceOf[T]) take(input int, rows *replay.Rows) (err error) {
	for taken := s.rows(rows); s.next() == input; {
		*taken, s.ahead = append(*taken, s.ahead[0]), s.ahead[1:]
		if len(s.ahead) == 0 {
			s.ahead, err = s.batch()
		}
	}
	if s.next() < input {
		return fmt.Errorf("%s: rows are not in order of input", s.file.Name())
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
