// Package reports shows what replay found. It works from replay's rows alone,
// so a report can be rebuilt from its Parquet, byte for byte.
//
//  1. A [Writer] streams rows into Parquet tables, while a replay.Tally sums them.
//  2. The sums become [Table]s and charts.
//  3. Those are rendered for a terminal ([Print]), as Markdown and as HTML.
//
// [Rebuild] takes the same steps with rows read back from one run, or from its shards.
package reports

import (
	"io"
	"strings"

	"github.com/tare/tare/replay"
)

// A report is one run, summed.
type report struct {
	run     replay.RunRow
	tally   *replay.Tally
	corpus  replay.Corpus
	ranking []replay.SummaryRow
	tuned   replay.Tuned
}

func newReport(run replay.RunRow, tally *replay.Tally) *report {
	return &report{run, tally, tally.Corpus(), tally.Summary(), tally.Tune(run)}
}

// Print writes the ranking for a terminal. With a dimension, a ranking for
// each of its groups follows, in place of the other tables.
func Print(w io.Writer, run replay.RunRow, tally *replay.Tally, by replay.Dimension) error {
	r := newReport(run, tally)
	tables := []Table{r.about(), r.rankingTable()}
	if by != "" {
		tables = append(tables, r.groupRankings(by))
	} else {
		tables = append(tables, r.tools(5), r.reach(), r.history(), r.discovery())
	}
	tables = append(tables, r.inShort()) // last, where a terminal leaves the eye
	_, err := io.WriteString(w, Join(tables, Table.Text))
	return err
}

// Join renders the tables that have something to say, with blank lines between.
func Join(tables []Table, render func(Table) string) string {
	var blocks []string
	for _, t := range tables {
		if !t.empty() {
			blocks = append(blocks, render(t))
		}
	}
	return strings.Join(blocks, "\n")
}
