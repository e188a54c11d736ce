package reports

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tare/tare/replay/quota"
	"github.com/tare/tare/reports/internal/chart"
	"github.com/tare/tare/strategies"
)

// A gateRow is a score as it is stored, beside what weakens it.
type gateRow struct {
	quota.Score
	Warnings []string `parquet:"warnings,list"`
}

// PrintGates writes the ranking of usage gates for a terminal.
func PrintGates(w io.Writer, gates quota.Run) error {
	_, err := io.WriteString(w, gatesSection(gates).Text())
	return err
}

// WriteGates adds a replay of the usage gates to the report in dir, or starts one with it.
func WriteGates(dir string, gates quota.Run) error {
	if hasTable(dir, "run") {
		return rebuild(dir, []string{dir}, gates, io.Discard)
	}
	d, err := newDraft(dir)
	if err != nil {
		return err
	}
	defer d.discard()
	policy, err := yaml.Marshal(strategies.Policy{Gate: gates.Scores[0].Gate})
	if err := errors.Join(err, writeGateTables(d.dir, gates), writePages(d.dir, []section{gatesSection(gates)}, policy)); err != nil {
		return err
	}
	return d.publish()
}

func hasTable(dir, name string) bool {
	_, err := os.Stat(tablePath(dir, name))
	return !errors.Is(err, fs.ErrNotExist)
}

func writeGateTables(dir string, gates quota.Run) error {
	var rows []gateRow
	for _, score := range gates.Scores {
		rows = append(rows, gateRow{score, gates.Warnings})
	}
	return errors.Join(writeTable(dir, "gates", rows), writeTable(dir, "gate_decisions", gates.Decisions))
}

// readGates returns the gates of the first folder that has any; if none has, a run with no scores.
func readGates(dirs ...string) (gates quota.Run, err error) {
	for _, dir := range dirs {
		if !hasTable(dir, "gates") {
			continue
		}
		rows, err := readTable[gateRow](dir, "gates")
		if err != nil {
			return gates, err
		}
		for _, row := range rows {
			gates.Scores, gates.Warnings = append(gates.Scores, row.Score), row.Warnings
		}
		gates.Decisions, err = readTable[quota.Decision](dir, "gate_decisions")
		return gates, err
	}
	return gates, nil
}

func gatesSection(gates quota.Run) section {
	best := gates.Scores[0]
	title, basis := "Usage gates", Plural(best.Tasks, "task")+" from the usage history"
	if best.Simulated {
		title += " (simulated)"
		basis = fmt.Sprintf("%s, simulated as if %s at API prices filled a five-hour window", Plural(best.Tasks, "task"), Dollars(best.LimitUSD))
	}
	t := Table{
		Title: title, Names: 1,
		Header: []string{"Gate", "Mistakes", "Cut off midway", "Stopped needlessly", "Downgraded", "Aborted", "Forecast error"},
		Notes: []string{
			basis + ". " + gateVerdict(gates.Scores) + ".",
			"Forecast error is the mean miss on a task's cost, in points of the five-hour window.",
		},
	}
	bars := chart.Bars{Legend: [2]string{"Tasks stopped needlessly", "Tasks cut off midway"}}
	for i, s := range gates.Scores {
		t.Add(s.Gate, Count(s.Mistakes), Count(s.CutOff), Count(s.StoppedNeedlessly), Count(s.Downgraded), Count(s.Aborted), tenths(s.ForecastError))
		bars.Rows = append(bars.Rows, chart.Pair{
			Name: Printable(s.Gate), Detail: "forecast error " + tenths(s.ForecastError) + " points", Bold: i == 0,
			Values: [2]float64{float64(s.StoppedNeedlessly), float64(s.CutOff)},
			Labels: [2]string{Count(s.StoppedNeedlessly), Count(s.CutOff)},
		})
	}
	for _, warning := range gates.Warnings {
		t.Notes = append(t.Notes, "Warning: "+warning+".")
	}
	return section{t, "gates", chart.Chart{Title: title + ": fewer mistakes is better", Subtitle: basis, Plot: bars}}
}

func gateVerdict(scores []quota.Score) string {
	var best []string
	for _, s := range scores {
		if s.Mistakes == scores[0].Mistakes {
			best = append(best, s.Gate)
		}
	}
	return "Fewest mistakes: " + strings.Join(best, ", ")
}
