package main

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/tare/tare/internal/jsontree"
)

// goTools returns a list of n tools, each a documented function of Go's
// library, and for each the start of its description as a query.
func goTools(n int) (list string, queries []string) {
	function := regexp.MustCompile(`\n\n((?://.*\n)+)func (?:\(.*?\) )?(\w+)\((.*?)\).*\{\n`)
	var tools []string
	for i, match := range function.FindAllStringSubmatch(goFiles("src/[a-o]*/*.go", "src/[d-o]*/*/*.go"), n) {
		words := strings.Fields(strings.ReplaceAll(match[1], "//", ""))
		var properties jsontree.Object
		for parameter := range strings.SplitSeq(match[3], ", ") {
			name, kind, _ := strings.Cut(parameter, " ")
			properties = properties.With(name, fmt.Appendf(nil, `{"type":"string","description":%s}`, jsontree.Quote(kind)))
		}
		tools = append(tools, fmt.Sprintf(`{"name":"%s_%d","description":%s,"inputSchema":{"type":"object","properties":%s}}`,
			match[2], i, jsontree.Quote(strings.Join(words, " ")), properties.JSON()))
		if len(words) > 9 {
			queries = append(queries, strings.Join(words[1:9], " "))
		}
	}
	if len(tools) < n {
		check(fmt.Errorf("found only %d of %d functions in %s", len(tools), n, goroot()))
	}
	return "[" + strings.Join(tools, ",") + "]", queries
}

// smartly starts a session with a server in smart mode.
func (b *bench) smartly(s server) *client {
	return b.overStdio(s.after(b.binary, "proxy", "--smart", "--name", "speed", "--"))
}

func (c *client) search(query string) time.Duration {
	return c.request("tools/call", fmt.Sprintf(`{"name":"find_relevant_tools","arguments":{"query":%s}}`, jsontree.Quote(query)), "speed__")
}

func (b *bench) tools() {
	var listings, firstSearches, searches []lane
	for _, n := range []int{500, 5000} {
		list, queries := goTools(n)
		s := b.newServer()
		s.setTools(list)
		full, smart := b.overStdio(s.after(b.binary, "proxy", "--")), b.smartly(s)
		defer full.close()
		defer smart.close()
		listings = append(listings, func(int) time.Duration { return full.list() })
		searches = append(searches, func(round int) time.Duration { return smart.search(queries[round*7%len(queries)]) })
		firstSearches = append(firstSearches, func(round int) time.Duration {
			start := time.Now()
			c := b.smartly(s)
			defer c.close()
			c.search(queries[round])
			return time.Since(start)
		})
	}
	took := race(15, listings...)
	row("a list of 5,000 tools through `proxy`", took[1], "500 tools", took[0], 12)
	took = race(5, firstSearches...)
	row("`proxy --smart` on 5,000 tools, from its start to a first search", took[1], "500 tools", took[0], 12)
	took = race(500, searches...)
	row("a later search, there and back", took[1], "500 tools", took[0], 12)
	row("a later search, there and back", took[1], "the limit", time.Millisecond, 1)
}
