package main

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"time"

	"github.com/tare/tare/internal/jsontree"
)

// statusLine returns what Claude Code gives a status line after the reply of a round.
func statusLine(round int) string {
	return fmt.Sprintf(`{"session_id":"s","cost":{"total_cost_usd":%d},"rate_limits":{"five_hour":{"used_percentage":%g,"resets_at":%d}}}`,
		round, float64(round)/10, time.Now().Truncate(time.Hour).Add(2*time.Hour).Unix())
}

// start times what runs on every prompt. Each status line has a new reading to save.
func (b *bench) start() {
	empty := b.compile(write(b.folder(), "empty.go", "package main\n\nfunc main() {}\n"))
	took := race(300,
		func(int) time.Duration { return run(b.command(empty), "") },
		b.running("", "--version"),
		func(round int) time.Duration { return run(b.tare("statusline"), statusLine(round)) },
		b.running(`{"hook_event_name":"UserPromptSubmit","session_id":"s","prompt":"Why does the build fail?"}`, "hook"))
	row("`--version`", took[1], "an empty Go program", took[0], 6)
	row("`statusline`", took[2], "`--version`", took[1], 2)
	row("`hook` on a prompt", took[3], "`--version`", took[1], 2)
}

// commands times those that have no target of their own.
func (b *bench) commands() {
	dir := b.folder()
	report, baseline := filepath.Join(dir, "report"), filepath.Join(dir, "baseline.json")
	corpus, transcript := b.bundledCorpus(), write(dir, "session.jsonl", transcript(transcriptBytes, 0))
	output := fmt.Sprintf(`{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"make"},`+
		`"tool_response":{"stdout":%s,"stderr":"","interrupted":false,"isImage":false}}`, jsontree.Quote(logLines.text(25_000, 0)))

	var shaped bytes.Buffer
	hook := b.tare("hook")
	hook.Stdout = &shaped
	run(hook, output)
	handle := regexp.MustCompile(`h_[0-9a-f]+`).FindString(shaped.String())
	run(b.tare("statusline"), statusLine(1))
	run(b.tare("check", corpus, "--baseline", baseline, "--update"), "")

	for _, command := range []struct {
		name string
		lane lane
	}{
		{"`hook` on 25 KB of a command's output", b.running(output, "hook")},
		{"`expand --query` in that output", b.running("", "expand", handle, "--query", "worker failed")},
		{"`usage status`", b.running("", "usage", "status")},
		{"`cards` of a 500 KB transcript", b.running("", "cards", transcript)},
		{"`replay --demo --out`", b.running("", "replay", "--demo", "--out", report)},
		{"`report` of that run", b.running("", "report", report, "--out", b.folder())},
		{"`check` of the bundled corpus", b.running("", "check", corpus, "--baseline", baseline)},
	} {
		took := race(3, command.lane, b.running("", "--version"))
		row(command.name, took[0], "`--version`", took[1], noTarget)
	}
}
