package store

import "time"

// A Total sums the entries of a tool, a day or a stretch of time.
type Total struct {
	Server, Tool string
	Day          string
	End          time.Time // of a stretch's last entry

	Calls, Spilled, Expansions int64
	Original, Shown            int64 // by calls
	Expanded                   int64 // sent and shown by expansions
	Added                      int64 // to tool lists, and to calls' arguments
}

// totalColumns are those of a Total, over rows shaped like daily's.
const totalColumns = `
	sum(entries * (kind = 'call')), sum(spilled), sum(entries * (kind = 'expansion')),
	sum(original), sum(shown * (kind = 'call')), sum((shown + sent) * (kind = 'expansion')),
	sum(shown * (kind = 'listing') + sent * (kind != 'expansion'))`

func (t *Total) columns() []any {
	return []any{&t.Calls, &t.Spilled, &t.Expansions, &t.Original, &t.Shown, &t.Expanded, &t.Added}
}

// A period is read from the daily sums, but for a first day that it only partly
// covers. The queries take its parameters from [period].
const (
	partDay    = `at >= ?1 AND at < ?2 AND day <= ?3`
	periodRows = `(
		SELECT day, server, tool, kind, entries, original, shown, sent, spilled FROM daily WHERE day > ?3
		UNION ALL
		SELECT day, server, tool, kind, 1, original, shown, sent, spilled FROM ledger WHERE ` + partDay + `)`
)

func period(since time.Time) []any {
	since = since.Local()
	end, lastBefore := since.Add(2*day), since // two days allow for a change of time zone
	if since.Equal(Midnight(since)) {
		end, lastBefore = since, since.Add(-time.Nanosecond)
	}
	return []any{since.UnixMilli(), end.UnixMilli(), lastBefore.Format(time.DateOnly)}
}

// Midnight returns the start of the ledger's day that holds t.
func Midnight(t time.Time) time.Time {
	year, month, date := t.Local().Date()
	return time.Date(year, month, date, 0, 0, 0, 0, time.Local)
}

// ToolTotals sums the ledger by tool, from a time on. Tool lists have no tool.
func (s *Store) ToolTotals(since time.Time) ([]Total, error) {
	return collect(s, `SELECT server, tool, `+totalColumns+` FROM `+periodRows+` GROUP BY server, tool`, period(since),
		func(t *Total) []any { return append([]any{&t.Server, &t.Tool}, t.columns()...) })
}

// DayTotals sums the ledger by day, from a time on, oldest first.
func (s *Store) DayTotals(since time.Time) ([]Total, error) {
	return collect(s, `SELECT day, `+totalColumns+` FROM `+periodRows+` GROUP BY day ORDER BY day`, period(since),
		func(t *Total) []any { return append([]any{&t.Day}, t.columns()...) })
}

// Stretches sums the ledger from a time on in about n equal stretches, oldest
// first. Unlike the other totals, it reads every entry.
func (s *Store) Stretches(since time.Time, n int) ([]Total, error) {
	return collect(s, `
		SELECT max(at), `+totalColumns+` FROM (SELECT *, 1 AS entries FROM ledger WHERE at >= ?1)
		GROUP BY at / (((SELECT max(at) FROM ledger) - (SELECT min(at) FROM ledger WHERE at >= ?1)) / ?2 + 1)
		ORDER BY 1`, []any{since.UnixMilli(), n},
		func(t *Total) []any { return append([]any{millis{&t.End}}, t.columns()...) })
}

// A MethodTotal is what one method took out of results.
type MethodTotal struct {
	Method string `json:"name"`
	Calls  int64  `json:"calls"`
	Tokens int64  `json:"gross_saved_tokens"`
}

// MethodTotals sums the savings by method, from a time on, largest first.
func (s *Store) MethodTotals(since time.Time) ([]MethodTotal, error) {
	return collect(s, `
		SELECT method, sum(entries), sum(tokens) FROM (
			SELECT method, entries, tokens FROM daily_savings WHERE day > ?3
			UNION ALL
			SELECT method, count(DISTINCT entry), sum(tokens) FROM ledger CROSS JOIN savings ON entry = id
			WHERE `+partDay+` GROUP BY method
		) GROUP BY method ORDER BY 3 DESC, 1`, period(since),
		func(t *MethodTotal) []any { return []any{&t.Method, &t.Calls, &t.Tokens} })
}
