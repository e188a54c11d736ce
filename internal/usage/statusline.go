package usage

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"io"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/textfile"
	"github.com/tare/tare/strategies/gates"
)

// A statusLine is what Claude Code gives its status line command.
type statusLine struct {
	Session string `json:"session_id"`
	Cost    struct {
		USD float64 `json:"total_cost_usd"`
	} `json:"cost"`
	RateLimits struct {
		FiveHour rateLimit `json:"five_hour"`
		SevenDay rateLimit `json:"seven_day"`
	} `json:"rate_limits"`
}

type rateLimit struct {
	Pct      *float64 `json:"used_percentage"`
	ResetsAt float64  `json:"resets_at"` // seconds since 1970
}

func (l rateLimit) window() *gates.Window {
	if l.ResetsAt <= 0 {
		return reported(l.Pct, time.Time{})
	}
	return reported(l.Pct, time.Unix(int64(l.ResetsAt), 0))
}

// StatusLine saves what is new in the input of a status line command. It
// returns the line to show, even with an error.
func StatusLine(input io.Reader, now time.Time) (string, error) {
	known, err := saveStatusLine(input, now)
	return cmp.Or(known.Summary(now), "usage unknown"), err
}

func saveStatusLine(input io.Reader, now time.Time) (Reading, error) {
	h, err := OpenHistory()
	if err != nil {
		return Reading{}, err
	}
	var line statusLine
	if err := json.UnmarshalRead(textfile.NewReader(io.LimitReader(input, maxInput)), &line, jsontree.Lenient); err != nil {
		return Reading{}, fmt.Errorf("status line input: %w", err)
	}
	// The cost grows with each reply, so the same pair is the same reply shown again.
	reply := crc32.ChecksumIEEE(fmt.Append(nil, line.Session, line.Cost.USD))
	return h.save(entry{
		Reading: Reading{At: now.UTC(), FiveHour: line.RateLimits.FiveHour.window(), SevenDay: line.RateLimits.SevenDay.window()},
		Source:  "statusline",
		Reply:   strconv.FormatUint(uint64(reply), 16),
	})
}
