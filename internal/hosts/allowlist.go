package hosts

import (
	"cmp"
	"slices"

	"github.com/tare/tare/internal/jsonc"
	"github.com/tare/tare/strategies"
)

// allowlist returns the only tools that the host shows of a server, if it has such a list.
func (e entry) allowlist() *jsonc.Node {
	return cmp.Or(first(e.Node, "enabled_tools", "includeTools"), e.Get("toolFilter", "include"))
}

// allowExpand lets the proxy's own tool through the list. Without it, what a result leaves out would be lost to the model.
func (f *file) allowExpand(e entry) []jsonc.Edit {
	if tools := e.allowlist().Strings(); len(tools) == 0 || slices.Contains(tools, strategies.ExpandTool) {
		return nil
	}
	return []jsonc.Edit{f.Prepend(e.allowlist(), jsonc.Quote(strategies.ExpandTool))}
}

func (f *file) disallowExpand(e entry) []jsonc.Edit {
	list := e.allowlist()
	// An empty list can mean every tool.
	if at := slices.Index(list.Strings(), strategies.ExpandTool); at >= 0 && len(list.Children) > 1 {
		return f.Remove(list, list.Children[at])
	}
	return nil
}
