package reports

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/tare/tare/replay"
	"github.com/tare/tare/reports/internal/chart"
)

// A section of the written report is a table, a chart, or both.
type section struct {
	Table
	file  string // of the chart, less theme and extension; empty if there is none
	chart chart.Chart
}

func (r *report) sections(longest session) []section {
	const rows = 20
	if r.corpus.Calls == 0 {
		return []section{{Table: r.about()}, {Table: r.rankingTable()}, {Table: r.discovery()}}
	}
	ranking := r.rankingTable()
	ranking.Title = "Ranking"
	return []section{
		{Table: r.about()},
		{Table: r.inShort()},
		{ranking, "gross-vs-net", r.rankingChart()},
		{Table: r.money()},
		{Table: r.reach()},
		{Table: r.tools(rows)},
		{r.largest("Servers", replay.ByServer, rows), "by-server", r.groupChart(replay.ByServer)},
		{r.largest("Formats", replay.ByFormat, rows), "by-format", r.groupChart(replay.ByFormat)},
		{Table{}, "context-growth", r.growthChart(longest)},
		{Table: r.history()},
		{Table: r.discovery()},
	}
}

// writePages writes the charts, the HTML report, the Markdown summary and the policy.
func writePages(dir string, sections []section, policy []byte) error {
	var files errgroup.Group
	files.SetLimit(runtime.GOMAXPROCS(0))
	write := func(name string, render func() ([]byte, error)) {
		files.Go(func() error {
			data, err := render()
			if err != nil {
				return err
			}
			return os.WriteFile(filepath.Join(dir, name), data, 0o666)
		})
	}
	for _, s := range sections {
		for _, theme := range chart.Themes {
			if s.file != "" {
				write(s.file+"-"+theme.Name+".png", func() ([]byte, error) { return s.chart.PNG(theme) })
				write(s.file+"-"+theme.Name+".svg", func() ([]byte, error) { return s.chart.SVG(theme) })
			}
		}
	}
	write("report.html", func() ([]byte, error) { return htmlPage(sections, policy) })
	write("summary.md", func() ([]byte, error) { return markdownPage(sections), nil })
	write("policy.yaml", func() ([]byte, error) { return policy, nil })
	return files.Wait()
}

// markdownPage links no chart, so that it reads the same in a job summary or a comment.
func markdownPage(sections []section) []byte {
	var tables []Table
	for _, s := range sections {
		tables = append(tables, s.Table)
	}
	return fmt.Appendf(nil, "# tare report\n\n%s", Join(tables, Table.Markdown))
}
