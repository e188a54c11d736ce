package main

import (
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/tare/tare/internal/gateway"
	"github.com/tare/tare/internal/prices"
	"github.com/tare/tare/strategies"
)

// A manualPage is the parts of a Markdown file that can be checked.
type manualPage struct {
	path    string
	blocks  []manualBlock
	spans   []string // of inline code
	links   []string // images too
	anchors []string
}

type manualBlock struct{ language, text string }

// manual reads the README and the other pages.
func manual(t *testing.T) (pages []manualPage) {
	t.Helper()
	for _, pattern := range []string{"*.md", "docs/*.md", "benchmarks/*.md"} {
		paths, _ := filepath.Glob(filepath.Join("../..", pattern))
		if len(paths) == 0 {
			t.Fatalf("no page matches %s", pattern)
		}
		for _, path := range paths {
			pages = append(pages, readManualPage(t, path))
		}
	}
	return pages
}

func readManualPage(t *testing.T, path string) manualPage {
	t.Helper()
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	page := manualPage{path: path}
	attribute := regexp.MustCompile(`\b(?:src|srcset|href)="([^"]+)"`)
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	html := func(lines *text.Segments) {
		for _, match := range attribute.FindAllSubmatch(lines.Value(source), -1) {
			page.links = append(page.links, string(match[1]))
		}
	}
	root := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := node.(type) {
		case *ast.FencedCodeBlock:
			page.blocks = append(page.blocks, manualBlock{string(n.Language(source)), string(n.Lines().Value(source))})
		case *ast.Text:
			if n.Parent().Kind() == ast.KindCodeSpan {
				page.spans = append(page.spans, string(n.Value(source)))
			}
		case *ast.Link:
			page.links = append(page.links, string(n.Destination))
		case *ast.Image:
			page.links = append(page.links, string(n.Destination))
		case *ast.HTMLBlock:
			html(n.Lines())
		case *ast.RawHTML:
			html(n.Segments)
		case *ast.Heading: // as GitHub names them
			title := punctuation.ReplaceAllString(strings.ToLower(string(n.Lines().Value(source))), "")
			page.anchors = append(page.anchors, strings.ReplaceAll(title, " ", "-"))
		}
		return ast.WalkContinue, nil
	})
	return page
}

func (p manualPage) name() string { return strings.TrimPrefix(filepath.ToSlash(p.path), "../../") }

// TestDocsCommandsRun runs each page's console blocks, in order, in an empty home and folder.
func TestDocsCommandsRun(t *testing.T) {
	dir := t.TempDir()
	for _, page := range manual(t) {
		script := ""
		for _, block := range page.blocks {
			for line := range strings.Lines(block.text) {
				if args, ok := strings.CutPrefix(line, "$ tare "); ok && block.language == "console" {
					script += "exec tare " + strings.ReplaceAll(args, `"`, "'") // scripts know one kind of quote
				}
			}
		}
		if script == "" {
			continue
		}
		if err := os.WriteFile(filepath.Join(dir, strings.ReplaceAll(page.name(), "/", "-")+".txtar"), []byte(script), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	testscript.Run(t, scriptsIn(dir))
}

func TestDocsLinksResolve(t *testing.T) {
	for _, page := range manual(t) {
		for _, link := range page.links {
			u, err := url.Parse(link)
			if err != nil {
				t.Errorf("%s: %v", page.name(), err)
				continue
			}
			if u.IsAbs() {
				continue
			}
			target := page.path
			if u.Path != "" {
				target = filepath.Join(filepath.Dir(page.path), u.Path)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: no file for the link %s", page.name(), link)
			} else if u.Fragment != "" && !slices.Contains(readManualPage(t, target).anchors, u.Fragment) {
				t.Errorf("%s: no heading for the link %s", page.name(), link)
			}
		}
	}
}

func TestDocsNameRealCommandsAndFlags(t *testing.T) {
	for _, page := range manual(t) {
		code := slices.Clone(page.spans)
		for _, block := range page.blocks {
			if slices.Contains([]string{"console", "sh", "yaml"}, block.language) {
				code = append(code, block.text)
			}
		}
		checkMentions(t, page.name(), strings.Join(code, "\n"))
	}
}

func TestEveryHelpHasAnExample(t *testing.T) {
	for pending := rootCommand().Commands(); len(pending) > 0; pending = append(pending[1:], pending[0].Commands()...) {
		cmd := pending[0]
		if !cmd.Hidden && !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has no example of itself", cmd.CommandPath())
		}
		checkMentions(t, cmd.CommandPath()+" --help", cmd.Example)
	}
}

// checkMentions checks the command and the flags of each `tare COMMAND --flag` in some shell code.
func checkMentions(t *testing.T, place, code string) {
	t.Helper()
	mention := regexp.MustCompile(`(?m)(?:^ *|[$|:] |[(='"]|run \./cmd/)tare ([a-z-]+(?: [^\n#|)'"]*(?:'[^'\n]*'[^\n#|)'"]*)*)?)`)
	quoted := regexp.MustCompile(`'[^']*'`)
	for _, match := range mention.FindAllStringSubmatch(code, -1) {
		own, _, _ := strings.Cut(quoted.ReplaceAllString(match[1], "text")+" ", " -- ")
		cmd, args, err := rootCommand().Find(strings.Fields(own))
		if err != nil {
			t.Errorf("%s: tare %s: %v", place, match[1], err)
			continue
		}
		cmd.InitDefaultHelpFlag()
		for _, arg := range args {
			flag, _, _ := strings.Cut(strings.Trim(arg, "[]"), "=")
			if name, long := strings.CutPrefix(flag, "--"); long && cmd.Flag(name) == nil {
				t.Errorf("%s: %s has no flag %s", place, cmd.CommandPath(), flag)
			}
		}
	}
}

// TestDocsConfigsLoad knows the kind of an example by its top-level keys.
func TestDocsConfigsLoad(t *testing.T) {
	t.Setenv("TRACKER_TOKEN", "made-up")
	kinds := []struct {
		keys string
		load func(path string) error
	}{
		{`(?m)^(strategy|servers|gate):`, func(path string) error {
			policy, err := loadPolicy(path)
			if err == nil {
				_, err = strategies.New(policy, strategies.Env{})
			}
			return err
		}},
		{`(?m)^models:`, func(path string) error { _, err := prices.Load(path); return err }},
		{`^\{\s*"mcpServers"`, func(path string) error { _, err := gateway.Load(path); return err }},
	}
	pages := manual(t)
	for _, kind := range kinds {
		keys, loaded := regexp.MustCompile(kind.keys), 0
		for _, page := range pages {
			for _, block := range page.blocks {
				if !slices.Contains([]string{"yaml", "json", "jsonc"}, block.language) || !keys.MatchString(block.text) {
					continue
				}
				path := filepath.Join(t.TempDir(), "example."+block.language)
				if err := os.WriteFile(path, []byte(block.text), 0o600); err != nil {
					t.Fatal(err)
				}
				if err := kind.load(path); err != nil {
					t.Errorf("%s: %v", page.name(), err)
				}
				loaded++
			}
		}
		if loaded == 0 {
			t.Errorf("no example matches %s", kind.keys)
		}
	}
}
