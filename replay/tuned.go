package replay

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// Tuned is the policy that a corpus speaks for.
type Tuned struct {
	Base       string      `json:"strategy"` // for whatever has no rule
	Rules      []TunedRule `json:"rules"`
	Scored     bool        `json:"-"` // Base was in the run
	BaseNetPct float64     `json:"base_net_saved_pct"`
	// NetPct is the policy's net on sessions that were left out of its fit.
	NetPct    float64 `json:"held_out_net_saved_pct"`
	Discovery string  `json:"discovery,omitzero"`
	Gate      string  `json:"gate,omitzero"`

	discoveryReason, gateReason string
}

// A TunedRule is a departure for a server, or for one of its tools.
type TunedRule struct {
	Server    string `json:"server"`
	Tool      string `json:"tool,omitzero"`
	Strategy  string `json:"strategy"`
	Threshold int    `json:"threshold,omitzero"`
	Reason    string `json:"reason"`
}

// Tune picks a strategy and threshold for each server and tool. It starts from
// default or, if that was not scored, from the best that the proxy can run.
func (t *Tally) Tune(run RunRow) Tuned {
	tuned := Tuned{Base: defaultName, Gate: run.Gate, gateReason: run.GateReason}
	tuned.Discovery, tuned.discoveryReason = bestDiscovery(t.discovery)
	figures, choices := choicesOf(t.Summary())
	if figures.Calls == 0 {
		return tuned
	}
	base := choice{strategy: figures.Name}
	saved := float64(figures.OriginalTokens - figures.CostTokens)

	for _, name := range slices.Sorted(maps.Keys(t.tuner.servers)) {
		server := t.tuner.servers[name]
		rules := server.plan(choices, base, allFolds).rules(name, base)
		if len(rules) == 0 {
			continue
		}
		if gain := server.heldOutGain(choices, base); gain > 0 {
			saved += gain
			tuned.Rules = append(tuned.Rules, rules...)
		}
	}
	tuned.Base, tuned.Scored, tuned.BaseNetPct, tuned.NetPct = base.strategy, true, figures.NetPct, figures.NetPct
	if len(tuned.Rules) > 0 {
		tuned.NetPct = percent(saved, float64(figures.OriginalTokens))
	}
	return tuned
}

func (p serverPlan) rules(server string, base choice) (rules []TunedRule) {
	depart := func(tool string, v verdict, from choice) {
		if v.choice == from {
			return
		}
		reason := fmt.Sprintf("%.0f tokens fewer than %s, %.1f%% of the original, on sessions left out (%d folds)",
			v.gain, from, percent(v.gain, v.original), v.folds)
		rules = append(rules, TunedRule{server, tool, v.strategy, v.threshold, reason})
	}
	depart("", p.verdict, base)
	for _, tool := range slices.Sorted(maps.Keys(p.tools)) {
		depart(tool, p.tools[tool], p.choice)
	}
	return rules
}

func (c choice) String() string {
	if c.threshold == 0 {
		return c.strategy
	}
	return fmt.Sprintf("%s over %d tokens", c.strategy, c.threshold)
}

// bestDiscovery returns the cheapest way to list tools, unless that is the full list.
// With no call, nothing shows what it costs to find a tool.
func bestDiscovery(totals []DiscoveryRow) (discovery, reason string) {
	if len(totals) == 0 || totals[0].Used == 0 {
		return "", ""
	}
	best := slices.MinFunc(totals, func(a, b DiscoveryRow) int { return cmp.Compare(a.Cost, b.Cost) })
	if best.Cost >= best.Original {
		return "", ""
	}
	reason = fmt.Sprintf("on the sessions replayed, tool lists cost %d tokens, against %d in full", best.Cost, best.Original)
	if best.Discovery == "smart" {
		reason += "; calls then go through call_tool, so a host's permissions for single tools no longer apply"
	}
	return best.Discovery, reason
}

// String says in one line what the policy is, and what it is worth.
func (t Tuned) String() string {
	if !t.Scored {
		return "Tuned policy: default, as no strategy that the proxy can run by name was scored on a call."
	}
	line := fmt.Sprintf("Tuned policy: %s everywhere, net %.1f%%. No other rule held on sessions left out of its fit.", t.Base, t.NetPct)
	if len(t.Rules) > 0 {
		line = fmt.Sprintf("Tuned policy: %s with %s, net %.1f%% on sessions left out of the fit, against %.1f%% without.",
			t.Base, english.Plural(len(t.Rules), "rule", ""), t.NetPct, t.BaseNetPct)
	}
	if t.NetPct < 0 {
		line += " On these sessions it costs more than running no saver."
	}
	return line
}

// YAML returns the policy file, with the reason beside each rule.
func (t Tuned) YAML() []byte {
	var b strings.Builder
	say := func(depth int, format string, args ...any) {
		b.WriteString(strings.Repeat("  ", depth) + fmt.Sprintf(format, args...) + "\n")
	}
	say(0, "# %s", t)
	say(0, "strategy: %s", t.Base)
	if t.Discovery != "" {
		say(0, "discovery: %s # %s", t.Discovery, t.discoveryReason)
	}
	if t.Gate != "" {
		say(0, "gate: %s # %s", t.Gate, t.gateReason)
	}
	if len(t.Rules) > 0 {
		say(0, "servers:")
	}
	for i, rule := range t.Rules {
		newServer := i == 0 || rule.Server != t.Rules[i-1].Server
		if newServer {
			say(1, "%s:", strconv.Quote(rule.Server)) // Go's escapes are all YAML's too
		}
		depth := 2
		if rule.Tool != "" {
			if newServer || t.Rules[i-1].Tool == "" {
				say(2, "tools:")
			}
			say(3, "%s:", strconv.Quote(rule.Tool))
			depth = 4
		}
		say(depth, "strategy: %s # %s", rule.Strategy, rule.Reason)
		if rule.Threshold > 0 {
			say(depth, "threshold: %d", rule.Threshold)
		}
	}
	return []byte(b.String())
}
