package replay

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/recorder"
	"github.com/tare/tare/strategies"
)

// A toolList is every tool that a server offered or was asked for in a session.
type toolList struct {
	server string
	tools  []strategies.Tool
	places map[string]int  // by name
	called map[string]bool // by name
}

// put adds a tool, or replaces the one of its name.
func (l *toolList) put(tool strategies.Tool) {
	if i, ok := l.places[tool.Name]; ok {
		l.tools[i] = tool
		return
	}
	l.places[tool.Name], l.tools = len(l.tools), append(l.tools, tool)
}

// listsOf returns a session's tool lists, in the order in which it met their
// servers. A tool that was never listed gets the emptiest schema, so that what
// a strategy adds to it is counted.
func listsOf(session *recorder.Session) (lists []*toolList) {
	byServer := map[string]*toolList{}
	of := func(server string) *toolList {
		if byServer[server] == nil {
			byServer[server] = &toolList{server: server, places: map[string]int{}, called: map[string]bool{}}
			lists = append(lists, byServer[server])
		}
		return byServer[server]
	}
	for _, event := range session.Events {
		for _, tool := range event.Tools {
			of(event.Server).put(tool)
		}
	}
	for _, call := range session.Calls {
		if call.Tool.InputSchema == nil {
			call.Tool.InputSchema = jsontext.Value(`{"type":"object","properties":{}}`)
		}
		list := of(call.Server)
		if _, listed := list.places[call.Tool.Name]; !listed {
			list.put(call.Tool)
		}
		list.called[call.Tool.Name] = true
	}
	return lists
}

// scoreLists adds the rows of the MCP servers' lists. A hook adds no tool.
func (s *sessionRun) scoreLists(lists []*toolList) {
	for _, list := range lists {
		if list.server == recorder.Builtin {
			continue
		}
		row := ListRow{Input: s.input, Session: s.session.Name, Server: list.server, Tools: len(list.tools)}
		for _, tool := range list.tools {
			row.Original += s.definitionTokens(tool)
		}
		for _, p := range s.players {
			row.Strategy, row.Added = p.name, s.addedTokens(p, list)
			row.AddedUSD = float64(row.Added) * s.tariff.standing
			s.rows.Lists = append(s.rows.Lists, row)
		}
	}
}

// loads reports whether the host gives the model a tool's definition in this session.
func (s *sessionRun) loads(list *toolList, tool strategies.Tool) bool {
	if !s.host.DefersSchemas() || list.called[tool.Name] {
		return true
	}
	meta, _ := jsontree.ParseObject(tool.Meta)
	return meta.Get("anthropic/alwaysLoad").Kind() == 't'
}

// definitionTokens counts what the model reads of a tool.
func (s *sessionRun) definitionTokens(tool strategies.Tool) int {
	return s.tokens.of(tool.Definition())
}

// addedTokens returns what a player adds to a server's tool list. A host that
// defers schemas loads only those that are used, and loading one takes a trip.
func (s *sessionRun) addedTokens(p *player, list *toolList) int {
	shaped, added := p.strategy.ShapeTools(list.server, list.tools)
	total := 0
	for i, tool := range shaped {
		listed := list.tools[i]
		changed := tool.Description != listed.Description || !slices.Equal(tool.InputSchema, listed.InputSchema)
		if changed && s.loads(list, tool) {
			total += s.definitionTokens(tool) - s.definitionTokens(listed)
		}
	}
	for _, tool := range added {
		switch {
		case s.loads(list, tool):
			total += s.definitionTokens(tool)
		case tool.Name == strategies.ExpandTool && p.expanded[list.server]:
			total += s.definitionTokens(tool) + s.options.Toll
		default:
			total += s.tokens.of(tool.Name)
		}
	}
	// A shorter list is for tool discovery to claim, where the risk is scored too.
	return max(0, total)
}
