package hosts

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tare/tare/internal/home/hometest"
	_ "github.com/tare/tare/internal/seeded"
)

var update = flag.Bool("update", false, "rewrite testdata/installed")

var proxy = Options{Program: "/opt/bin/tare", Mode: "proxy"}

// A trial is a host's config in a home of its own.
type trial struct {
	rapid.TB
	host Host
	path string
}

func newTrial(t testing.TB, name string) trial {
	hometest.Use(t)
	r := trial{TB: t}
	var err error
	r.host, err = Named(name)
	r.check(err)
	files, err := r.host.files(User)
	r.check(err)
	r.path = files[0]
	r.check(os.MkdirAll(filepath.Dir(r.path), 0o700))
	return r
}

func (r trial) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r trial) write(text string) { r.check(os.WriteFile(r.path, []byte(text), 0o600)) }

func (r trial) read(path string) string {
	text, err := read(path)
	r.check(err)
	return text
}

func (r trial) run(plan *Plan, err error) string {
	r.Helper()
	r.check(err)
	var out strings.Builder
	r.check(plan.Run(&out, false))
	if strings.Contains(out.String(), "hush") {
		r.Errorf("a secret is shown:\n%s", &out)
	}
	return out.String()
}

func (r trial) expect(want string) {
	r.Helper()
	if got := r.read(r.path); got != want {
		r.Fatalf("the config is\n%s\nwant\n%s", got, want)
	}
}

// sample returns the name of the host's file in testdata.
func (r trial) sample() string { return r.host.Name + filepath.Ext(r.path) }

func TestInstallAndUninstall(t *testing.T) {
	savedAs := map[string]func(string) string{
		"plain": strings.Clone,
		"by Notepad": func(text string) string {
			return "\uFEFF" + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\r\n")
		},
	}
	for _, name := range Names() {
		for how, saved := range savedAs {
			t.Run(name+" "+how, func(t *testing.T) {
				r := newTrial(t, name)
				original, golden := saved(r.read("testdata/"+r.sample())), "testdata/installed/"+r.sample()
				r.write(original)
				r.run(r.host.Install(Options{Program: "/old/tare", Mode: "record"}))
				r.run(r.host.Install(proxy))
				if *update && how == "plain" {
					r.check(os.WriteFile(golden, []byte(r.read(r.path)), 0o600))
				}
				r.expect(saved(r.read(golden)))
				if again := r.run(r.host.Install(proxy)); !strings.HasSuffix(again, "Nothing to change.\n") {
					t.Errorf("the second install says:\n%s", again)
				}
				r.run(r.host.Uninstall(Options{}))
				r.expect(original)
			})
		}
	}
}

func TestUninstallKeepsLaterEdits(t *testing.T) {
	edits := map[string]*strings.Replacer{
		"claude-code": strings.NewReplacer("hush-bearer", "hush-rotated", `"npx"`, `"bunx"`, "issues.example", "tickets.example",
			`"issues": {`, `"tickets": {`, `"wiki": {`, `"new": {"command": "new"}, "wiki": {`),
		"codex":    strings.NewReplacer("/srv/docs", "/srv/manual", "hush-query", "hush-other", "enabled = true", "enabled = false # for now"),
		"openclaw": strings.NewReplacer("CRM_TOKEN", "SALES_TOKEN", "notes: {", "notes: {\n        enabled: false,"),
	}
	for name, edit := range edits {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, name)
			original := r.read("testdata/" + r.sample())
			r.write(original)
			r.run(r.host.Install(proxy))
			r.write(strings.Replace(edit.Replace(r.read(r.path)), `"proxy", `, `"proxy", "--policy", "compact", `, 1))
			r.run(r.host.Uninstall(Options{}))
			r.expect(edit.Replace(original))
		})
	}
}

func TestTheDiffHidesSecretsInArgumentsAndComments(t *testing.T) {
	for _, args := range []string{
		`"-e", "DATABASE=hush"`, `"--env=DATABASE=hush"`, `"--api-key=hush"`, `"--header", "X-Tenant: hush"`,
		`"--header=Authorization: Bearer hush"`, `"--config", "{\"apiKey\": \"hush\"}"`, `"-c", "A=hush run --token hush"`,
		`"-c", "A='hush' run"`, `"https://example.com/s/hush0123456789abcdefghijk/mcp"`, `"x" /* TOKEN = hush, password: hush */`,
	} {
		r := newTrial(t, "cursor")
		r.write(`{"mcpServers": {"s": {"command": "srv", "args": ["--port=80", "/srv/docs", ` + args + `]}}}`)
		if diff := r.run(r.host.Install(proxy)); !strings.Contains(diff, `"srv", "--port=80", "/srv/docs"`) {
			t.Errorf("too much is hidden:\n%s", diff)
		}
	}
}

