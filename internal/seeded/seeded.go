// Package seeded makes property tests draw the same cases on every run. Tests
// import it for that effect; -rapid.seed and RAPID_SEED choose other cases.
package seeded

import (
	"cmp"
	"flag"
	"os"

	_ "pgregory.net/rapid" // defines the flag
)

func init() {
	if err := flag.Set("rapid.seed", cmp.Or(os.Getenv("RAPID_SEED"), "1")); err != nil {
		panic(err)
	}
}
