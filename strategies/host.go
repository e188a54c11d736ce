package strategies

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
)

// A Host is the program between MCP and the model. Hosts differ in which part
// of a result they show. The zero value is [TextHost].
type Host uint8

// The hosts that tare knows.
const (
	TextHost Host = iota // shows text blocks: Claude Desktop, Cursor, Gemini CLI
	ClaudeCode
	Codex
	VSCode
	OpenClaw
)

var hostNames = []string{"text", "claude-code", "codex", "vscode", "openclaw"}

func (h Host) String() string { return hostNames[h] }

// HostNamed is the inverse of [Host.String].
func HostNamed(name string) (Host, error) {
	for h, known := range hostNames {
		if name == known {
			return Host(h), nil
		}
	}
	return TextHost, fmt.Errorf("unknown host %q (known: %s)", name, strings.Join(hostNames, ", "))
}

// HostOf recognises a host by the name in its clientInfo.
func HostOf(client string) Host {
	client = strings.ReplaceAll(strings.ToLower(client), " ", "-")
	switch {
	case strings.Contains(client, "claude-code"):
		return ClaudeCode
	case strings.Contains(client, "codex"):
		return Codex
	case strings.Contains(client, "openclaw"):
		return OpenClaw
	case strings.HasPrefix(client, "visual-studio-code"), client == "vscode", client == "code---oss":
		return VSCode
	}
	return TextHost
}

// Shows returns the text that the host gives the model for a result.
func (h Host) Shows(r Result) string {
	if r.Structured == nil || h == TextHost || h == ClaudeCode && r.IsError {
		return r.Text()
	}
	if h != OpenClaw {
		return jsontree.Compact(r.Structured)
	}
	copied := indented(r.Structured)
	shown := []string{indented(r.Structured, jsontext.ReorderRawObjects(true))}
	for _, block := range r.Blocks {
		if block.Text != "" && block.Text != copied {
			shown = append(shown, block.Text)
		}
	}
	return strings.Join(shown, "\n")
}

func indented(value jsontext.Value, options ...jsontext.Options) string {
	out, _ := jsontext.AppendFormat(nil, value, append(options, jsontree.Lenient, jsontext.WithIndent("  "))...)
	return string(out)
}

// DefersSchemas reports whether the host loads a tool's definition only when
// the model asks for it.
func (h Host) DefersSchemas() bool { return h == ClaudeCode }

// Claude Code's limits on one result.
const (
	spillTokens     = 25_000
	spillCharacters = 50_000
	spillCeiling    = 500_000 // the most that a tool may raise spillCharacters to
)

// Spills reports whether the host would move a result, shown as so many
// tokens of text, to a file and give the model a reference in its place.
func (h Host) Spills(tool Tool, text string, tokens int) bool {
	if h != ClaudeCode || len(text) <= spillTokens {
		return false
	}
	if raised, err := strconv.Atoi(string(member(tool.Meta, "anthropic/maxResultSizeChars"))); err == nil && raised > spillCharacters {
		return utf8.RuneCountInString(text) > min(raised, spillCeiling)
	}
	return tokens > spillTokens || utf8.RuneCountInString(text) > spillCharacters
}
