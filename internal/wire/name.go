package wire

import (
	"net/url"
	"path"
	"slices"
	"strings"
)

// launchers are the words of a command line that say how a server is run, not which.
var launchers = []string{
	"npx", "npm", "pnpm", "pnpx", "yarn", "bun", "bunx", "deno", "node", "tsx", "uv", "uvx", "pipx", "python", "python3",
	"go", "java", "dotnet", "docker", "podman", "env", "cmd", "sh", "bash", "run", "exec", "dlx", "tool",
	"index", "main", "cli", "dist", "build", "src", "bin", "mcp", "server", ".",
}

// Name derives a short name for the server: "filesystem" from
// npx -y @modelcontextprotocol/server-filesystem@1.2, or the host of a URL.
func (e Endpoint) Name() string {
	if u, err := url.Parse(e.URL); err == nil && u.Hostname() != "" {
		return u.Hostname()
	}
	for i, arg := range e.Command {
		isOption := strings.HasPrefix(arg, "-") || arg == "/c" || strings.Contains(arg, "=") && !strings.Contains(arg, "==")
		isValue := i > 0 && slices.Contains([]string{"-e", "-c", "-v", "--env", "--with", "--python"}, e.Command[i-1])
		if isOption || isValue {
			continue
		}
		for _, word := range slices.Backward(strings.FieldsFunc(arg, func(r rune) bool { return r == '/' || r == '\\' })) {
			if name := bareName(word); name != "" && !slices.Contains(launchers, name) {
				return name
			}
			if i == 0 && !strings.Contains(word, "mcp") && !strings.Contains(word, "server") {
				break // the folder of an interpreter says nothing
			}
		}
	}
	return "server"
}

// bareName drops a word's version, its extension, and the affixes that all servers share.
func bareName(word string) string {
	word = strings.TrimPrefix(word, "@")
	if end := strings.IndexAny(word, "@:= "); end >= 0 {
		word = word[:end]
	}
	word = strings.TrimSuffix(word, path.Ext(word))
	for _, affix := range []string{"mcp", "server", "mcp"} {
		for _, dash := range []string{"-", "_"} {
			word = strings.TrimSuffix(strings.TrimPrefix(word, affix+dash), dash+affix)
		}
	}
	return word
}