func TestAConfigThatChangesMeanwhileIsKept(t *testing.T) {
	r := newTrial(t, "cursor")
	r.write(r.read("testdata/cursor.json"))
	plan, err := r.host.Install(proxy)
	r.check(err)
	r.write("{}")
	if err := plan.Run(t.Output(), false); err == nil || !strings.Contains(err.Error(), "changed meanwhile") {
		t.Errorf("got %v", err)
	}
	r.expect("{}")
}

// Whatever a server's members, their order and the layout, no secret reaches
// a command line, and uninstall restores every byte.
func TestAnyLayoutComesBack(t *testing.T) {
	layouts := []struct{ host, open, assign, separator, close string }{
		{"cursor", `{"mcpServers":{"s":{`, ":", ",", "}}}"},
		{"cursor", "{mcpServers: {s: {\n\t", ": ", ", // note\n\t", ",\n}}}"},
		{"codex", "[mcp_servers.s]\n", " = ", " # note\n", "\n\n[other]"},
		{"codex", "mcp_servers.s.", " = ", "\r\nmcp_servers.s.", "\r\n"},
		{"codex", "[mcp_servers]\ns = { ", " = ", ", ", " }"},
	}
	for _, layout := range layouts {
		r := newTrial(t, layout.host)
		rapid.Check(t, func(t *rapid.T) {
			r.TB = t
			choices := [][]string{{`"command"~"srv"`}, {"", `"args"~[]`, `"args"~[ "a", 'b', ]`}, {"", `"env"~{"K"~"hush"}`}, {"", `"timeout"~5`}}
			if rapid.Bool().Draw(t, "remote") {
				choices = [][]string{
					{`"url"~"http://localhost/mcp"`, `"url"~"https://example.com/?key=hush"`,
						`"url"~"http://localhost/s/hush0123456789abcdefghijk/mcp"`}, {"", `"type"~"http"`}, {"", `"timeout"~5`},
					{"", `"HEADERS"~{}`, `"HEADERS"~{ "X-Key"~"hush", "B"~"hush" }`},
				}
			}
			var members []string
			for _, choice := range choices {
				members = append(members, rapid.SampledFrom(choice).Draw(t, "member"))
			}
			members = rapid.Permutation(slices.DeleteFunc(members, func(m string) bool { return m == "" })).Draw(t, "order")
			original := layout.open + strings.Join(members, layout.separator) + layout.close
			original = strings.NewReplacer("~", layout.assign, "HEADERS", r.host.headersKey).Replace(original)
			r.write(original)
			r.run(r.host.Install(proxy))
			servers, err := r.host.Servers(User, "")
			r.check(err)
			if s := servers[0]; !s.Installed || strings.Contains(fmt.Sprint(s.Command), "hush") {
				t.Fatalf("installed as %q", s.Command)
			}
			r.run(r.host.Uninstall(Options{}))
			// A member that was set aside may come back on the other side of a comment.
			bare := strings.NewReplacer(" // note", "", " # note", "", "\n", "", "\t", "", " ", "")
			if got := r.read(r.path); !strings.Contains(original, "{}") || !strings.Contains(original, "note") {
				r.expect(original)
			} else if bare.Replace(got) != bare.Replace(original) || strings.Count(got, "note") != strings.Count(original, "note") {
				t.Fatalf("%s\ncame back as\n%s", original, got)
			}
		})
	}
}

func FuzzTOML(f *testing.F) {
	sample, _ := read("testdata/codex.toml")
	f.Add(sample)
	f.Add("a = [{b.c = 1, d = [[], '']}, # e\n 1979-05-27]")
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := parseTOML(text)
		if err != nil {
			return
		}
		doc.masked()
		for _, n := range doc.root.Children {
			if _, err := parseTOML("v = " + doc.inline(n)); err != nil {
				t.Fatalf("the span of %s is not a value: %v", n.Key, err)
			}
		}
	})
}

func BenchmarkInstall(b *testing.B) {
	var config strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&config, "s%d: {\n command: 'npx',\n env: {API_KEY: 'secret-%08[1]d'},\n},\n", i)
	}
	r := newTrial(b, "cursor")
	r.write("{mcpServers: {\n" + config.String() + "}}")
	for b.Loop() {
		plan, err := r.host.Install(proxy)
		r.check(err)
		r.check(plan.Run(io.Discard, true))
	}
}
