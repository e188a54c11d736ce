package replay

import (
	"slices"

	"github.com/tare/tare/recorder"
	"github.com/tare/tare/replay/toolsearch"
	"github.com/tare/tare/strategies/discovery"
)

// scoreDiscovery adds a row for each way of listing the MCP servers' tools.
// A session that recorded no list, as no transcript does, has nothing to score.
func (s *sessionRun) scoreDiscovery(lists []*toolList) {
	if !slices.ContainsFunc(s.session.Events, func(e recorder.Event) bool { return e.Kind == recorder.ToolsListed }) {
		return
	}
	var entries []discovery.Entry
	for _, list := range lists {
		if list.server == recorder.Builtin {
			continue
		}
		for _, tool := range list.tools {
			entries = append(entries, discovery.NewEntry(list.server, tool))
		}
	}
	if len(entries) == 0 {
		return
	}
	rows := toolsearch.Score(s.session, entries, toolsearch.Tariff{Counter: memoCounter{s.tokens}, Definition: s.definitionTokens, Toll: s.options.Toll})
	onHost := func(row toolsearch.Row) int {
		if s.host.DefersSchemas() {
			return row.Deferred
		}
		return row.Loaded
	}
	for _, row := range rows {
		s.rows.Discovery = append(s.rows.Discovery, DiscoveryRow{
			Input: s.input, Session: s.session.Name, Discovery: row.Discovery, Original: onHost(rows[0]), Cost: onHost(row),
			Loaded: row.Loaded, Deferred: row.Deferred, Sessions: 1, Tools: len(entries), Used: row.Used, Missed: row.Missed,
		})
	}
}

// BreakEven returns how many tools a session must list before smart mode costs
// less than the full list, on a host that loads every definition. It takes the
// sessions' mean cost of a definition and of their searches as given, and is 0
// if no listed tool was called.
func (t *Tally) BreakEven() int {
	totals := map[string]DiscoveryRow{}
	for _, row := range t.discovery {
		totals[row.Discovery] = row
	}
	full, smart := totals[discovery.Full], totals[discovery.Smart]
	if full.Loaded == 0 || smart.Used == 0 {
		return 0
	}
	return smart.Loaded*full.Tools/(smart.Sessions*full.Loaded) + 1
}
