package transcripts

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tare/tare/recorder"
	"github.com/tare/tare/recorder/redact"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func save(t testing.TB, path, text string) string {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func sample(name string) string { return string(must(os.ReadFile("testdata/" + name + ".jsonl"))) }

// story tells the sessions under a path, an event a line.
func story(t *testing.T, path string) (told []string) {
	files := must(recorder.Find(path))
	catalog := NewCatalog(files)
	for _, file := range files {
		for s, err := range catalog.Sessions(file) {
			if err != nil {
				t.Fatal(err)
			}
			told = append(told, strings.TrimSpace(fmt.Sprint("# ", s.Name, " ", s.Client, " ", s.Parent)))
			for _, e := range s.Events {
				told = append(told, tell(e))
			}
			for _, warning := range s.Warnings {
				told = append(told, "! "+filepath.Base(warning.Error()))
			}
		}
	}
	return told
}

func tell(e recorder.Event) string {
	switch e.Kind {
	case recorder.CallSent:
		return fmt.Sprintf("call %s %s %s", e.Call.Server, e.Call.Tool.Name, e.Call.Arguments)
	case recorder.CallAnswered:
		return fmt.Sprintf("result %s", e.Call.Result.JSON())
	case recorder.ModelBilled:
		return fmt.Sprint("usage ", e.Usage.Input, e.Usage.CacheRead, e.Usage.CacheWrite, e.Usage.Output)
	case recorder.Compacted:
		return fmt.Sprint("compacted ", e.Compaction.TokensBefore)
	case recorder.QuotaRead:
		return fmt.Sprint("quota ", e.Quota.Window, " ", e.Quota.UsedPercent)
	}
	return map[recorder.EventKind]string{recorder.UserSaid: "user ", recorder.AgentSaid: "agent ", recorder.HostSaid: "host "}[e.Kind] + e.Text
}

func expect(t *testing.T, got []string, want string) {
	t.Helper()
	if strings.Join(got, "\n") != want {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), want)
	}
}

func TestClaude(t *testing.T) {
	expect(t, story(t, "testdata/claude.jsonl"), `# claude claude-code
user /docks north
host <system-reminder>be brief</system-reminder>
usage 3 100 20 159
agent Looking.
call my-map_v2 find_dock {"near":"north"}
call builtin Task {"prompt":"count"}
result {"content":[{"type":"text","text":"dock 17"},{"type":"image","mimeType":"image/png","data":"AAAA"}]}
result {"content":[{"type":"text","text":"no such agent"}],"isError":true}
user and the south
host API Error
compacted 123
host Summary.
usage 3 100 20 7
agent Done.
# claude-agent-1 claude-code s1
user count
usage 3 100 20 5
agent Twelve.
# claude-agent-2 claude-code s1
user weigh
usage 3 100 20 5
agent Heavy.`)
}

func TestCodex(t *testing.T) {
	expect(t, story(t, "testdata/codex.jsonl"), `# codex codex
host <environment_context>zsh</environment_context>
user Find a dock
usage 600 400 0 30
call map find {"near":"north"}
result {"content":[{"type":"text","text":"dock 17"}]}
quota five_hour 12.5
usage 100 1000 0 20
call builtin apply_patch {"input":"*** Begin Patch"}
compacted 1100`)
}

func TestPi(t *testing.T) {
	expect(t, story(t, "testdata/pi.jsonl"), `# pi openclaw
user Find a dock
usage 50 10 5 8
call map find {"near":"north"}
result {"content":[{"type":"text","text":"dock 17"}]}
compacted 73
host Summary.`)
}

