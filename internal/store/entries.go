package store

import (
	"time"

	"github.com/tare/tare/strategies"
)

// A Booked entry is one read back from the ledger, without its View.
type Booked struct {
	ID int64
	Entry
	HasView bool // set by [Store.Recent] only
}

const entryColumns = `id, at, kind, session, host, server, tool, strategy, handle, original, shown, sent, spilled`

func (b *Booked) columns() []any {
	return []any{&b.ID, millis{&b.At}, &b.Kind, &b.Session, &b.Host, &b.Server, &b.Tool, &b.Strategy, &b.Handle,
		&b.Original, &b.Shown, &b.Sent, &b.Spilled}
}

// Recent returns the last n calls and expansions, newest first, without their Savings.
func (s *Store) Recent(n int) ([]Booked, error) {
	return collect(s, `
		SELECT `+entryColumns+`, EXISTS (SELECT 1 FROM views WHERE entry = id AND expires > ?)
		FROM ledger WHERE kind != 'listing' ORDER BY id DESC LIMIT ?`, []any{s.now().UnixMilli(), n},
		func(b *Booked) []any { return append(b.columns(), &b.HasView) })
}

// ViewOf returns the text behind an entry, or nil if it is not kept.
func (s *Store) ViewOf(id int64) (*View, error) {
	views, err := collect(s, `SELECT arguments, original, shown FROM views WHERE entry = ? AND expires > ?`,
		[]any{id, s.now().UnixMilli()}, func(v *View) []any { return []any{&v.Arguments, &v.Original, &v.Shown} })
	if len(views) == 0 {
		return nil, err
	}
	return &views[0], err
}

// Entries yields the ledger from a time on, oldest first.
func (s *Store) Entries(since time.Time, yield func(Booked) error) error {
	// An entry comes once for each of its savings, and once if it has none.
	type joined struct {
		Booked
		saving strategies.Saving
	}
	var open Booked
	err := each(s, `
		SELECT `+entryColumns+`, coalesce(method, ''), coalesce(tokens, 0)
		FROM ledger LEFT JOIN savings ON entry = id WHERE at >= ? ORDER BY at, id, step`, []any{since.UnixMilli()},
		func(j *joined) []any { return append(j.columns(), &j.saving.Method, &j.saving.Tokens) },
		func(row joined) (err error) {
			if row.ID != open.ID {
				if open.ID != 0 {
					err = yield(open)
				}
				open = row.Booked
			}
			if row.saving.Method != "" {
				open.Savings = append(open.Savings, row.saving)
			}
			return err
		})
	if err != nil || open.ID == 0 {
		return err
	}
	return yield(open)
}
