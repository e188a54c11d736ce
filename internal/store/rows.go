package store

import (
	"database/sql"
	"fmt"
	"time"
)

// collect returns the rows of a query, given where each column goes.
func collect[T any](s *Store, query string, args []any, columns func(*T) []any) (all []T, err error) {
	err = each(s, query, args, columns, func(row T) error {
		all = append(all, row)
		return nil
	})
	return all, err
}

func each[T any](s *Store, query string, args []any, columns func(*T) []any, yield func(T) error) error {
	return s.read(func(db *sql.DB) error {
		rows, err := db.Query(query, args...)
		if err != nil {
			return err
		}
		defer rows.Close()
		var row T
		for into := columns(&row); rows.Next(); {
			if err := rows.Scan(into...); err != nil {
				return err
			}
			if err := yield(row); err != nil {
				return err
			}
		}
		return rows.Err()
	})
}

// millis scans Unix milliseconds into a time.
type millis struct{ into *time.Time }

func (m millis) Scan(column any) error {
	ms, ok := column.(int64)
	if !ok {
		return fmt.Errorf("%v is not a time", column)
	}
	*m.into = time.UnixMilli(ms)
	return nil
}
