package main

import (
	"runtime"
	"sync"
	"time"

	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/tare/tare/internal/tokens"
)

var library = sync.OnceValue(codec.NewO200kBase)

// libraryCount times tiktoken-go alone, which is the yardstick of most rows.
func libraryCount(texts ...string) time.Duration {
	return timed(func() {
		for _, text := range texts {
			must(library().Count(text))
		}
	})
}

// tokens is the one group that runs in this process, as no command only counts.
func (b *bench) tokens() {
	const size = 300_000 // less than the shortest source, so that no text repeats
	for _, f := range []format{html, jsonRows, code, prose} {
		took := race(11, func(round int) time.Duration {
			text := f.text(size, round)
			runtime.GC() // two collections empty the counter's cache of pieces
			runtime.GC()
			return timed(func() { tokens.Counter{}.Count(text) })
		}, func(round int) time.Duration { return libraryCount(f.text(size, round)) })
		row("counting 300 KB of unseen "+f.name, took[0], "tiktoken-go", took[1], 0.25)
	}
}
