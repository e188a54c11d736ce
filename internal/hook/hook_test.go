package hook

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tare/tare/internal/home/hometest"
	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/proxy"
	"github.com/tare/tare/internal/store"
	"github.com/tare/tare/internal/usage"
	"github.com/tare/tare/strategies"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newHook(t testing.TB, policy string) Hook {
	hometest.Use(t)
	return Hook{
		Policy: func() (strategies.Policy, error) { return strategies.ParsePolicy([]byte(policy)) },
		NewSaver: func(policy strategies.Policy) (*proxy.Saver, error) {
			return proxy.NewSaver(policy, must(store.Default()), func(error) {})
		},
	}
}

func (h Hook) ask(format string, args ...any) string {
	return must(h.Answer(strings.NewReader(fmt.Sprintf(format, args...))))
}

// afterTool returns the replacement of a response, in which TEXT stands for a text.
func (h Hook) afterTool(tool, arguments, response, text string) string {
	answer := h.ask(`{"hook_event_name":"PostToolUse","session_id":"s","tool_name":%q,"tool_input":%s,"tool_response":%s}`,
		tool, arguments, strings.ReplaceAll(response, "TEXT", string(jsontree.Quote(text))))
	members, _ := jsontree.ParseObject([]byte(answer))
	return string(members.Get("hookSpecificOutput", "updatedToolOutput"))
}

func longLog() string {
	var log strings.Builder
	for i := range 600 {
		fmt.Fprintf(&log, "2027-01-04 12:00:%02d INFO order %d was sent to depot %d\n", i%60, 7919*i, i%17)
	}
	return log.String()
}

const (
	bash  = `{"stdout":TEXT,"stderr":"","interrupted":false,"isImage":false,"new":1.10}`
	build = `{"command":"make test"}`
)

func TestOutputKeepsItsShapeAndItsOriginal(t *testing.T) {
	for _, c := range [][3]string{
		{"Bash", build, bash},
		{"Bash", build, `{"stdout":"done","stderr":TEXT,"interrupted":false,"isImage":false}`},
		{"Bash", build, `TEXT`},
		{"Grep", `{"pattern":"order"}`, `{"mode":"content","numFiles":0,"filenames":[],"content":TEXT,"numLines":600}`},
		{"WebFetch", `{"url":"https://example.com/","prompt":"orders"}`, `{"bytes":9,"code":200,"codeText":"OK","result":TEXT,"url":"https://example.com/"}`},
	} {
		got := newHook(t, "").afterTool(c[0], c[1], c[2], longLog())
		shape := strings.Replace(regexp.QuoteMeta(c[2]), "TEXT", `".*tare expand (h_\w+).*"`, 1)
		match := regexp.MustCompile("^" + shape + "$").FindStringSubmatch(got)
		if match == nil || len(got) > len(longLog())/2 {
			t.Fatalf("%s became %s", c[2], got)
		}
		kept := must(store.Default())
		if must(kept.Originals(store.Local).Get(match[1])).Result.Text() != longLog() {
			t.Errorf("%s: the original differs", c[2])
		}
		kept.Close()
	}
}

func TestWhatIsLeftAloneOpensNoStore(t *testing.T) {
	for name, c := range map[string]struct{ policy, tool, arguments, response, text string }{
		"Read":           {"", "Read", `{}`, `{"content":TEXT}`, longLog()},
		"Edit":           {"", "Edit", `{}`, `TEXT`, longLog()},
		"MCP":            {"", "mcp__shop__Bash", `{}`, `[{"type":"text","text":TEXT}]`, longLog()},
		"small":          {"", "Bash", build, bash, "ok"},
		"image":          {"", "Bash", build, `{"stdout":TEXT,"isImage":true}`, longLog()},
		"moved to file":  {"", "Bash", build, `{"stdout":TEXT,"persistedOutputPath":"/tmp/out"}`, longLog()},
		"expansion":      {"", "Bash", `{"command":"cd x && '/opt/my tare' expand --raw \"$h\" | head"}`, bash, longLog()},
		"aliased":        {"", "Bash", `{"command":"$T expand h_3f9a2c71d4"}`, bash, longLog()},
		"shaped":         {"", "Bash", build, bash, longLog() + `[Original intact: expand_content handle="h_3f9a2c71d4"]`},
		"credential":     {"", "Bash", build, bash, longLog() + "Authorization: Bearer 0made1up2token3for4tests"},
		"excluded":       {"servers: {builtin: {tools: {Bash: {strategy: raw}}}}", "Bash", build, bash, longLog()},
		"another shape":  {"", "Grep", `{}`, `{"content":[TEXT]}`, longLog()},
		"nothing at all": {"", "Bash", `null`, `null`, ""},
	} {
		h := newHook(t, c.policy)
		h.NewSaver = nil
		if got := h.afterTool(c.tool, c.arguments, c.response, c.text); got != "" {
			t.Errorf("%s became %.100s", name, got)
		}
	}
}

