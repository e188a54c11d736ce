package stats

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tare/tare/internal/store"
)

// ParseSince reads the start of a period: "today", an age such as 90m, 12h, 7d
// or 2w, a local date, or an RFC 3339 time. Empty text is the zero time.
func ParseSince(text string, now time.Time) (time.Time, error) {
	switch text {
	case "":
		return time.Time{}, nil
	case "today":
		return store.Midnight(now), nil
	}
	for unit, days := range map[string]int{"d": 1, "w": 7} {
		if count, ok := strings.CutSuffix(text, unit); ok {
			if n, err := strconv.ParseUint(count, 10, 16); err == nil {
				return now.AddDate(0, 0, -days*int(n)), nil
			}
		}
	}
	if age, err := time.ParseDuration(text); err == nil && age >= 0 {
		return now.Add(-age), nil
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if t, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not today, an age (12h, 7d, 2w), a date (2006-01-02) or an RFC 3339 time", text)
}
