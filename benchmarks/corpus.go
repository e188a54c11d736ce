// Package benchmarks holds the bundled corpus and the speed benchmarks.
package benchmarks

import (
	"embed"
	"io/fs"
)

//go:embed corpus
var embedded embed.FS

// Corpus is the sessions that `tare replay --demo` scores. At its root, each
// NAME.jsonl.zst is a cassette and NAME.needs.jsonl has its model-labelled
// needs. `go run ./benchmarks/record` records them again.
var Corpus, _ = fs.Sub(embedded, "corpus") // Sub fails only on a malformed name
