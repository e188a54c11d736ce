package store

import (
	"database/sql"
	"errors"
	"time"
)

// A Count is how much there is of something, and how much of that is pruned.
type Count struct {
	Items, Bytes             int64
	PrunedItems, PrunedBytes int64
}

func (s *Store) count(query string, args ...any) (c Count, err error) {
	err = s.read(func(db *sql.DB) error {
		return db.QueryRow(query, args...).Scan(&c.Items, &c.Bytes, &c.PrunedItems, &c.PrunedBytes)
	})
	return c, err
}

// PruneOriginals removes the originals that have expired or were last used
// before a time, and the views of that age, which quote them. With dryRun it
// only counts.
func (s *Store) PruneOriginals(before time.Time, dryRun bool) (Count, error) {
	const isGone = `(used < ?1 OR expires <= ?2)`
	args := []any{before.UnixMilli(), s.now().UnixMilli()}
	count, err := s.count(`SELECT count(*), coalesce(sum(size), 0), count(*) FILTER (WHERE `+isGone+`),
		coalesce(sum(size * `+isGone+`), 0) FROM originals`, args...)
	if err != nil || dryRun {
		return count, err
	}
	return count, s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`
			DELETE FROM originals WHERE `+isGone+`;
			DELETE FROM views WHERE expires <= ?2 OR (SELECT at FROM ledger WHERE id = entry) < ?1`, args...)
		return err
	})
}

// PruneLedger removes the entries from before a time. It counts no bytes.
func (s *Store) PruneLedger(before time.Time, dryRun bool) (Count, error) {
	count, err := s.count(`SELECT count(*), 0, count(*) FILTER (WHERE at < ?), 0 FROM ledger`, before.UnixMilli())
	if err != nil || dryRun || count.PrunedItems == 0 {
		return count, err
	}
	return count, s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`
			DELETE FROM savings WHERE entry IN (SELECT id FROM ledger WHERE at < ?1);
			DELETE FROM views WHERE entry IN (SELECT id FROM ledger WHERE at < ?1);
			DELETE FROM ledger WHERE at < ?1;
			DELETE FROM daily;
			DELETE FROM daily_savings`, before.UnixMilli())
		if err != nil {
			return err
		}
		return sumUp(tx, 0)
	})
}

// Shrink rewrites the file and empties its log, so that what has been removed
// takes no space and cannot be read back.
func (s *Store) Shrink() error {
	return s.read(func(db *sql.DB) error {
		if _, err := db.Exec(`VACUUM`); err != nil {
			return err
		}
		var busy bool
		if err := db.QueryRow(`PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, new(int), new(int)); err != nil || !busy {
			return err
		}
		return errors.New("another process is reading it, so what was removed is still in its log; prune again")
	})
}
