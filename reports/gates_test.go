package reports

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/tare/tare/replay/quota"
)

var madeUpGates = quota.Run{
	Scores: []quota.Score{
		{Gate: "calibrated", Tasks: 40, CutOff: 1, StoppedNeedlessly: 2, Mistakes: 3, ForecastError: 1.5, Simulated: true, LimitUSD: 20},
		{Gate: "none", Tasks: 40, CutOff: 9, Mistakes: 9, ForecastError: 4, Simulated: true, LimitUSD: 20},
	},
	Decisions: []quota.Decision{{Gate: "none", Started: time.Unix(1_800_000_000, 0), Size: "huge", Decision: "proceed", CutOff: true}},
	Warnings:  []string{"few tasks"},
}

func TestGates(t *testing.T) {
	withRun, _ := writeShard(t, 7, 7)
	for name, dir := range map[string]string{"alone": t.TempDir(), "beside a run": withRun} {
		t.Run(name, func(t *testing.T) {
			must(t, WriteGates(dir, madeUpGates))
			files := filesIn(t, dir)
			for file, want := range map[string]string{
				"policy.yaml":    "gate: calibrated",
				"gates-dark.svg": "simulated as if $20.00",
				"summary.md":     "few tasks",
				"report.html":    "Fewest mistakes: calibrated",
			} {
				if !strings.Contains(string(files[file]), want) {
					t.Errorf("no %q in %s", want, file)
				}
			}
			if kept := strings.Contains(string(files["summary.md"]), "shard 7"); kept != (dir == withRun) {
				t.Errorf("the run is in the summary: %v", kept)
			}
			again := t.TempDir()
			must(t, Rebuild(again, []string{dir}, io.Discard))
			sameFiles(t, dir, again)
		})
	}
}
