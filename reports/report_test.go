package reports

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image/png"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/tare/tare/replay"
)

const markup = "<script>x</script>|*a* [b](c) `d`\x1b[2J\n"

var madeUpRun = replay.RunRow{Version: replay.Version, Needs: "mined", Host: "text", Toll: 500, PricesDate: "2027-01-02", Inputs: 6, Shard: 1, Shards: 1}

// madeUpRows returns one input's rows, with arbitrary figures.
func madeUpRows(input int) (rows replay.Rows) {
	random := rand.New(rand.NewPCG(uint64(input), 0))
	name, calls := fmt.Sprint("session-", input), 90+input
	rows.Sessions = []replay.SessionRow{{Input: input, Session: name, Host: "text", Needs: "mined", Calls: calls, BillUSD: 9}}
	rows.History = []replay.HistoryRow{{Input: input, Session: name, Strategy: "cards", Original: 100, Kept: 12, Values: 4, InView: 3}}
	for call := 1; call <= calls; call++ {
		server, reach := []string{"files", "web", markup, "builtin"}[call%4], replay.ReachMCP
		if server == "builtin" {
			reach = replay.ReachBuiltin
		}
		original, format := float64(100+random.IntN(9000)), []string{"json", "html", "text"}[call%3]
		for i, strategy := range []string{"raw", "preview", "truncate", "default"} {
			view := original * []float64{1, 0.03, 0.1, 0.2}[i]
			cost := view + original*[]float64{0, 1.02, 0.1, random.Float64() / 2}[i]
			rows.Calls = append(rows.Calls, replay.CallRow{
				Input: input, Session: name, Call: call, Strategy: strategy, Server: server, Tool: "get", Format: format, Reach: reach,
				Original: original, OriginalView: int(original), View: view, Context: cost, Cost: cost,
				WorstOriginal: int(original), WorstCost: int(max(cost, original)), OriginalUSD: original / 1e5, CostUSD: cost / 1e5,
			})
			rows.Needs = append(rows.Needs, replay.NeedRow{
				Input: input, Session: name, Call: call, Need: 1, Strategy: strategy, Server: server, Tool: "get", Format: format, Reach: reach,
				Source: "mined", Weight: 1, Trips: min(i, call%2), Lost: strategy == "truncate" && call == 1,
			})
		}
	}
	return rows
}

