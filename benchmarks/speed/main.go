// Command speed times tare against its targets, and prints a Markdown table.
//
//  1. It builds tare, and runs it in a temporary home (bench.go).
//  2. Inputs come from Go's own sources and documents, and from seeded
//     generators (formats.go, history.go).
//  3. Each path takes turns with its yardstick, so that both meet the same
//     load, and a row is the ratio of their medians (row.go).
//
// Usage:
//
//	go run ./benchmarks/speed [-corpus DIR] [-history MB] [GROUP...]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"
)

// A group measures rows that share their inputs.
type group struct {
	name    string
	measure func(*bench)
}

var groups = []group{
	{"start", (*bench).start},
	{"call", (*bench).smallCall},
	{"result", (*bench).largeResult},
	{"memory", (*bench).idleMemory},
	{"tokens", (*bench).tokens},
	{"replay", (*bench).replay},
	{"history", (*bench).history},
	{"tools", (*bench).tools},
	{"ledger", (*bench).ledger},
	{"commands", (*bench).commands},
	{"growth", (*bench).resultGrowth},
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("speed: ")
	var names []string
	for _, g := range groups {
		names = append(names, g.name)
	}
	var b bench
	flag.StringVar(&b.corpus, "corpus", "", "replay the cassettes in this `folder` (default: the bundled corpus)")
	flag.IntVar(&b.historyMB, "history", 50, "import and replay so many `MB` of transcripts, and a tenth of that")
	flag.StringVar(&b.binary, "tare", "", "time this `binary` (default: build one)")
	serving := flag.String("serve", "", "be the MCP server of a run, with the replies in this `folder`")
	flag.Usage = func() {
		fmt.Fprintf(os.Stderr, "usage: go run ./benchmarks/speed [flags] [GROUP...]\ngroups: %s\n", strings.Join(names, " "))
		flag.PrintDefaults()
	}
	flag.Parse()
	if *serving != "" {
		serve(*serving)
		return
	}
	if slices.ContainsFunc(flag.Args(), func(name string) bool { return !slices.Contains(names, name) }) {
		flag.Usage()
		os.Exit(2)
	}

	b.dir = must(os.MkdirTemp("", "tare-speed-"))
	defer os.RemoveAll(b.dir)
	b.build()
	fmt.Printf("%s, %s/%s, %d cores\n\n%s", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), tableHead)
	for _, g := range groups {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), g.name) {
			b.moveHome()
			g.measure(&b)
		}
	}
}

// check ends the run at any fault, since a figure taken after one means
// nothing. It panics so that deferred calls stop servers and remove files.
func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
