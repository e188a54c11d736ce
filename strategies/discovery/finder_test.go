package discovery

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/tokens"
	"github.com/tare/tare/strategies"
)

func entry(server, name, description, schema string) Entry {
	return NewEntry(server, strategies.Tool{Name: name, Description: description, InputSchema: jsontext.Value(schema)})
}

var catalog = []Entry{
	entry("fs", "read_file", "Read a file.", `{"properties":{"path":{"type":"string"}},"required":["path"]}`),
	entry("fs", "write_file", "Write a file.", `{}`),
	entry("fs", "make_directory", "Make a directory.", `{}`),
	entry("shop", "listOrders", "List the orders of a customer.", `{"properties":{"status":{"enum":["refunded","paid"]}}}`),
	entry("shop", "delete_order", "Delete an order.", `{}`),
	entry("shop", "order_report", "Sum up orders in a report.", `{}`),
	entry("rail", "tickets", "查询火车余票信息", `{}`),
	entry("hackernews", "top", "The top stories.", `{}`),
}

func names(entries []*Entry) (names []string) {
	for _, e := range entries {
		names = append(names, e.Name)
	}
	return names
}

func TestSearchPutsTheRightToolFirst(t *testing.T) {
	index := NewIndex(catalog)
	for query, want := range map[string]string{
		"listing orders":       "shop__listOrders",
		"remove an order":      "shop__delete_order",
		"new folder":           "fs__make_directory",
		"what is refunded":     "shop__listOrders",
		"火车":                   "rail__tickets",
		"Hacker News":          "hackernews__top",
		"HackerNews":           "hackernews__top",
		"purchases of a buyer": "shop__listOrders",
		"fs__write_file":       "fs__write_file",
	} {
		if got := names(index.Search(query, "", 5)); len(got) == 0 || got[0] != want {
			t.Errorf("%q found %v, want %s first", query, got, want)
		}
	}
	if got := names(index.Search("Sum up the customer's orders, and put the report I make in /tmp/q3.txt", "", 3)); !slices.Contains(got, "fs__write_file") {
		t.Errorf("a task that makes a file found only %v", got)
	}
}

func TestFind(t *testing.T) {
	f := NewFinder(catalog, tokens.Counter{})
	if _, found, _ := f.Find("directory", "fs", 2); !slices.Equal(names(found), []string{"fs__make_directory", "fs__read_file"}) {
		t.Errorf("within a group: %v", names(found))
	}
	if text, found, _ := f.Find("zebra", "", 0); found != nil || !strings.Contains(text, GroupsTool) {
		t.Errorf("no match: %q", text)
	}
	if _, _, err := f.Find("order", "shops", 0); err == nil || !strings.Contains(err.Error(), "are: shop,") {
		t.Errorf("a wrong group: %v", err)
	}
	if got, want := f.Groups(), "fs (3) file read write make directory\nhackernews (1) top\nrail (1) tickets\nshop (3) order orders report list delete"; got != want {
		t.Errorf("groups:\n%s", got)
	}
	for _, wrong := range []string{"fs__raed_file", "read_file", "FS.read_file"} {
		if near := f.Nearest(wrong); near[0] != "fs__read_file" {
			t.Errorf("nearest to %s: %v", wrong, near)
		}
	}
}

func TestSignature(t *testing.T) {
	e := entry("shop", "order", "Place\n  an order.", `{"required":["lines"],"properties":{
		"lines":{"type":"array","items":{"$ref":"#/$defs/Line"}},
		"speed":{"enum":["slow","fast"],"default":"slow"},
		"on":{"anyOf":[{"type":"string","format":"date"},{"type":"null"}],"default":null,"description":"Day of delivery"}},
		"$defs":{"Line":{"properties":{"sku":{"type":"integer","minimum":1,"description":"From search"}},"required":["sku"]}}}`)
	want := `shop__order(lines: [{sku: integer minimum=1}], speed?: "slow"|"fast" = "slow", on?: string format=date)
 Place an order.
 lines.sku: From search
 on: Day of delivery`
	if got := e.signature(details[1]); got != want {
		t.Errorf("got\n%s", got)
	}
}

