// Package hosts puts tare in front of the MCP servers in an agent host's
// config, and takes it out again.
//
//  1. A [Host] knows its files and where servers stand in them.
//  2. [Host.Install] and [Host.Uninstall] work out a [Plan] of small edits, so
//     that comments, order and unknown keys stay as they are.
//  3. [Plan.Run] shows a diff with secrets masked, keeps a backup, and writes.
//  4. A receipt in tare's data directory tells uninstall what install did.
package hosts

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tare/tare/internal/home"
)

// ClaudeCode names the one host that has a status line and hooks.
const ClaudeCode = "claude-code"

// A Host is a program that runs an agent and starts its MCP servers.
type Host struct {
	Name  string
	Title string

	userFiles   func(user, config string) []string // from the home and configuration directories
	projectFile string
	serverPaths [][]string // where the servers stand; * is any key
	headersKey  string
	includes    bool   // whether $include brings in other files
	variable    string // a pattern for a variable: its name, then any default
	inherits    func(variable string) bool
}

// All lists the hosts that tare knows.
func All() []Host {
	mcpServers := [][]string{{"mcpServers"}}
	const editorVariable = `\$\{(env:\w+|input:[^}]+|userHome|workspaceFolder)\}`
	return []Host{{
		Name: ClaudeCode, Title: "Claude Code", userFiles: claudeCodeFiles, projectFile: ".mcp.json",
		serverPaths: [][]string{{"mcpServers"}, {"projects", "*", "mcpServers"}}, headersKey: "headers",
		variable: `\$\{(\w+)(?::-([^}]*))?\}`,
	}, {
		Name: "claude-desktop", Title: "Claude Desktop", serverPaths: mcpServers, headersKey: "headers",
		userFiles: func(_, config string) []string {
			return []string{filepath.Join(config, "Claude", "claude_desktop_config.json")}
		},
	}, {
		Name: "codex", Title: "Codex", projectFile: ".codex/config.toml",
		serverPaths: [][]string{{"mcp_servers"}}, headersKey: "http_headers", inherits: codexInherits,
		userFiles: func(user, _ string) []string {
			return []string{filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(user, ".codex")), "config.toml")}
		},
	}, {
		Name: "cursor", Title: "Cursor", projectFile: ".cursor/mcp.json",
		serverPaths: mcpServers, headersKey: "headers", variable: editorVariable,
		userFiles: func(user, _ string) []string { return []string{filepath.Join(user, ".cursor", "mcp.json")} },
	}, {
		Name: "gemini-cli", Title: "Gemini CLI", projectFile: ".gemini/settings.json",
		serverPaths: mcpServers, headersKey: "headers", variable: `\$\{?(\w+)\}?`,
		userFiles: func(user, _ string) []string { return []string{filepath.Join(user, ".gemini", "settings.json")} },
	}, {
		Name: "openclaw", Title: "OpenClaw", includes: true,
		serverPaths: [][]string{{"mcp", "servers"}}, headersKey: "headers", variable: `\$?\$\{([A-Z_][A-Z0-9_]*)\}`,
		userFiles: func(user, _ string) []string {
			return []string{cmp.Or(os.Getenv("OPENCLAW_CONFIG_PATH"), filepath.Join(user, ".openclaw", "openclaw.json"))}
		},
	}, {
		Name: "vscode", Title: "VS Code", userFiles: vsCodeFiles, projectFile: ".vscode/mcp.json",
		serverPaths: [][]string{{"servers"}}, headersKey: "headers", variable: editorVariable,
	}}
}

// Names lists the hosts as a command line names them.
func Names() []string {
	var names []string
	for _, host := range All() {
		names = append(names, host.Name)
	}
	return names
}

// Named finds a host by its name or its title, with or without hyphens and a final "CLI".
func Named(name string) (Host, error) {
	plain := func(name string) string {
		return strings.TrimSuffix(strings.NewReplacer("-", "", " ", "").Replace(strings.ToLower(name)), "cli")
	}
	for _, host := range All() {
		if plain(host.Name) == plain(name) {
			return host, nil
		}
	}
	return Host{}, fmt.Errorf("unknown host %q: choose from %s", name, strings.Join(Names(), ", "))
}

// A Scope says whose config is meant.
type Scope bool

// The scopes. The project is the working directory.
const (
	User    Scope = false
	Project Scope = true
)

// Scopes lists the scopes in which the host has a config.
func (h Host) Scopes() []Scope {
	if h.projectFile == "" {
		return []Scope{User}
	}
	return []Scope{User, Project}
}

// files lists where the host looks for servers, whether or not the files exist.
func (h Host) files(scope Scope) ([]string, error) {
	if scope == Project {
		return []string{filepath.FromSlash(h.projectFile)}, nil
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return nil, err
	}
	config, err := os.UserConfigDir()
	return h.userFiles(user, config), err
}

// claudeCodeFiles follows CLAUDE_CONFIG_DIR, which moves .claude.json too.
func claudeCodeFiles(user, _ string) []string {
	usual := filepath.Join(user, ".claude.json")
	dir := os.Getenv("CLAUDE_CONFIG_DIR")
	switch {
	case dir == "":
		return []string{usual}
	case filepath.Clean(dir) == filepath.Join(user, ".claude"): // one profile, with or without the variable
		return []string{filepath.Join(dir, ".claude.json"), usual}
	}
	return []string{filepath.Join(dir, ".claude.json")}
}

// claudeSettings is the file of Claude Code's status line and hooks.
func claudeSettings(scope Scope) (string, error) {
	if scope == Project {
		return filepath.Join(".claude", "settings.json"), nil
	}
	return home.Claude("settings.json")
}

func vsCodeFiles(_, config string) []string {
	dir := filepath.Join(config, "Code", "User")
	files := []string{filepath.Join(dir, "mcp.json")}
	profiles, _ := os.ReadDir(filepath.Join(dir, "profiles")) // most users have none
	for _, profile := range profiles {
		if profile.IsDir() {
			files = append(files, filepath.Join(dir, "profiles", profile.Name(), "mcp.json"))
		}
	}
	return files
}

// codexInherits is the allowlist of variables that Codex hands to a server.
func codexInherits(variable string) bool {
	const unix = "HOME LOGNAME PATH SHELL USER LANG LC_ALL TERM TMPDIR TZ"
	const windows = " PATHEXT COMSPEC SYSTEMROOT SYSTEMDRIVE USERNAME USERPROFILE APPDATA LOCALAPPDATA PROGRAMFILES TEMP TMP"
	return slices.Contains(strings.Fields(unix+windows), strings.ToUpper(variable))
}
