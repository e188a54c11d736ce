package baseline

import (
	"maps"
	"math"
	"slices"
)

// Changes of fewer tokens are noise, such as a longer date or id, whatever share they are.
const (
	leastTokens        = 50 // that a strategy costs a tool in all
	leastTokensPerCall = 10 // that a result or a tool list grows by
)

// A Measure is a figure that is compared.
type Measure string

// The measures.
const (
	Net        Measure = "net saved"       // percent; more is better
	Lost       Measure = "needs lost"      // a count
	ResultSize Measure = "tokens a result" // the mean
	ListSize   Measure = "tokens of the tool list"
)

// A Change is a figure that moved past the tolerance. The names that do not apply are empty.
type Change struct {
	Strategy string  `json:"strategy,omitzero"`
	Server   string  `json:"server,omitzero"`
	Tool     string  `json:"tool,omitzero"`
	Measure  Measure `json:"measure"`
	Was      float64 `json:"was"`
	Now      float64 `json:"now"`
}

// A Comparison is how a run differs from its baseline.
type Comparison struct {
	Tolerance    float64  `json:"tolerance"`
	Strategies   []Change `json:"strategies"` // the net of each, moved or not
	Regressions  []Change `json:"regressions"`
	Improvements []Change `json:"improvements"`
	// Added and Missing name what only the run, or only the baseline, has.
	Added   []string `json:"added"`
	Missing []string `json:"missing"`
}

// Failed reports whether the gate is shut. What the run no longer covers
// shuts it too, or deleting a cassette would be a way through.
func (c *Comparison) Failed() bool { return len(c.Regressions)+len(c.Missing) > 0 }

// Compare takes the tolerance in points of net, and in percent of a size.
func Compare(was, now *Baseline, tolerance float64) *Comparison {
	c := &Comparison{Tolerance: tolerance}
	for _, name := range shared(c, was.Strategies, now.Strategies, "strategy ") {
		change := Change{Strategy: name, Measure: Net, Was: was.Strategies[name].NetPct, Now: now.Strategies[name].NetPct}
		c.Strategies = append(c.Strategies, change)
		c.scores(change, was.Strategies[name], now.Strategies[name], tolerance)
	}
	for _, server := range shared(c, was.Servers, now.Servers, "server ") {
		before, after := was.Servers[server], now.Servers[server]
		c.size(Change{Server: server, Measure: ListSize, Was: float64(before.ListTokens), Now: float64(after.ListTokens)})
		for _, tool := range shared(c, before.Tools, after.Tools, "tool "+server+"/") {
			c.tool(Change{Server: server, Tool: tool}, before.Tools[tool], after.Tools[tool])
		}
	}
	return c
}

// shared returns the names that both sides have, and notes the others.
func shared[V any](c *Comparison, was, now map[string]V, kind string) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(was)) {
		if _, ok := now[name]; ok {
			names = append(names, name)
		} else {
			c.Missing = append(c.Missing, kind+name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(now)) {
		if _, ok := was[name]; !ok {
			c.Added = append(c.Added, kind+name)
		}
	}
	return names
}

func (c *Comparison) tool(change Change, was, now *Tool) {
	change.Measure, change.Was, change.Now = ResultSize, was.perCall(), now.perCall()
	c.size(change)
	tolerance := max(c.Tolerance, 100*leastTokens/float64(max(1, now.Tokens)))
	for _, name := range slices.Sorted(maps.Keys(was.Strategies)) {
		if score, ok := now.Strategies[name]; ok {
			change.Strategy = name
			c.scores(change, was.Strategies[name], score, tolerance)
		}
	}
}

func (c *Comparison) scores(change Change, was, now Score, tolerance float64) {
	change.Measure, change.Was, change.Now = Net, was.NetPct, now.NetPct
	c.judge(change, math.Round(100*(was.NetPct-now.NetPct))/100, tolerance)
	change.Measure, change.Was, change.Now = Lost, float64(was.Lost), float64(now.Lost)
	c.judge(change, change.Now-change.Was, 0)
}

func (c *Comparison) size(change Change) {
	c.judge(change, change.Now-change.Was, max(leastTokensPerCall, change.Was*c.Tolerance/100))
}

func (c *Comparison) judge(change Change, worseBy, tolerance float64) {
	switch {
	case worseBy > tolerance:
		c.Regressions = append(c.Regressions, change)
	case -worseBy > tolerance:
		c.Improvements = append(c.Improvements, change)
	}
}
