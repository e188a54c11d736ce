//go:build peers

package reports

import (
	"os/exec"
	"strings"
	"testing"
)

func TestDuckDBReadsTheTables(t *testing.T) {
	dir, _ := writeShard(t, 1, 1)
	must(t, WriteGates(dir, madeUpGates))
	for query, want := range map[string]string{
		`SELECT count(*), typeof(any_value(cost)), typeof(any_value(call)), typeof(any_value(tool)) FROM 'calls.parquet'`: "2220,DOUBLE,BIGINT,VARCHAR",

		`SELECT count(*) FROM 'needs.parquet' WHERE lost`:                          "6",
		`SELECT count(*) FROM 'tool_lists.parquet'`:                                "0",
		`SELECT sum(bill_usd) FROM 'sessions.parquet'`:                             "54.0",
		`SELECT strategy FROM 'summary.parquet' WHERE winner`:                      "default",
		`SELECT toll, gate FROM 'run.parquet'`:                                     "500,calibrated",
		`SELECT warnings[1] FROM 'gates.parquet' WHERE gate = 'none'`:              "few tasks",
		`SELECT epoch_ms(started) FROM 'gate_decisions.parquet'`:                   "1800000000000",
		`SELECT count(*) > 0 FROM read_parquet('*.parquet', union_by_name = true)`: "true",

		`SELECT bool_and(abs(net - net_saved_pct) < 0.01) FROM 'summary.parquet' JOIN
			(SELECT strategy, 100 * (1 - sum(cost) / sum(original)) AS net FROM 'calls.parquet' GROUP BY strategy) USING (strategy)`: "true",
	} {
		duckdb := exec.Command("duckdb", "-csv", "-noheader", "-c", query)
		duckdb.Dir = dir
		if got, err := duckdb.CombinedOutput(); err != nil || strings.TrimSpace(string(got)) != want {
			t.Errorf("%s: got %q, want %q (%v)", query, got, want, err)
		}
	}
}
