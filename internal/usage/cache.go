package usage

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tare/tare/internal/home"
	"github.com/tare/tare/recorder"
	"github.com/tare/tare/recorder/transcripts"
	"github.com/tare/tare/strategies/gates"
)

const (
	defaultLastN = 50
	poorHitRate  = 40
	// Claude Code cuts a longer name of a project's folder, and adds a hash.
	longestFolderName = 200
)

type cacheArguments struct {
	ProjectDir string `json:"project_dir"`
	LastN      int    `json:"last_n"`
}

// cacheStats is the answer of cache_stats.
type cacheStats struct {
	HitRate *float64 `json:"cache_hit_rate_pct"`
	Tokens  struct {
		Input      int `json:"input"`
		CacheRead  int `json:"cache_read"`
		CacheWrite int `json:"cache_creation"`
		Output     int `json:"output"`
	} `json:"tokens"`
	Messages   int    `json:"messages_analyzed"`
	ProjectDir string `json:"project_dir"`
	Warning    string `json:"warning,omitzero"`
	Note       string `json:"note,omitzero"`
}

func (*Service) cacheStats(_ context.Context, _ *mcp.ServerSession, in cacheArguments) (stats cacheStats, err error) {
	dir := cmp.Or(in.ProjectDir, os.Getenv("CLAUDE_PROJECT_DIR"))
	if below, ok := strings.CutPrefix(dir, "~"); ok { // no shell stands between a model and a tool
		user, _ := os.UserHomeDir()
		dir = filepath.Join(user, below)
	}
	if stats.ProjectDir, err = filepath.Abs(dir); err != nil {
		return stats, err
	}
	logs, err := projectLogs(stats.ProjectDir)
	if err != nil {
		return stats, err
	}
	requests, err := lastRequests(logs, cmp.Or(in.LastN, defaultLastN))
	if err != nil {
		stats.Note = "not counted: " + err.Error()
	}
	var sum recorder.Usage
	for _, request := range requests {
		sum.Add(*request.Usage)
	}
	stats.Messages = len(requests)
	stats.Tokens.Input, stats.Tokens.CacheRead, stats.Tokens.CacheWrite, stats.Tokens.Output = sum.Input, sum.CacheRead, sum.CacheWrite, sum.Output
	if sum.Prompt() == 0 {
		stats.Note = sentences("unknown: Claude Code has logged no replies for this project", stats.Note)
		return stats, nil
	}
	rate := 100 * float64(sum.CacheRead) / float64(sum.Prompt())
	if stats.HitRate = new(gates.Round(rate)); rate < poorHitRate {
		stats.Warning = fmt.Sprintf("under %d%% of the prompt input came from the cache; new sessions, long pauses and changes of model or tools all refill it", poorHitRate)
	}
	return stats, nil
}

// projectLogs returns Claude Code's logs of a project, and of its subagents.
func projectLogs(dir string) ([]recorder.File, error) {
	projects, err := home.Claude("projects")
	if err != nil {
		return nil, err
	}
	resolved, _ := filepath.EvalSymlinks(dir) // a project may be gone, and its logs still there
	names := []string{folderName(dir), folderName(resolved)}
	if own := filepath.Base(dir); filepath.Dir(dir) == projects || strings.HasPrefix(own, "-") { // the folder of the logs, by path or name
		names = append(names, folderName(own))
	}
	all, _ := os.ReadDir(projects) // nothing has been logged if it is missing
	var folders []string
	for _, folder := range all {
		if name := folder.Name(); slices.Contains(names, name[:min(len(name), longestFolderName)]) {
			folders = append(folders, filepath.Join(projects, name))
		}
	}
	return recorder.Find(folders...)
}

// folderName spells a path as Claude Code does, in JavaScript: a dash for each
// UTF-16 unit that is no ASCII letter or digit.
func folderName(dir string) string {
	var name []byte
	for _, c := range utf16.Encode([]rune(dir)) {
		if (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && (c < '0' || c > '9') {
			c = '-'
		}
		name = append(name, byte(c))
	}
	return string(name[:min(len(name), longestFolderName)])
}

// lastRequests reads the logs from the newest, until the rest are too old to
// hold any of the last n requests.
func lastRequests(logs []recorder.File, n int) ([]recorder.Line, error) {
	written := map[string]time.Time{}
	for _, log := range logs {
		if info, err := os.Stat(log.Path); err == nil {
			written[log.Path] = info.ModTime()
		}
	}
	slices.SortStableFunc(logs, func(a, b recorder.File) int { return written[b.Path].Compare(written[a.Path]) })
	for count := 2; ; count *= 4 {
		requests, err := transcripts.Requests(logs[:min(count, len(logs))])
		requests = requests[max(0, len(requests)-n):]
		if count >= len(logs) || len(requests) == n && written[logs[count].Path].Before(requests[0].Time) {
			return requests, err
		}
	}
}