// large returns many tools, each with a long description and a schema that refers to itself.
func large(tools, sentences int) []Entry {
	nouns := strings.Fields("file order ticket page chart issue commit user message event table image note task alert invoice route")
	verbs := strings.Fields("create list delete update search export share archive compare sync approve")
	entries := make([]Entry, tools)
	for i := range entries {
		verb, noun := verbs[i%len(verbs)], nouns[i%len(nouns)]
		sentence := fmt.Sprintf("Lets you %s the %s of a %s, 数据 %d. ", verb, noun, nouns[i/7%len(nouns)], i)
		entries[i] = entry(fmt.Sprint("server", i/8), verb+"_"+noun, strings.Repeat(sentence, sentences),
			`{"properties":{"id":{"type":"string","description":"`+strings.Repeat(sentence, sentences)+`"},"parent":{"$ref":"#/$defs/n"}},"required":["id"],
			"$defs":{"n":{"properties":{"left":{"$ref":"#/$defs/n"},"right":{"$ref":"#/$defs/n"}}}}}`)
	}
	return entries
}

func TestRepliesKeepToTheBudget(t *testing.T) {
	f := NewFinder(large(4000, 8), tokens.Counter{})
	replies := []string{f.Groups()}
	for _, limit := range []int{1, 5, 1000} {
		for _, query := range []string{"share a file", "server0__create_file"} {
			text, found, _ := f.Find(query, "", limit)
			if replies = append(replies, text); len(found) != min(limit, MaxLimit) {
				t.Errorf("%q showed %d of %d tools", query, len(found), limit)
			}
		}
	}
	for _, text := range replies {
		if n := (tokens.Counter{}).Count(text); n > Budget || !utf8.ValidString(text) || !strings.Contains(text, "…") {
			t.Errorf("%d tokens, or an unmarked or broken cut:\n%s", n, text)
		}
	}
}

func TestOwnDefinitionsAreSmall(t *testing.T) {
	strategy, err := strategies.New(strategies.Policy{}, strategies.Env{})
	if err != nil {
		t.Fatal(err)
	}
	_, added := strategy.ShapeTools("", nil)
	if n := (tokens.Counter{}).Count(string(strategies.ToolsJSON(append(Tools(Danger{}, true), added...)))); n >= 500 {
		t.Errorf("smart mode's list takes %d tokens", n)
	}
}

func TestCallToolIsAsDangerousAsTheWorst(t *testing.T) {
	var danger Danger
	for _, step := range [][2]string{
		{`{"readOnlyHint":true,"openWorldHint":false}`, `{"readOnlyHint":true,"destructiveHint":false,"idempotentHint":true,"openWorldHint":false}`},
		{`{"destructiveHint":false,"openWorldHint":false}`, `{"readOnlyHint":false,"destructiveHint":false,"idempotentHint":false,"openWorldHint":false}`},
		{``, `{"readOnlyHint":false,"destructiveHint":true,"idempotentHint":false,"openWorldHint":true}`},
	} {
		danger = danger.With(strategies.Tool{Annotations: jsontext.Value(step[0])})
		if got := string(Tools(danger, false)[2].Annotations); got != step[1] {
			t.Errorf("after %s: %s", step[0], got)
		}
	}
}

func FuzzFinder(f *testing.F) {
	f.Add("save a.md", "Do it. 数据", `{"properties":{"a":{"anyOf":[{"$ref":"#/properties/a"},{"enum":[1]}],"title":"A"}}}`, `{"a":[1]}`)
	f.Fuzz(func(t *testing.T, query, description, schema, arguments string) {
		e := entry("s", "tool", description, schema)
		text, _, _ := NewFinder([]Entry{e}, tokens.Counter{}).Find(query, "s", 0)
		if !strings.HasPrefix(text, "s__tool(") || (tokens.Counter{}).Count(text) > Budget {
			t.Fatalf("got %q", text)
		}
		_ = Check(Trim(e.Tool), jsontext.Value(arguments)) // must only end
	})
}

func BenchmarkFind(b *testing.B) {
	entries := large(5000, 3)
	f := NewFinder(entries, tokens.Counter{})
	b.Run("5000 tools", func(b *testing.B) {
		_, _, _ = f.Find("file", "", 0) // builds the index
		for b.Loop() {
			_, _, _ = f.Find("export the chart of open issues and save it in /tmp/issues.md", "", 0)
		}
	})
	b.Run("index", func(b *testing.B) {
		for b.Loop() {
			NewIndex(entries)
		}
	})
}
