// Package store is what the live proxy keeps: one SQLite file, which every
// tare process of a user shares. It holds
//
//  1. the originals behind handles, apart for each identity ([Store.Originals]);
//  2. the ledger of what was saved and what was fetched back ([Store.Book]).
//
// schema.sql describes the tables.
package store

import (
	"cmp"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/tare/tare/internal/home"
)

//go:embed schema.sql
var schema string

const (
	fileName      = "tare.db"
	schemaVersion = 1
	// lockWait is how long a write waits for other processes.
	lockWait = 2 * time.Second
	// lockRest is how long writes fail at once after two such waits in a row,
	// so that a store which stays locked does not delay every call.
	lockRest = 10 * time.Second
)

// A Store is safe for concurrent use. Its file is opened, or made, on first
// use, and each operation tries anew, so a fault lasts no longer than its cause.
type Store struct {
	path   string
	limits Limits
	now    func() time.Time

	opening  sync.Mutex
	unusable error // it is closed, or has no path
	db       *sql.DB
	file     fs.FileInfo // the one that db has open

	writing   sync.Mutex // spares this process's writers SQLite's polling for the lock
	lastFault error
	restEnd   time.Time
}

// Default returns the user's store, with the limits set in the environment.
func Default() (*Store, error) {
	limits, err := limitsFromEnv()
	if err != nil {
		return nil, err
	}
	path, homeless := home.Path(fileName)
	s := New(path, limits)
	s.unusable = homeless
	return s, nil
}

// New returns the store in a file, without touching it.
func New(path string, limits Limits) *Store {
	return &Store{path: path, limits: limits, now: time.Now}
}

// Path returns the name of the store's file.
func (s *Store) Path() string { return s.path }

// Close releases the file.
func (s *Store) Close() error {
	s.opening.Lock()
	defer s.opening.Unlock()
	if s.unusable = fs.ErrClosed; s.db == nil {
		return nil
	}
	return s.db.Close()
}

// Check runs SQLite's integrity check, and makes sure that a write is possible.
func (s *Store) Check() error {
	err := s.read(func(db *sql.DB) error {
		var verdict string
		if err := db.QueryRow(`PRAGMA integrity_check(1)`).Scan(&verdict); err != nil || verdict == "ok" {
			return err
		}
		return fmt.Errorf("corrupt: %s", verdict)
	})
	if err != nil {
		return err
	}
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`UPDATE occupied SET bytes = (SELECT coalesce(sum(size), 0) FROM originals)`)
		return err
	})
}

// read runs queries, and names the file in their error.
func (s *Store) read(query func(*sql.DB) error) error {
	db, err := s.database()
	if err == nil {
		err = query(db)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", cmp.Or(s.path, fileName), err)
	}
	return nil
}

// write runs change in a transaction.
func (s *Store) write(change func(*sql.Tx) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if s.now().Before(s.restEnd) {
		return s.lastFault
	}
	err := s.read(func(db *sql.DB) error { return transact(db, change) })
	if isLocked(err) && isLocked(s.lastFault) {
		s.restEnd = s.now().Add(lockRest)
	}
	s.lastFault = err
	return err
}

func transact(db *sql.DB, change func(*sql.Tx) error) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it has nothing to undo after a commit
	if err := change(tx); err != nil {
		return err
	}
	return tx.Commit()
}

func isLocked(err error) bool {
	fault, ok := errors.AsType[*sqlite.Error](err)
	return ok && fault.Code()&0xff == sqlite3.SQLITE_BUSY
}

// database returns a connection to the file that is at the path now. SQLite
// would go on writing to a deleted one, whose handles would die with this process.
func (s *Store) database() (*sql.DB, error) {
	s.opening.Lock()
	defer s.opening.Unlock()
	if s.unusable != nil {
		return nil, s.unusable
	}
	if s.db == nil {
		if err := create(s.path); err != nil {
			return nil, err
		}
	}
	file, err := os.Stat(s.path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if os.SameFile(file, s.file) {
		return s.db, nil
	}
	if s.db != nil {
		s.db.Close()
	}
	db, err := open(s.path)
	if err != nil {
		s.file = nil
		return nil, err
	}
	s.db, s.file = db, file
	return db, nil
}

// create makes the file before SQLite can, since its journals take this mode.
func create(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), home.DirMode); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, home.FileMode)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return f.Close()
}

func open(path string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	options := url.Values{"mode": {"rw"}, "_txlock": {"immediate"}, "_pragma": {
		fmt.Sprintf("busy_timeout(%d)", lockWait.Milliseconds()),
		"synchronous(normal)",
		"cache_size(-128)", // in KiB, for each connection; the system caches the file anyway
		"journal_size_limit(8388608)",
	}}
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options.Encode()}
	db, err := sql.Open("sqlite", name.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(4)
	// Of processes that switch a new file to WAL together, SQLite turns the
	// losers away without waiting.
	deadline := time.Now().Add(lockWait)
	for err = prepare(db); isLocked(err) && time.Now().Before(deadline); err = prepare(db) {
		time.Sleep(5 * time.Millisecond)
	}
	if err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

// prepare gives a new file its tables, and refuses one of a newer tare.
func prepare(db *sql.DB) error {
	var version int
	if err := db.QueryRow(`PRAGMA user_version`).Scan(&version); err != nil || version == schemaVersion {
		return err
	}
	if version != 0 {
		return fmt.Errorf("store version %d is newer than this tare reads (%d); upgrade tare", version, schemaVersion)
	}
	if _, err := db.Exec(`PRAGMA journal_mode = WAL`); err != nil {
		return err
	}
	return transact(db, func(tx *sql.Tx) error {
		if err := tx.QueryRow(`PRAGMA user_version`).Scan(&version); err != nil || version != 0 {
			return err // another process came first
		}
		_, err := tx.Exec(fmt.Sprintf("%s PRAGMA user_version = %d", schema, schemaVersion))
		return err
	})
}
