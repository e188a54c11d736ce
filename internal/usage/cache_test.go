package usage

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tare/tare/internal/home"
	"github.com/tare/tare/internal/prices"
)

func logged(id string, at time.Time, input, cacheRead, output int) string {
	return fmt.Sprintf(`{"type":"assistant","sessionId":"main","timestamp":%q,"requestId":%q,"message":{"id":%[2]q,"model":"claude-sonnet-5","content":[],"usage":{"input_tokens":%d,"cache_read_input_tokens":%d,"cache_creation_input_tokens":0,"output_tokens":%d}}}`+"\n",
		at.Format(time.RFC3339), id, input, cacheRead, output)
}

func writeLog(t *testing.T, name string, written time.Time, lines ...string) {
	path := must(home.Claude("projects", name))
	must(0, os.MkdirAll(filepath.Dir(path), 0o700))
	write(t, path, strings.Join(lines, ""))
	must(0, os.Chtimes(path, written, written))
}

func TestCacheStats(t *testing.T) {
	newHome(t)
	t.Chdir(t.TempDir())
	t.Setenv("CLAUDE_PROJECT_DIR", "")
	project := folderName(must(os.Getwd()))
	s := newSession(t, "")
	s.expect("cache_stats", `{}`, `"cache_hit_rate_pct":null`, `"messages_analyzed":0`, "unknown")

	// One reply logged three times, and copied into a resumed session.
	first := logged("a", minute(0), 900, 100, 9) + logged("a", minute(0), 900, 100, 9) + logged("a", minute(0), 900, 100, 159)
	writeLog(t, project+"/one.jsonl", minute(0), first)
	writeLog(t, project+"-other/one.jsonl", minute(9), logged("z", minute(9), 1, 1, 1))
	s.expect("cache_stats", `{}`, `"cache_hit_rate_pct":10,`, `"output":159}`, `"messages_analyzed":1`, `"warning":"under 40%`)
	writeLog(t, project+"/two.jsonl", minute(2), first, logged("b", minute(2), 0, 1000, 1))
	writeLog(t, project+"/two/subagents/agent-1.jsonl", minute(1), logged("c", minute(1), 300, 700, 1))
	writeLog(t, project+"/touched.jsonl", minute(30), logged("d", minute(-5), 1000, 0, 1))
	s.expect("cache_stats", `{}`, `"cache_hit_rate_pct":45,`, `"output":162}`, `"messages_analyzed":4`)
	if answer := s.expect("cache_stats", `{"project_dir":".","last_n":2}`, `"cache_hit_rate_pct":85,`); strings.Contains(answer, "warning") {
		t.Error(answer)
	}
	t.Setenv("HOME", must(os.Getwd()))
	t.Setenv("USERPROFILE", must(os.Getwd()))
	for _, dir := range []string{"~", must(home.Claude("projects", project))} {
		s.expect("cache_stats", fmt.Sprintf(`{"project_dir":%q,"last_n":null}`, dir), `"messages_analyzed":4`)
	}
	s.expect("cache_stats", `{"last_n":-1}`, "error: ")
}

func TestFolderName(t *testing.T) {
	for dir, want := range map[string]string{"/home/a/my_app.v2": "-home-a-my-app-v2", `C:\é😀x`: "C-----x"} {
		if got := folderName(dir); got != want {
			t.Errorf("%s: got %s", dir, got)
		}
	}
}

func TestATurnHoldsItsSubagents(t *testing.T) {
	newHome(t)
	asked := func(at time.Time) string {
		return fmt.Sprintf(`{"type":"user","sessionId":"main","timestamp":%q,"message":{"role":"user","content":"go on"}}`+"\n", at.Format(time.RFC3339))
	}
	writeLog(t, "p/main.jsonl", noon, asked(minute(0)), logged("a", minute(1), 1e6, 0, 0), asked(minute(10)), logged("b", minute(11), 1e6, 0, 0))
	subagent := strings.ReplaceAll(asked(minute(2))+logged("c", minute(3), 2e6, 0, 0), `"sessionId"`, `"isSidechain":true,"agentId":"1","sessionId"`)
	writeLog(t, "p/main/subagents/agent-1.jsonl", noon, subagent)

	table := prices.Table{Default: "sonnet", Models: map[string]prices.Price{"sonnet": {Input: 2}}}
	got := must(ReplayTranscripts(20, table, must(home.Claude()))).Decisions
	if len(got) != 2*3 || got[0].ActualPct != 30 || got[1].ActualPct != 40 || !got[0].Simulated {
		t.Errorf("got %+v", got)
	}
}
