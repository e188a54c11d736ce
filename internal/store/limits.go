package store

import (
	"fmt"
	"os"
	"strconv"
	"time"
)

const day = 24 * time.Hour

// Limits bound the originals in a store.
type Limits struct {
	Retention time.Duration // how long a handle lasts after its last use
	MaxBytes  int64         // of compressed originals
}

// DefaultLimits hold unless the environment sets others.
var DefaultLimits = Limits{Retention: 30 * day, MaxBytes: 1024 << 20}

func limitsFromEnv() (Limits, error) {
	limits := DefaultLimits
	if err := readLimit(&limits.Retention, "TARE_RETENTION_DAYS", day); err != nil {
		return Limits{}, err
	}
	if err := readLimit(&limits.MaxBytes, "TARE_STORE_MB", 1<<20); err != nil {
		return Limits{}, err
	}
	return limits, nil
}

func readLimit[T ~int64](limit *T, variable string, unit T) error {
	text := os.Getenv(variable)
	if text == "" {
		return nil
	}
	n, err := strconv.ParseUint(text, 10, 16)
	if err != nil || n == 0 {
		return fmt.Errorf("%s=%s: want a whole number from 1 to 65535", variable, text)
	}
	*limit = T(n) * unit
	return nil
}
