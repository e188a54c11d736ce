package reports

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/parquet-go/parquet-go"

	"github.com/tare/tare/replay"
)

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
		streamOf[replay.SessionRow]{
			name:  "sessions",
			rows:  func(r *replay.Rows) *[]replay.SessionRow { return &r.Sessions },
			place: func(r *replay.SessionRow) place { return place{r.Input, r.Session} },
		},
		streamOf[replay.CallRow]{
			name:  "calls",
			rows:  func(r *replay.Rows) *[]replay.CallRow { return &r.Calls },
			place: func(r *replay.CallRow) place { return place{r.Input, r.Session} },
		},
		streamOf[replay.NeedRow]{
			name:  "needs",
			rows:  func(r *replay.Rows) *[]replay.NeedRow { return &r.Needs },
			place: func(r *replay.NeedRow) place { return place{r.Input, r.Session} },
		},
		streamOf[replay.ListRow]{
			name:  "tool_lists",
			rows:  func(r *replay.Rows) *[]replay.ListRow { return &r.Lists },
			place: func(r *replay.ListRow) place { return place{r.Input, r.Session} },
		},
		streamOf[replay.HistoryRow]{
			name:  "history",
			rows:  func(r *replay.Rows) *[]replay.HistoryRow { return &r.History },
			place: func(r *replay.HistoryRow) place { return place{r.Input, r.Session} },
		},
		streamOf[replay.DiscoveryRow]{
			name:  "discovery",
			rows:  func(r *replay.Rows) *[]replay.DiscoveryRow { return &r.Discovery },
			place: func(r *replay.DiscoveryRow) place { return place{r.Input, r.Session} },
		},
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
