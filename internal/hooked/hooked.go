// Package hooked says which built-in tools of Claude Code the hook shapes, so
// that replay claims a saving on just those.
package hooked

// Matcher selects, in Claude Code's settings, the tools that have [Texts].
const Matcher = "Bash|Grep|WebFetch"

// Texts returns the members of a built-in tool's response that hold text which
// may be shaped. Read and Edit have none, and MCP tools are the proxy's.
func Texts(tool string) []string {
	switch tool {
	case "Bash":
		return []string{"stdout", "stderr"}
	case "Grep":
		return []string{"content"}
	case "WebFetch":
		return []string{"result"}
	}
	return nil
}
