package store

import (
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	"pgregory.net/rapid"

	_ "github.com/tare/tare/internal/seeded"
	"github.com/tare/tare/strategies"
)

// clocked returns a new store, and the time that it goes by.
func clocked(t *testing.T, limits Limits) (*Store, *time.Time) {
	s := New(filepath.Join(t.TempDir(), "a b#?%", "tare.db"), limits)
	if runtime.GOOS == "windows" {
		s.path = strings.ReplaceAll(s.path, "?", "")
	}
	now := time.Date(2030, 1, 1, 12, 0, 0, 0, time.Local)
	s.now = func() time.Time { return now }
	t.Cleanup(func() { s.Close() })
	return s, &now
}

func read(text string) strategies.Original {
	return strategies.Original{Server: "fs", Tool: "read", ReadOnly: true, Arguments: "{\n}", Strategy: "default", Result: strategies.TextResult(text)}
}

// noise takes about 10,000 bytes when compressed.
func noise(seed byte) string {
	data := make([]byte, 10_000)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return fmt.Sprintf("%x", data)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantOpen(t *testing.T, s *Store, handles ...string) {
	t.Helper()
	for _, handle := range handles {
		_, err := s.Originals(Local).Get(handle)
		must(t, err)
	}
}

func wantGone(t *testing.T, s *Store, handle string) {
	t.Helper()
	if _, err := s.Originals(Local).Get(handle); !errors.Is(err, strategies.GoneError{Tool: "read", ReadOnly: true}) {
		t.Fatalf("%s: got %#v, want its tombstone", handle, err)
	}
}

func scalar(t *testing.T, s *Store, query string) (value string) {
	t.Helper()
	must(t, s.read(func(db *sql.DB) error { return db.QueryRow(query).Scan(&value) }))
	return value
}

func TestOriginalsSurviveARestart(t *testing.T) {
	s, _ := clocked(t, DefaultLimits)
	again := New(s.path, DefaultLimits)
	defer again.Close()
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		want, handle := read(text), fmt.Sprintf("%x", text)
		if err := s.Originals(Local).Put(handle, want); err != nil {
			t.Fatal(err)
		}
		got, err := again.Originals(Local).Get(handle)
		if err != nil || got.Result.Text() != text {
			t.Fatalf("got %q, %v", got.Result.Text(), err)
		}
		if got.Result = want.Result; !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v", got)
		}
	})
}

func TestAHandleHoldsOneResultForOneIdentity(t *testing.T) {
	s, _ := clocked(t, DefaultLimits)
	ann := s.Originals("ann")
	must(t, ann.Put("h", read("one")))
	must(t, ann.Put("h", read("one")))
	if ann.Put("h", read("two")) == nil {
		t.Error("a handle took a second result")
	}
	if _, err := s.Originals("bob").Get("h"); !errors.Is(err, strategies.GoneError{}) {
		t.Errorf("another identity got %#v", err)
	}
}

func TestAHandleLastsFromItsLastUse(t *testing.T) {
	s, now := clocked(t, DefaultLimits)
	must(t, s.Originals(Local).Put("h", read("one")))
	for range 3 {
		*now = now.Add(29 * day)
		wantOpen(t, s, "h")
	}
	*now = now.Add(31 * day)
	wantGone(t, s, "h")
	must(t, s.Originals(Local).Put("next", read("two")))
	wantGone(t, s, "h")
	if bodies := scalar(t, s, `SELECT count(*) FROM bodies`); bodies != "1" {
		t.Errorf("%s bodies, want 1", bodies)
	}
	must(t, s.Originals(Local).Put("h", read("one")))
	wantOpen(t, s, "h")
}

func TestTheCapEvictsTheLeastRecentlyUsedButNeverWithinADay(t *testing.T) {
	s, now := clocked(t, Limits{Retention: 30 * day, MaxBytes: 25_000})
	local := s.Originals(Local)
	must(t, local.Put("a", read(noise(1))))
	must(t, local.Put("b", read(noise(2))))
	*now = now.Add(23 * time.Hour)
	if err := local.Put("c", read(noise(3))); !errors.Is(err, errFull) {
		t.Fatalf("got %v, want errFull", err)
	}
	wantOpen(t, s, "a")
	*now = now.Add(2 * day)
	if err := local.Put("huge", read(noise(4)+noise(5)+noise(6))); !errors.Is(err, errFull) {
		t.Fatalf("got %v, want errFull", err)
	}
	must(t, local.Put("c", read(noise(3))))
	wantGone(t, s, "b")
	wantOpen(t, s, "a", "c")
}

func TestManyStoresMakeOneFileTogether(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tare.db")
	var group errgroup.Group
	for i := range 16 {
		group.Go(func() error {
			s := New(path, DefaultLimits)
			return errors.Join(s.Originals(Local).Put(fmt.Sprint(i), read("x")), s.Book(Entry{Kind: Call}), s.Close())
		})
	}
	must(t, group.Wait())
	s := New(path, DefaultLimits)
	defer s.Close()
	must(t, s.Check())
	if got := scalar(t, s, `SELECT (SELECT count(*) FROM originals) || ' ' || entries FROM daily`); got != "16 16" {
		t.Errorf("originals and entries: %s", got)
	}
}

func TestFilesArePrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no permission bits")
	}
	s, _ := clocked(t, DefaultLimits)
	must(t, s.Check())
	for _, path := range []string{filepath.Dir(s.path), s.path, s.path + "-wal", s.path + "-shm"} {
		info, err := os.Stat(path)
		must(t, err)
		if info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
	}
}

func TestANewerStoreIsRefused(t *testing.T) {
	s, _ := clocked(t, DefaultLimits)
	must(t, s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`PRAGMA user_version = 7`)
		return err
	}))
	if err := New(s.path, DefaultLimits).Check(); err == nil || !strings.Contains(err.Error(), "version 7") {
		t.Errorf("got %v", err)
	}
}

func TestTheLedgerSumsByDayAndKeepsRecentViews(t *testing.T) {
	s, now := clocked(t, DefaultLimits)
	entry := Entry{
		At: *now, Kind: Call, Server: "fs", Tool: "read", Original: 100, Shown: 30, Sent: 2,
		Savings: []strategies.Saving{{Method: "compact", Tokens: 20}, {Method: "view", Tokens: 50}},
		View:    &View{Original: "x", Shown: "y"},
	}
	for range 125 {
		must(t, s.Book(entry, entry))
	}
	entry.View = &View{Original: strings.Repeat("語", viewBytes)}
	entry.At = now.Add(day)
	must(t, s.Book(entry))
	for query, want := range map[string]string{
		`SELECT concat_ws(' ', entries, original, shown, sent) FROM daily WHERE day = '2030-01-01'`: "250 25000 7500 500",
		`SELECT concat_ws(' ', sum(entries), sum(tokens)) FROM daily_savings WHERE method = 'view'`: "251 12550",
		`SELECT concat_ws(' ', min(entry), max(entry)) FROM views`:                                  "52 251",
		`SELECT substr(original, -49) FROM views WHERE entry = 251`:                                 "語語\n[131073 more bytes are not kept in the ledger]",
	} {
		if got := scalar(t, s, query); got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
}
