package main

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"time"

	"github.com/tare/tare/internal/store"
	"github.com/tare/tare/strategies"
)

// bookCalls gives the home a ledger of n calls, a minute apart.
func (b *bench) bookCalls(n int) {
	r := rand.New(rand.NewPCG(uint64(n), 0))
	entries := make([]store.Entry, n)
	for i := range entries {
		shown, saved := r.IntN(1000), r.IntN(5000)
		entries[i] = store.Entry{
			At: time.Now().Add(time.Duration(i-n) * time.Minute), Kind: store.Call, Session: fmt.Sprint(i / 100), Host: "text",
			Server: fmt.Sprint("server", r.IntN(4)), Tool: fmt.Sprint("tool", r.IntN(10)), Strategy: "default",
			Original: shown + saved, Shown: shown, Savings: []strategies.Saving{{Method: "compact", Tokens: saved}},
		}
	}
	ledger := store.New(filepath.Join(b.home, "tare.db"), store.Limits{})
	defer ledger.Close()
	check(ledger.Book(entries...))
}

func (b *bench) ledger() {
	small, large := *b, *b
	large.moveHome()
	small.bookCalls(10_000)
	large.bookCalls(100_000)
	for _, args := range [][]string{{"stats", "--by", "tool"}, {"stats", "--export", filepath.Join(b.folder(), "ledger.parquet")}} {
		took := race(5, large.running("", args...), small.running("", args...))
		row(fmt.Sprintf("`stats %s` on 100,000 calls", args[1]), took[0], "10,000 calls", took[1], 12)
	}
}
