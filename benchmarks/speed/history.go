package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/tare/tare/internal/jsontree"
)

const transcriptBytes = 500_000

// transcript returns a session as Claude Code logs it. Most results are short
// and a few are long, and the agent quotes from each.
func transcript(size, seed int) string {
	r := rand.New(rand.NewPCG(uint64(seed), 0))
	var log strings.Builder
	lines := 0
	line := func(role, message, more string) {
		lines++
		fmt.Fprintf(&log, `{"parentUuid":"%d-%d","isSidechain":false,"cwd":"/home/me/app","sessionId":"session-%[1]d","version":"2.1.240","type":%[3]q,`+
			`"message":{"role":%[3]q,%s},"uuid":"%[1]d-%[5]d","timestamp":%q%s}`+"\n",
			seed, lines-1, role, message, lines, moment(seed*1000+lines).Format(time.RFC3339), more)
	}
	said := phrase(r, 20)
	for turn := 0; log.Len() < size; turn++ {
		if turn%10 == 0 {
			line("user", fmt.Sprintf(`"content":%q`, phrase(r, 30)), "")
		}
		f, id := formats[r.IntN(len(formats))], fmt.Sprint(seed, "_", turn)
		tool := pick(r, "Bash", "WebFetch", "mcp__docs__search", "mcp__db__query")
		line("assistant", fmt.Sprintf(`"id":"msg_%s","model":"claude-sonnet-4-6","content":[{"type":"text","text":%s},`+
			`{"type":"tool_use","id":"toolu_%[1]s","name":%[3]q,"input":{"query":%q}}],`+
			`"usage":{"input_tokens":3,"cache_creation_input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":%d}`,
			id, jsontree.Quote(said), tool, phrase(r, 4), r.IntN(3000), 15_000+log.Len()/8, 50+r.IntN(400)), `,"requestId":"req_`+id+`"`)
		text := f.text(100<<r.IntN(9), r.Int())
		result := jsontree.Quote(text)
		line("user", fmt.Sprintf(`"content":[{"type":"tool_result","tool_use_id":"toolu_%s","content":%s}]`, id, result),
			fmt.Sprintf(`,"toolUseResult":{"stdout":%s}`, result))
		words := strings.Fields(text)
		said = phrase(r, 15) + " " + pick(r, words...)
	}
	return log.String()
}

func (b *bench) transcripts(megabytes int) string {
	dir := b.folder()
	for i := range max(1, megabytes*1_000_000/transcriptBytes) {
		write(dir, fmt.Sprintf("session-%d.jsonl", i), transcript(transcriptBytes, i))
	}
	return dir
}

// decode reads each line of each file as JSON, and does nothing with it.
func decode(dir string) {
	for _, file := range must(os.ReadDir(dir)) {
		for line := range bytes.Lines(must(os.ReadFile(filepath.Join(dir, file.Name())))) {
			var value any
			check(json.Unmarshal(line, &value))
		}
	}
}

// history imports transcripts and replays the cassettes, at two sizes.
func (b *bench) history() {
	small, large := b.transcripts(b.historyMB/10), b.transcripts(b.historyMB)
	importing := func(dir string) *job {
		return &job{command: func() *exec.Cmd {
			check(os.RemoveAll(dir + ".cassettes"))
			return b.tare("import", dir, "-o", dir+".cassettes")
		}}
	}
	const tenth = "a tenth of them"
	what := fmt.Sprintf("of %d MB of transcripts", b.historyMB)

	imports := importing(large)
	took := race(5, importing(small).run, imports.run, func(int) time.Duration { return timed(func() { decode(large) }) })
	row("`import` "+what, took[1], "decoding their JSON", took[2], 2)
	row("the same, in CPU time", median(imports.cpu), "decoding their JSON", took[2], noTarget)
	row("`import` "+what, took[1], tenth, took[0], 12)
	memoryRow("its peak memory", median(imports.peak), "the limit", 400, 1)

	few, many := b.replaying(small+".cassettes"), b.replaying(large+".cassettes")
	took = race(3, few.run, many.run)
	row("`replay` "+what, took[1], tenth, took[0], 12)
	memoryRow("its peak memory", median(many.peak), tenth, median(few.peak), 1.5)
	memoryRow("its peak memory", median(many.peak), "the limit", 400, 1)

	short, long := b.replaying(write(b.folder(), "short.jsonl", transcript(1_500_000, 0))), b.replaying(write(b.folder(), "long.jsonl", transcript(15_000_000, 0)))
	took = race(3, short.run, long.run)
	row("`replay` of one 15 MB transcript", took[1], "a tenth of it", took[0], 12)
	memoryRow("its peak memory", median(long.peak), "the limit", 400, 1)
}
