package strategies_test

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/tare/tare/internal/jsontree"
	_ "github.com/tare/tare/internal/seeded"
	"github.com/tare/tare/internal/tokens"
	"github.com/tare/tare/strategies"
)

// failer is what testing.T and rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

var count = tokens.Counter{}.Count

func underHost(t failer, policy string, host strategies.Host) strategies.Strategy {
	t.Helper()
	if !strings.Contains(policy, ":") {
		policy = "strategy: " + policy
	}
	parsed, err := strategies.ParsePolicy([]byte(policy))
	if err != nil {
		t.Fatalf("policy: %v", err)
	}
	s, err := strategies.New(parsed, strategies.Env{Counter: tokens.Counter{}, Store: &strategies.MemoryStore{}, Host: host})
	if err != nil {
		t.Fatalf("%v", err)
	}
	return s
}

// saver takes a strategy's name, or a policy in YAML.
func saver(t failer, policy string) strategies.Strategy {
	t.Helper()
	return underHost(t, policy, strategies.TextHost)
}

func call(tool, arguments string) strategies.Call {
	return strategies.Call{Server: "s", Tool: strategies.Tool{Name: tool}, Arguments: []byte(arguments)}
}

var (
	query    = call("query", `{}`)
	fileRead = call("get", `{"path":"/project/package.json"}`)
)

func shapeText(t failer, policy string, c strategies.Call, text string) string {
	t.Helper()
	shaped := saver(t, policy).ShapeResult(c, strategies.TextResult(text))
	if shaped.Err != nil {
		t.Fatalf("%v", shaped.Err)
	}
	return shaped.Result.Text()
}

func parse(t failer, result string) strategies.Result {
	t.Helper()
	parsed, err := strategies.ParseResult([]byte(result))
	if err != nil {
		t.Fatalf("%v", err)
	}
	return parsed
}

// expand takes further arguments as JSON members: `"raw":true`.
func expand(s strategies.Strategy, handle string, members ...string) strategies.Result {
	members = append(members, `"handle":`+string(jsontree.Quote(handle)))
	return s.Expand(context.Background(), []byte("{"+strings.Join(members, ",")+"}")).Result
}

var pageLine = regexp.MustCompile(`^\[.*page=\d+\]$`)

// allPages returns the first block of every page.
func allPages(t failer, s strategies.Strategy, handle string, members ...string) []string {
	t.Helper()
	var pages []string
	for {
		page := expand(s, handle, append(members, fmt.Sprintf(`"page":%d`, len(pages)+1))...)
		if page.IsError {
			t.Fatalf("page %d: %s", len(pages)+1, page.Text())
		}
		pages = append(pages, page.Blocks[0].Text)
		if len(page.Blocks) == 1 || !pageLine.MatchString(page.Blocks[1].Text) {
			return pages
		}
	}
}

func wantAll(t failer, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("no %q in:\n%.3000s", part, text)
		}
	}
}

// repeat joins the n texts that item makes.
func repeat(n int, separator string, item func(i int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, separator)
}

// orders is a JSON list in which order 77 stands out.
func orders(n int) string {
	return "[\n" + repeat(n, ",\n", func(i int) string {
		city, total := "Leeds", 10+i*7%90
		if i == 77 {
			city, total = "Tromsø", 5000
		}
		return fmt.Sprintf(`  {"id": %d, "customer": "customer %d", "city": %q, "total": %d, "placed": "2026-%02d-%02d"}`, 1000+i, i, city, total, 1+i/28%12, 1+i%28)
	}) + "\n]"
}

// program is source code of n small functions.
func program(n int) string {
	return repeat(n, "\n", func(i int) string {
		return fmt.Sprintf("// step%d moves on by %d.\nfunc step%d(x int) int {\n\treturn x + %d\n}\n", i, i, i, i)
	})
}
