package reports

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/parquet-go/parquet-go"
)

// rowGroup bounds what a table holds in memory before it goes to disk.
const rowGroup = 100_000

// NewParquet returns a writer of rows in the way that all of tare's tables are stored.
func NewParquet[T any](w io.Writer) *parquet.GenericWriter[T] {
	return parquet.NewGenericWriter[T](w, parquet.Compression(&parquet.Zstd), parquet.MaxRowsPerRowGroup(rowGroup))
}

func tablePath(dir, name string) string { return filepath.Join(dir, name+".parquet") }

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