func TestAFileReadInTheShellStaysExact(t *testing.T) {
	text := "{\n" + strings.Repeat("    \"name\":   \"value\",\n", 200) + "    \"last\": 1\n}\n"
	if got := newHook(t, "").afterTool("Bash", `{"command":"cat package.json"}`, bash, text); got != "" {
		t.Errorf("got %s", got)
	}
}

func TestABrokenStoreLetsOutputThroughButNoCredential(t *testing.T) {
	const secret = "0made1up2token3for4tests"
	h := newHook(t, "redact: true")
	file := filepath.Join(t.TempDir(), "a file")
	must(0, os.WriteFile(file, nil, 0o600))
	t.Setenv("TARE_HOME", file)
	if got := h.afterTool("Bash", build, bash, longLog()); got != "" {
		t.Errorf("got %.100s", got)
	}
	for _, text := range []string{"", longLog()} {
		if got := h.afterTool("Bash", build, bash, text+"Authorization: Bearer "+secret); len(got) <= len(text) || strings.Contains(got, secret) {
			t.Errorf("got %s", got)
		}
	}
}

func TestPromptLines(t *testing.T) {
	h := newHook(t, "")
	h.Policy = func() (strategies.Policy, error) { return strategies.Policy{}, errors.New("a prompt needs no policy") }
	const prompt = `{"hook_event_name":"UserPromptSubmit","prompt":"hello"}`
	if got := h.ask(prompt); got != "[claude-usage] unknown\n" {
		t.Errorf("got %q", got)
	}
	for _, c := range [][2]string{{"59.9", ""}, {"60", "60%"}, {"80", "80%"}, {"94", "80%"}, {"95", "95%"}} {
		input := fmt.Sprintf(`{"rate_limits":{"five_hour":{"used_percentage":%s,"resets_at":%d}}}`, c[0], time.Now().Add(time.Hour).Unix())
		must(usage.StatusLine(strings.NewReader(input), time.Now()))
		h.Directives = false
		line := h.ask(prompt)
		if line != "[claude-usage] 5h "+c[0]+"% (resets in 1h00m)\n" {
			t.Errorf("got %q", line)
		}
		h.Directives = true
		got := strings.TrimPrefix(h.ask(prompt), line)
		if c[1] == "" && got != "" || c[1] != "" && !strings.HasPrefix(got, "[claude-usage-directive] Usage has reached "+c[1]) {
			t.Errorf("at %s: %q", c[0], got)
		}
	}
}

func FuzzEvent(f *testing.F) {
	f.Add(`{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"ls"},"tool_response":{"stdout":"one  two  three four five six seven eight nine ten password=hunter2hunter2"}}`)
	h := newHook(f, "{threshold: 5, redact: true}")
	f.Fuzz(func(t *testing.T, input string) {
		if strings.Contains(input, "transcript_path") {
			return // it would name files outside the test
		}
		answer, err := h.Answer(strings.NewReader(input))
		if err != nil && strings.HasPrefix(err.Error(), "failed") {
			t.Fatal(err)
		}
		if _, err := jsontree.ParseObject([]byte(answer)); strings.HasPrefix(answer, "{") && err != nil {
			t.Fatalf("%v in %s", err, answer)
		}
	})
}

func TestCardsFitTheHostsLimit(t *testing.T) {
	const secret = "0made1up2token3for4tests"
	for _, words := range []string{"internationalization considerations ", "数据库迁移😀", "a b "} {
		h := newHook(t, "")
		var log strings.Builder
		for i := range 300 {
			request := fmt.Sprintf("Request %d, Authorization: Bearer %s, is on %s", i, secret, strings.Repeat(words, 9))
			fmt.Fprintf(&log, `{"type":"user","sessionId":"s","message":{"role":"user","content":%q}}`+"\n", request)
			fmt.Fprintf(&log, `{"type":"assistant","sessionId":"s","message":{"id":"m%d","content":[{"type":"text","text":"Done."}]}}`+"\n", i)
		}
		path := filepath.Join(t.TempDir(), "s.jsonl")
		must(0, os.WriteFile(path, []byte(log.String()+`{"type":"system","subtype":"compact_boundary"}`), 0o600))

		const event = `{"hook_event_name":"SessionStart","source":%q,"transcript_path":%q}`
		got := h.ask(event, "compact", path)
		if len(got) > contextLimit || !strings.Contains(got, "Request 299") || strings.Contains(got, secret) {
			t.Errorf("%d bytes:\n%s", len(got), got)
		}
		if got := h.ask(event, "resume", path); got != "" {
			t.Errorf("on resuming: %.100s", got)
		}
	}
}
