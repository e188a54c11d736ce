package main

import (
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/tare/tare/benchmarks"
	"github.com/tare/tare/recorder"
)

func (b *bench) bundledCorpus() string {
	dir := b.folder()
	check(os.CopyFS(dir, benchmarks.Corpus))
	return dir
}

func (b *bench) replaying(dir string) *job {
	return &job{command: func() *exec.Cmd { return b.tare("replay", dir, "--json") }}
}

func (b *bench) replay() {
	corpus := b.corpus
	if corpus == "" {
		corpus = b.bundledCorpus()
	}
	var results []string
	size := 0
	for _, file := range must(recorder.Find(corpus)) {
		for _, call := range must(recorder.ReadSession(file.Path)).Calls {
			text := call.Result.Text()
			results, size = append(results, text), size+len(text)
		}
	}
	library()
	replay := b.replaying(corpus)
	took := race(3, replay.run, func(int) time.Duration { return libraryCount(results...) })
	row(fmt.Sprintf("`replay` of all strategies on %.1f MB of results", float64(size)/1e6), took[0], "tiktoken-go counts them", took[1], 5)
	row("the same, in CPU time", median(replay.cpu), "tiktoken-go counts them", took[1], noTarget)
}