func writeShard(t *testing.T, shard, shards int) (string, *replay.Tally) {
	t.Helper()
	dir, run, tally := t.TempDir(), madeUpRun, new(replay.Tally)
	run.Shard, run.Shards = shard, shards
	w, err := Create(dir, run)
	must(t, err)
	defer w.Discard()
	for input := shard - 1; input < run.Inputs; input += shards {
		tally.Add(madeUpRows(input))
		must(t, w.Add(madeUpRows(input)))
	}
	must(t, w.Close(tally))
	return dir, tally
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func filesIn(t *testing.T, dir string) map[string][]byte {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	files := map[string][]byte{}
	for _, entry := range entries {
		files[entry.Name()], err = os.ReadFile(filepath.Join(dir, entry.Name()))
		must(t, err)
	}
	return files
}

func sameFiles(t *testing.T, a, b string) {
	t.Helper()
	got := filesIn(t, b)
	for name, data := range filesIn(t, a) {
		if !bytes.Equal(got[name], data) {
			t.Errorf("%s differs", name)
		}
	}
}

func TestReport(t *testing.T) {
	whole, tally := writeShard(t, 1, 1)
	files := filesIn(t, whole)

	t.Run("shards merge into the same bytes", func(t *testing.T) {
		first, _ := writeShard(t, 1, 2)
		second, _ := writeShard(t, 2, 2)
		must(t, Rebuild(first, []string{second, first}, io.Discard))
		sameFiles(t, whole, first)
	})

	t.Run("every column is documented", func(t *testing.T) {
		docs, err := os.ReadFile("../docs/reports.md")
		must(t, err)
		for name, data := range files {
			if table, ok := strings.CutSuffix(name, ".parquet"); ok {
				file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)))
				must(t, err)
				_, section, _ := strings.Cut(string(docs), "### `"+table+"`")
				section, _, _ = strings.Cut(section, "###")
				for _, column := range file.Schema().Fields() {
					if !strings.Contains(section+"`input` `session`", "`"+column.Name()+"`") {
						t.Errorf("docs/reports.md lacks %s.%s", table, column.Name())
					}
				}
			}
		}
	})

	t.Run("charts are valid images", func(t *testing.T) {
		for _, name := range []string{"gross-vs-net-light", "by-server-dark", "by-format-light", "context-growth-dark"} {
			_, err := png.DecodeConfig(bytes.NewReader(files[name+".png"]))
			must(t, err)
			for svg := xml.NewDecoder(bytes.NewReader(files[name+".svg"])); err == nil; {
				_, err = svg.Token()
			}
			if !errors.Is(err, io.EOF) || !bytes.Contains(files[name+".svg"], []byte("sans-serif")) {
				t.Errorf("%s.svg: %v", name, err)
			}
		}
	})

	t.Run("names stay text", func(t *testing.T) {
		var rendered, terminal bytes.Buffer
		must(t, goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert(files["summary.md"], &rendered))
		for _, page := range []string{rendered.String(), string(files["report.html"])} {
			if strings.Contains(page, "<script") || !strings.Contains(page, "&lt;script&gt;x&lt;/script&gt;|*a* [b](c) `d`\ufffd[2J\ufffd</td>") {
				t.Errorf("the name is not plain text in\n%.3000s", page)
			}
		}
		must(t, Print(&terminal, madeUpRun, tally, replay.ByServer))
		if text := terminal.String(); strings.Contains(text, "\x1b") || !strings.Contains(text, "<script>") {
			t.Errorf("the name is not plain text in\n%q", text)
		}
	})

	t.Run("the terminal tells the whole story", func(t *testing.T) {
		var out strings.Builder
		must(t, Print(&out, madeUpRun, tally, ""))
		t.Log("\n" + out.String())
		for _, want := range []string{"6 sessions, 555 calls", "Winner: default", "Net, best", "Net, worst", "bill of $54.00", "built-in (only a hook)", "files/get", "cards",
			"With default you would have saved", "To run: 'tare install HOST'"} {
			if !strings.Contains(out.String(), want) {
				t.Errorf("no %q", want)
			}
		}
	})
}

func TestRebuildRefuses(t *testing.T) {
	folder := func(change func(*replay.RunRow)) string {
		dir, run := t.TempDir(), madeUpRun
		change(&run)
		must(t, writeTable(dir, "run", []replay.RunRow{run}))
		return dir
	}
	shard := func(i, n int) string { return folder(func(r *replay.RunRow) { r.Shard, r.Shards = i, n }) }
	otherColumns, damaged := shard(1, 1), shard(1, 1)
	must(t, writeTable(otherColumns, "sessions", []replay.ListRow{{}}))
	must(t, os.WriteFile(tablePath(damaged, "sessions"), []byte("not a Parquet file"), 0o600))

	for want, dirs := range map[string][]string{
		"has no run.parquet":                 {t.TempDir()},
		"version 99 is newer":                {folder(func(r *replay.RunRow) { r.Version = 99 })},
		"shard 2 of 3 is missing":            {shard(1, 3), shard(3, 3)},
		"both shard 1 of 2":                  {shard(1, 2), shard(1, 2)},
		"is a whole run":                     {shard(1, 1), shard(1, 1)},
		"not shards of one run":              {shard(1, 2), folder(func(r *replay.RunRow) { r.Shard, r.Shards, r.Toll = 2, 2, 0 })},
		`sessions.parquet: no column "host"`: {otherColumns},
		"sessions.parquet: invalid magic":    {damaged},
	} {
		out := filepath.Join(t.TempDir(), "out")
		if err := Rebuild(out, dirs, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if _, err := os.Stat(out); err == nil {
			t.Errorf("%s: output was left behind", want)
		}
	}
}

func TestEmptyRun(t *testing.T) {
	dir, _ := writeShard(t, 7, 7)
	must(t, Rebuild(dir, []string{dir}, io.Discard))
	if summary := string(filesIn(t, dir)["summary.md"]); !strings.Contains(summary, "no tool calls") || !strings.Contains(summary, "shard 7 of 7") {
		t.Error(summary)
	}
}
