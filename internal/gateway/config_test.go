package gateway

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tare/tare/strategies"
)

const sample = "\uFEFF{\r\n" + `
  // Both forms may stand in one file.
  "mcpServers": {
    "my docs": {"type": "http", "url": "http://127.0.0.1:${PORT:-1}/mcp", "headers": {"Authorization": "Bearer ${env:KEY}"}, "pin": ["search"]},
    "fs": {"command": "fs", "args": ["${KEY}", 8080], "env": {"A": "$B"}, "colour": "red",
           "redact": true, "tools": {"read": {"strategy": "raw"}}},
    "off": {"command": "x", "disabled": true},
    "unset": {"command": "x", "env": {"A": "${TARE_TEST_UNSET}"}},
  },
  "downstream_servers": [{"name": "git", "command": "git-mcp", "args": null, "settings": {"html_to_text": true, "threshold": 9}}],
  "compression_threshold_tokens": 700,
}`

func TestLoad(t *testing.T) {
	t.Setenv("KEY", "made-up")
	t.Setenv("PORT", "")
	path := filepath.Join(t.TempDir(), "servers.json")
	if err := os.WriteFile(path, []byte(sample), 0o600); err != nil {
		t.Fatal(err)
	}
	c, err := Load(path)
	if err != nil || len(c.Servers) != 3 {
		t.Fatalf("%+v, %v", c, err)
	}
	docs, fs := c.Servers[0].Endpoint, c.Servers[1].Endpoint
	if docs.URL != "http://127.0.0.1:1/mcp" || docs.Header.Get("Authorization") != "Bearer made-up" ||
		!slices.Equal(fs.Command, []string{"fs", "made-up", "8080"}) || fs.Env[0] != "A=$B" {
		t.Errorf("%+v\n%+v", docs, fs)
	}
	if !c.Pinned("my_docs__search") || c.Pinned("fs__search") {
		t.Error("the wrong tool is pinned")
	}
	if len(c.Warnings) != 2 || !strings.Contains(c.Warnings[0].Error(), `:6:75: unknown key "colour"`) ||
		!strings.Contains(c.Warnings[1].Error(), "TARE_TEST_UNSET") {
		t.Errorf("warnings: %v", c.Warnings)
	}

	base, _ := strategies.ParsePolicy([]byte("servers: {fs: {strategy: compact, tools: {read: {threshold: 5}}}}"))
	policy := c.Apply(base)
	read, list, git := policy.For("fs", "read"), policy.For("fs", "list"), policy.For("git", "log")
	if read.Strategy != "raw" || read.Threshold != 5 || !read.Redacts() || list.Strategy != "compact" || list.Threshold != 700 ||
		git.Threshold != 9 || git.HTMLToText == nil || git.Redacts() {
		t.Errorf("%+v\n%+v\n%+v", read, list, git)
	}

	_, parents, _ := strings.Cut(fs.Env[1], "=")
	t.Setenv(parentsVariable, parents)
	if _, err := Load(path); err == nil || !strings.Contains(err.Error(), "without end") {
		t.Errorf("a gateway behind itself: %v", err)
	}
}

func TestFaultsAreNamedWithTheirPlace(t *testing.T) {
	server := func(members string) string { return `{"mcpServers":{"a":{"command":"a",` + "\n" + members + "}}}" }
	for text, want := range map[string]string{
		"":                                 "c:1:",
		"[]":                               "must be an object",
		`{"mcpservers":{}}`:                "no servers",
		server(`"args":"-v"`):              "c:2:1: args must be an array",
		server(`"command":"b"`):            `c:2:1: "command" is given twice`,
		server(`"url":"http://127.0.0.1"`): `either a "command" or a "url"`,
		server(`"denny":["rm"]`):           `c:2:1: unknown key "denny"`,
		server(`"deny":"rm"`):              "c:2:1: deny must be an array",
		server(`"strategy":"best"`):        `c:2:1: strategy is "best"`,
		server(`"disabled":"yes"`):         "true or false",
		server(`"cwd":"${TARE_TEST_NO}"`):  "TARE_TEST_NO is not set",

		server(`"tools":{"t":{"stratgy":"raw"}}`):                     `unknown key "stratgy"`,
		server(`"compression_threshold_tokens":1.5`):                  "a whole number",
		`{"downstream_servers":[{"command":"a"}]}`:                    "needs a name",
		`{"mcpServers":{"a":{"url":"example"}}}`:                      "not a valid",
		`{"mcpServers":{"a":{"command":"a"},"a__b":{"command":"b"}}}`: "could not be told apart",
	} {
		if _, err := parse("c", "/c", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func FuzzConfig(f *testing.F) {
	f.Add(strings.TrimPrefix(sample, "\uFEFF"))
	f.Add(`{"deny":["a*"],"servers":{"a":{"command":"a","allow":[]}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		c, err := parse("c", "/c", text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "c:") {
				t.Fatalf("an error without a place: %v", err)
			}
			return
		}
		for i, server := range c.Servers {
			if at, own := c.split(server.prefix + "_t"); at != i || own != "_t" {
				t.Fatalf("a tool of %q leads to server %d as %q", server.Name, at, own)
			}
		}
	})
}

func TestTopLevelSettingsAndOtherHostsSpellings(t *testing.T) {
	t.Setenv("KEY", "made-up")
	c, err := parse("c", "/c", `{"redact":true,"denny":["x"],"theme":"dark","tools":{"sandbox":true},"compression_threshold_tokens":0,"mcpServers":{
		"a":{"command":"a","args":["$KEY"],"env":{"A":"$KEY","B":"pa$KEY"},"tools":["read*"]},
		"b":{"url":"http://127.0.0.1","headers":{"Authorization":"Bearer $KEY"},"redact":false}}}`)
	if err != nil {
		t.Fatal(err)
	}
	a, b, policy := c.Servers[0], c.Servers[1], c.Apply(strategies.Policy{})
	if !policy.For("a", "t").Redacts() || policy.For("b", "t").Redacts() || policy.Threshold != 1 {
		t.Errorf("%+v", policy)
	}
	if len(c.Warnings) != 1 || !strings.Contains(c.Warnings[0].Error(), `"denny"`) {
		t.Errorf("warnings: %v", c.Warnings)
	}
	if !a.offers("read_file") || a.offers("write_file") {
		t.Error("an array of tools is no allow list")
	}
	if a.Endpoint.Command[1] != "$KEY" || !slices.Equal(a.Endpoint.Env[:2], []string{"A=made-up", "B=pa$KEY"}) ||
		b.Endpoint.Header.Get("Authorization") != "Bearer made-up" {
		t.Errorf("%+v\n%+v", a.Endpoint, b.Endpoint)
	}
}
