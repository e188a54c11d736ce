package store

import (
	"database/sql"
	"fmt"
	"strings"
	"time"

	"github.com/tare/tare/strategies"
)

// A Kind says what an [Entry] accounts for.
type Kind string

// The kinds of entry.
const (
	Call      Kind = "call"      // a tool's result
	Expansion Kind = "expansion" // a call of expand_content, under the tool that it expands
	Listing   Kind = "listing"   // what tare added to a session's tool list, as Shown
)

// An Entry is a row of the ledger. Its net saving is Original - Shown - Sent,
// less the toll of a round trip if it is an expansion.
type Entry struct {
	At       time.Time
	Kind     Kind
	Session  string
	Host     string
	Server   string
	Tool     string
	Strategy string
	Handle   string

	Original int // tokens that the host would have shown without tare; 0 unless a call
	Shown    int // tokens that it showed
	Sent     int // tokens that the model wrote for tare: looking_for, or an expansion's arguments
	// Spilled marks a result that the host would not have shown whole. Nothing
	// is claimed for it: Original is Shown, and there are no Savings.
	Spilled bool
	Savings []strategies.Saving // they add up to Original - Shown

	View *View // nil if the result passed unchanged
}

// A View is the text behind an entry. Only the last recentViews are kept,
// each text cut at viewBytes with a line that says so.
type View struct {
	Arguments string
	Original  string // empty for an expansion, and for a result that was redacted
	Shown     string
}

// The limits on views.
const (
	recentViews = 200
	viewBytes   = 64 << 10
)

// Book adds entries to the ledger, all or none.
func (s *Store) Book(entries ...Entry) error {
	return s.write(func(tx *sql.Tx) error {
		var last int64
		if err := tx.QueryRow(`SELECT coalesce(max(id), 0) FROM ledger`).Scan(&last); err != nil {
			return err
		}
		if err := insertEntries(tx, last+1, entries); err != nil {
			return err
		}
		if err := s.insertViews(tx, last+1, entries); err != nil {
			return err
		}
		return sumUp(tx, last+1)
	})
}

func insertEntries(tx *sql.Tx, first int64, entries []Entry) error {
	row, err := tx.Prepare(`INSERT INTO ledger VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`)
	if err != nil {
		return err
	}
	saving, err := tx.Prepare(`INSERT INTO savings VALUES (?, ?, ?, ?)`)
	if err != nil {
		return err
	}
	for i, e := range entries {
		id := first + int64(i)
		_, err := row.Exec(id, e.At.UnixMilli(), e.At.Local().Format(time.DateOnly), string(e.Kind), e.Session, e.Host,
			e.Server, e.Tool, e.Strategy, e.Handle, e.Original, e.Shown, e.Sent, e.Spilled)
		if err != nil {
			return err
		}
		for step, saved := range e.Savings {
			if _, err := saving.Exec(id, step, saved.Method, saved.Tokens); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Store) insertViews(tx *sql.Tx, first int64, entries []Entry) error {
	for i, e := range entries {
		if e.View == nil {
			continue
		}
		_, err := tx.Exec(`INSERT INTO views VALUES (?, ?, ?, ?, ?)`, first+int64(i), e.At.Add(s.limits.Retention).UnixMilli(),
			clip(e.View.Arguments), clip(e.View.Original), clip(e.View.Shown))
		if err != nil {
			return err
		}
	}
	_, err := tx.Exec(`
		DELETE FROM views WHERE expires <= ?1;
		DELETE FROM views WHERE entry <= (SELECT entry FROM views ORDER BY entry DESC LIMIT 1 OFFSET ?2)`,
		s.now().UnixMilli(), recentViews)
	return err
}

func clip(text string) string {
	if len(text) <= viewBytes {
		return text
	}
	kept := strings.ToValidUTF8(text[:viewBytes], "")
	return fmt.Sprintf("%s\n[%d more bytes are not kept in the ledger]", kept, len(text)-len(kept))
}

// sumUp adds the entries from one id on to the daily sums.
func sumUp(tx *sql.Tx, first int64) error {
	_, err := tx.Exec(`
		INSERT INTO daily
		SELECT day, server, tool, kind, count(*), sum(original), sum(shown), sum(sent), sum(spilled)
		FROM ledger WHERE id >= ?1 GROUP BY day, server, tool, kind
		ON CONFLICT DO UPDATE SET entries = entries + excluded.entries, original = original + excluded.original,
			shown = shown + excluded.shown, sent = sent + excluded.sent, spilled = spilled + excluded.spilled;

		INSERT INTO daily_savings
		SELECT day, method, count(DISTINCT entry), sum(tokens)
		FROM savings JOIN ledger ON id = entry WHERE entry >= ?1 GROUP BY day, method
		ON CONFLICT DO UPDATE SET entries = entries + excluded.entries, tokens = tokens + excluded.tokens`, first)
	return err
}
