package stats

import (
	"bytes"
	"errors"
	"time"

	"github.com/tare/tare/internal/home"
	"github.com/tare/tare/internal/store"
	"github.com/tare/tare/internal/textfile"
	"github.com/tare/tare/reports"
)

// A ledgerRow is an entry as it is exported: figures and names, no content.
type ledgerRow struct {
	ID       int64       `parquet:"id"`
	At       time.Time   `parquet:"time,timestamp(millisecond)"`
	Kind     string      `parquet:"kind,dict"`
	Session  string      `parquet:"session,dict"`
	Host     string      `parquet:"host,dict"`
	Server   string      `parquet:"server,dict"`
	Tool     string      `parquet:"tool,dict"`
	Strategy string      `parquet:"strategy,dict"`
	Handle   string      `parquet:"handle"`
	Original int         `parquet:"original"`
	Shown    int         `parquet:"shown"`
	Sent     int         `parquet:"sent"`
	Net      int         `parquet:"net"`
	Spilled  bool        `parquet:"spilled"`
	Savings  []savingRow `parquet:"savings,list"`
}

type savingRow struct {
	Method string `parquet:"method,dict"`
	Tokens int    `parquet:"tokens"`
}

// Net returns the tokens that an entry saved; for an expansion, less than zero.
func (t Terms) Net(e store.Entry) int {
	net := e.Original - e.Shown - e.Sent
	if e.Kind == store.Expansion {
		net -= t.Toll
	}
	return net
}

// Export writes the ledger, from a time on, as a Parquet file.
func Export(path string, ledger *store.Store, since time.Time, terms Terms) error {
	var file bytes.Buffer
	table := reports.NewParquet[ledgerRow](&file)
	batch := make([]ledgerRow, 0, 1024)
	flush := func() error {
		_, err := table.Write(batch)
		batch = batch[:0]
		return err
	}
	err := ledger.Entries(since, func(e store.Booked) error {
		row := ledgerRow{e.ID, e.At, string(e.Kind), e.Session, e.Host, e.Server, e.Tool, e.Strategy, e.Handle,
			e.Original, e.Shown, e.Sent, terms.Net(e.Entry), e.Spilled, nil}
		for _, saving := range e.Savings {
			row.Savings = append(row.Savings, savingRow(saving))
		}
		if batch = append(batch, row); len(batch) == cap(batch) {
			return flush()
		}
		return nil
	})
	if err := errors.Join(err, flush(), table.Close()); err != nil {
		return err
	}
	return textfile.Replace(path, file.Bytes(), home.FileMode)
}