func TestBadLinesAreWarnings(t *testing.T) {
	path := save(t, filepath.Join(t.TempDir(), "p.jsonl"), sample("pi")+"junk\n"+`{"type":"message","message":7}`+"\n"+`{"type":"mess`)
	told := story(t, path)
	for i, want := range []string{"! p.jsonl:6: invalid JSON", `! p.jsonl:7: "message" has the wrong type`, "! p.jsonl:8: the line was cut short"} {
		if got := told[len(told)-3+i]; !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWarningsOutliveTheirSession(t *testing.T) {
	path := save(t, filepath.Join(t.TempDir(), "c.jsonl"), strings.ReplaceAll(sample("codex"), "01T10", "01 10"))
	if told := story(t, path); len(told) < 2 || !strings.HasPrefix(told[1], `! c.jsonl:1: "timestamp" has the wrong`) {
		t.Errorf("got %q", told)
	}
}

// later has no requestId, as some logs do not.
const later = `{"type":"user","uuid":"v1","timestamp":"2026-03-02T10:00:00Z","message":{"content":"Go on"}}
{"type":"assistant","uuid":"v2","timestamp":"2026-03-02T10:00:01Z","message":{"id":"m9","content":"On.","usage":{"input_tokens":1,"output_tokens":2}}}
`

func TestResumedSessionCountsOnce(t *testing.T) {
	dir := t.TempDir()
	save(t, filepath.Join(dir, "a-resumed.jsonl"), strings.ReplaceAll(sample("claude"), `"u1`, `"w1`)+later)
	save(t, filepath.Join(dir, "claude.jsonl"), sample("claude"))
	expect(t, story(t, dir), "# a-resumed claude-code\nuser Go on\nusage 1 0 0 2\nagent On.\n"+strings.Join(story(t, "testdata/claude.jsonl"), "\n"))

	var outputs []int
	for _, line := range must(Requests(must(recorder.Find(dir)))) {
		outputs = append(outputs, line.Usage.Output)
	}
	if want := []int{159, 5, 5, 7, 2}; !slices.Equal(outputs, want) {
		t.Errorf("the requests' outputs are %v, want %v", outputs, want)
	}
}

func TestImportEqualsDirectReading(t *testing.T) {
	dir := t.TempDir()
	must(Import(must(recorder.Find("testdata")), dir, redact.Redactor{}))
	sessions := func(path string) []string {
		return slices.Sorted(strings.SplitSeq("\n"+strings.Join(story(t, path), "\n"), "\n# "))
	}
	expect(t, sessions(dir), strings.Join(sessions("testdata"), "\n"))
}

func TestImportAddsOnlyWhatIsNew(t *testing.T) {
	logs, dir := t.TempDir(), t.TempDir()
	step := func(requests int, outcomes ...Outcome) {
		t.Helper()
		var got []Outcome
		for _, file := range must(Import(must(recorder.Find(logs)), dir, redact.Redactor{})).Files {
			got = append(got, file.Outcome)
		}
		billed := strings.Count(strings.Join(story(t, dir), "\n"), "\nusage ")
		if !slices.Equal(got, outcomes) || billed != requests {
			t.Fatalf("outcomes %v and %d requests, want %v and %d", got, billed, outcomes, requests)
		}
	}
	first := save(t, filepath.Join(logs, "a", "s.jsonl"), strings.Join(strings.SplitAfter(sample("claude"), "\n")[:4], ""))
	step(1, Added)
	step(1, Unchanged)
	save(t, first, sample("claude"))
	step(4, Updated)

	// The host deletes the log. Then come a copy of it, and a resumed session of the same name.
	os.Remove(first)
	save(t, filepath.Join(logs, "b", "copy.jsonl"), sample("claude"))
	resumed := save(t, filepath.Join(logs, "b", "s.jsonl"), sample("claude")+later)
	step(5, Skipped, Added)
	save(t, resumed, sample("claude")+later+strings.NewReplacer("m9", "m10", `"v`, `"x`).Replace(later))
	step(6, Skipped, Updated)
}

func TestLongSessionComesInParts(t *testing.T) {
	const turn = `{"from":"client","msg":{"id":1,"method":"tools/call"}}` + "\n" + `{"from":"server","msg":{"id":1,"result":{"padding":"%s"}}}` + "\n"
	path := save(t, filepath.Join(t.TempDir(), "long.jsonl"), "{\"cassette\":1}\n"+strings.Repeat(fmt.Sprintf(turn, strings.Repeat("x", MaxPart/2)), 3))
	var got []string
	for s, err := range Sessions(path) {
		got = append(got, fmt.Sprint(must(s, err).Name, " ", len(s.Calls)))
	}
	expect(t, got, "long 2\nlong#2 1")
}

// FuzzTranscript checks that whatever is imported can be read back.
func FuzzTranscript(f *testing.F) {
	for _, name := range []string{"claude", "codex", "pi"} {
		f.Add(sample(name))
	}
	f.Fuzz(func(t *testing.T, text string) {
		dir := t.TempDir()
		path := save(t, filepath.Join(dir, "log"), text)
		account := must(Import([]recorder.File{{Path: path, Size: 1}}, dir, redact.Redactor{})).Files[0]
		for _, cassette := range account.Cassettes {
			if s, err := recorder.ReadSession(cassette); err != nil || len(s.Warnings) > 0 {
				t.Fatal(err, s)
			}
		}
	})
}

func TestCodexChildrenBillOnlyTheirOwnRequests(t *testing.T) {
	count := func(total, last string) string {
		return `{"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":` + total + `,"last_token_usage":` + last + "}}}\n"
	}
	const first = `{"input_tokens":1000,"cached_input_tokens":400,"output_tokens":30}`
	const spawned = `"source":{"subagent":{"thread_spawn":{"parent_thread_id":"c1"}}}`
	own := count(`{"input_tokens":1700,"cached_input_tokens":400,"output_tokens":39}`, `{"input_tokens":700,"output_tokens":9}`)
	for name, c := range map[string]struct{ meta, past, header string }{
		"a fork that repeats the counts":     {`"forked_from_id":"c1"`, count(first, first), "# child codex"},
		"a subagent that repeats the counts": {spawned, count(first, first), "# child codex c1"},
		"a fork that inherits the total":     {`"forked_from_id":"c1"`, "", "# child codex"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			save(t, filepath.Join(dir, "child.jsonl"), `{"type":"session_meta","payload":{"id":"c2",`+c.meta+"}}\n"+c.past+own)
			save(t, filepath.Join(dir, "codex.jsonl"), sample("codex"))
			expect(t, story(t, dir), c.header+"\nusage 700 0 0 9\n"+strings.Join(story(t, "testdata/codex.jsonl"), "\n"))
		})
	}
}
