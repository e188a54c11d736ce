// Package baseline is the CI gate: it keeps a run's figures in a file that is
// committed, and tells what a later run made worse.
//
//  1. A [Baseline] takes the rows of a run, and sums them by tool and strategy.
//  2. It is written with the settings that the run had, and read back.
//  3. [Compare] lists what moved past a tolerance.
package baseline

import (
	"maps"
	"math"
	"slices"

	"github.com/tare/tare/replay"
)

// A Baseline is the figures of a run.
type Baseline struct {
	Version int `json:"baseline"`
	Settings
	Strategies map[string]Score   `json:"strategies"`
	Servers    map[string]*Server `json:"servers"`
}

// Settings are what two runs must share to be compared.
type Settings struct {
	Needs      string `json:"needs"`
	Host       string `json:"host"`
	Toll       int    `json:"toll"`
	LookingFor bool   `json:"looking_for"`
}

// A Score is a strategy's result on some calls.
type Score struct {
	NetPct float64 `json:"net_saved_pct"`
	Lost   int     `json:"lost,omitzero"`
}

// A Server is what one server sent.
type Server struct {
	ListTokens int              `json:"tool_list_tokens"` // of its largest list
	Tools      map[string]*Tool `json:"tools"`
}

// A Tool is what one tool returned, and what each strategy made of it.
type Tool struct {
	Calls      int              `json:"calls"`
	Tokens     int              `json:"tokens"`
	Strategies map[string]Score `json:"strategies"`
}

// New returns an empty baseline for a run.
func New(run replay.RunRow) *Baseline {
	return &Baseline{version, Settings{run.Needs, run.Host, run.Toll, run.LookingFor}, map[string]Score{}, map[string]*Server{}}
}

// Add takes what only rows tell, as they stream by. It never fails.
func (b *Baseline) Add(rows replay.Rows) error {
	for _, row := range rows.Lists {
		server := b.server(row.Server)
		server.ListTokens = max(server.ListTokens, row.Original)
	}
	return nil
}

// Finish takes the run's sums.
func (b *Baseline) Finish(tally *replay.Tally) {
	for _, row := range tally.Summary() {
		b.Strategies[row.Name] = Score{row.NetPct, row.Lost}
	}
	for _, row := range tally.By(replay.ByTool) {
		tools := b.server(row.Server).Tools
		if tools[row.Tool] == nil {
			tools[row.Tool] = &Tool{row.Calls, row.OriginalTokens, map[string]Score{}}
		}
		tools[row.Tool].Strategies[row.Strategy] = Score{row.NetPct, row.Lost}
	}
}

func (b *Baseline) server(name string) *Server {
	if b.Servers[name] == nil {
		b.Servers[name] = &Server{Tools: map[string]*Tool{}}
	}
	return b.Servers[name]
}

// Names returns the strategies that were scored.
func (b *Baseline) Names() []string { return slices.Sorted(maps.Keys(b.Strategies)) }

func (t *Tool) perCall() float64 { return math.Round(float64(t.Tokens) / float64(max(1, t.Calls))) }
