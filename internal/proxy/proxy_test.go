package proxy

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/store"
	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/internal/wire/wiretest"
	"github.com/tare/tare/strategies"
)

// A rig is a Saver with a store of its own.
type rig struct {
	*Saver
	t testing.TB

	mu       sync.Mutex
	warnings []error
}

func newRig(t testing.TB, policy string) *rig {
	return rigAt(t, policy, filepath.Join(t.TempDir(), "data", "tare.db"))
}

func rigAt(t testing.TB, policy, path string) *rig {
	parsed, err := strategies.ParsePolicy([]byte(policy))
	must(t, err)
	r := &rig{t: t}
	r.Saver, err = NewSaver(parsed, store.New(path, store.DefaultLimits), func(err error) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.warnings = append(r.warnings, err)
	})
	must(t, err)
	r.timeLimit = time.Minute // a busy machine is no fault of the strategy
	t.Cleanup(func() { r.Close() })
	return r
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *rig) session(options Options) (client, server *wiretest.Peer) {
	near, far := wire.Pipe()
	options.Server = "shop"
	conn, err := r.Wrap(near, options)
	must(r.t, err)
	return wiretest.New(r.t, conn), wiretest.New(r.t, far)
}

const searchTool = `{"name":"search","inputSchema":{"type":"object"},"outputSchema":{"type":"object"}}`

// listed returns a session whose client has seen searchTool.
func (r *rig) listed() (client, server *wiretest.Peer) {
	client, server = r.session(Options{})
	client.Ask(0, "tools/list", "")
	server.Reply(server.Expect(), `"tools":[%s]`, searchTool)
	client.Expect()
	return client, server
}

func (r *rig) entries() (entries []store.Booked) {
	r.ledger.flush()
	must(r.t, r.store.Entries(time.Time{}, func(e store.Booked) error {
		entries = append(entries, e)
		return nil
	}))
	return entries
}

// prose is a text of so many lines, none of which a strategy can call a repeat.
func prose(lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "Order %d went to depot %x by way of %d stops.\n", i*7919%10007, i*104729, i%17)
	}
	return text.String()
}

func content(text string) string {
	return fmt.Sprintf(`"content":[{"type":"text","text":%s}]`, jsontree.Quote(text))
}

var (
	large         = content(prose(300))
	handlePattern = regexp.MustCompile(`h_[0-9a-f]{10}`)
)

const secret = "Authorization: Bearer made0up1token2for3this4test5only"

func TestWhatIsNotShapedPassesByteForByte(t *testing.T) {
	client, server := newRig(t, "").listed()
	for _, exchange := range [][2]string{
		{`{ "id":9007199254740993, "jsonrpc":"2.0","method":"tools/call","params":{"name":"search","arguments":{"n":1.10}},"x":1}`,
			`{"result":{"content":[{"text":"\u00e9", "type":"text"}],"_meta":{"n":1.10}},"id":9007199254740993}`},
		{`{"id":"a","method":"tools/call","params":{"name":"search"}}`, `{"id":"a","error":{"code":1,"message":` + string(jsontree.Quote(prose(300))) + `}}`},
		{`{"id":2,"method":"tools/call","params":{"name":"search"}}`, `{"id":2,"result":{"resultType":"input_required",` + large + `}}`},
		{`{"id":3,"method":"tools/call","params":{"name":"search"}}`, `{"id":3,"result":{"content":"malformed"}}`},
		{`{"id":4,"method":"resources/read"}`, `{"id":4,"result":{` + large + `}}`},
		{`{"id":5,"method":"tools/list"}`, `{"id":5,"error":{"code":1,"message":"no"}}`},
		{`{"id":6,"method":"tools/call","params":{"name":"search"}}`,
			`{"id":6,"result":{"content":[{"type":"image","data":"aGk=","mimeType":"image/png","annotations":{"priority":0.10}}],"isError":true}}`},
		{`{"id":7,"method":"prompts/get"}`, `{"id":7,"result":{"messages":[{"role":"user",` + large + `}]}}`},
		{`{"method":"notifications/roots/list_changed"}`, `{"method":"notifications/progress","params":{"progress":1.10}}`},
		{`not JSON`, `{"id":5,"method":"sampling/createMessage"}`},
	} {
		client.Send("%s", exchange[0])
		server.Expect(exchange[0])
		server.Send("%s", exchange[1])
		client.Expect(exchange[1])
	}
}

func TestAResultIsShortenedExpandedAndBooked(t *testing.T) {
	r := newRig(t, "")
	client, server := r.listed()
	client.Ask(1, "tools/call", `"name":"search","arguments":{"n":1.10,"looking_for":"depot"}`)
	request := server.Expect(`"arguments":{"n":1.10}`)
	// A request of the server's under the same id is no reply.
	server.Ask(1, "ping", "")
	client.Expect("ping")
	server.Reply(request, `%s,"_meta":{"k":1}`, large)
	handle := handlePattern.Find(client.Expect(`"id":1`, `"_meta":{"k":1}`, "!"+large).Raw)

	client.Ask(2, "tools/call", `"name":"expand_content","arguments":{"handle":%q,"raw":true},%s`, handle, wiretest.Modern)
	client.Expect(`"id":2`, large, `"resultType":"complete"`)

	entries := r.entries()
	if len(entries) != 3 {
		t.Fatalf("entries: %+v", entries)
	}
	listing, call, expansion := entries[0], entries[1], entries[2]
	if listing.Kind != store.Listing || listing.Shown == 0 ||
		call.Original != count(prose(300)) || call.Shown >= call.Original || call.Sent == 0 || call.Handle != string(handle) || len(call.Savings) == 0 ||
		expansion.Tool != "search" || expansion.Shown != call.Original || expansion.Original != 0 {
		t.Errorf("entries: %+v", entries)
	}
}

func TestOwnToolsAreOnTheFirstPageOnly(t *testing.T) {
	client, server := newRig(t, "").session(Options{})
	client.Ask(1, "tools/list", "")
	server.Reply(server.Expect(), `"tools":[%s],"nextCursor":"","ttlMs":5`, searchTool)
	client.Expect("expand_content", "looking_for", "!outputSchema", `"nextCursor":"","ttlMs":5`)
	client.Ask(2, "tools/list", `"cursor":""`)
	server.Reply(server.Expect(`"cursor":""`), `"tools":[%s]`, searchTool)
	client.Expect("!expand_content", "looking_for")
}

func TestAnUnseenToolIsLookedUp(t *testing.T) {
	client, server := newRig(t, "").session(Options{})
	client.Ask(1, "tools/call", `"name":"small"`)
	server.Reply(server.Expect("tools/call"), "%s", content("no need to"))
	client.Expect("no need to")

	go client.Ask(2, "tools/call", `"name":"own","arguments":{"looking_for":"mine"},%s`, wiretest.Modern)
	server.Reply(server.Expect("tools/list", wire.ModernVersion), `"tools":[],"nextCursor":"2"`)
	server.Reply(server.Expect(`"cursor":"2"`), `"tools":[{"name":"own","inputSchema":{"properties":{"looking_for":{}}}}]`)
	server.Reply(server.Expect(`"looking_for":"mine"`), "%s", content("kept"))
	client.Expect(`"id":2`, "kept")

	// A tool that feeds a UI keeps its structured content, which only the list can tell.
	server.Tell("tools/list_changed", "")
	client.Expect("list_changed")
	client.Ask(3, "tools/call", `"name":"chart"`)
	server.Reply(server.Expect("tools/call"), `%s,"structuredContent":{"n":1}`, large)
	server.Reply(server.Expect("tools/list"), `"tools":[{"name":"chart","_meta":{"ui":{"resourceUri":"ui://c"}}}]`)
	client.Expect(`"id":3`, "structuredContent")

	client.Ask(4, "tools/call", `"name":"unlisted","arguments":{"looking_for":"ours"}`)
	server.Expect("unlisted", "!ours")
}

func TestAServersOwnExpandContentStaysReachable(t *testing.T) {
	client, server := newRig(t, "").session(Options{})
	client.Ask(1, "tools/list", "")
	server.Reply(server.Expect(), `"tools":[{"name":"expand_content","inputSchema":{}}]`)
	client.Expect(`"server_expand_content"`, `"expand_content"`)
	for _, name := range []string{"server_expand_content", "expand_content"} {
		client.Ask(2, "tools/call", `"name":%q,"arguments":{"handle":"theirs"}`, name)
		server.Reply(server.Expect(`"name":"expand_content"`, "theirs"), "%s", large)
		client.Expect(large)
	}
}

func TestABatchGetsOneResponse(t *testing.T) {
	client, server := newRig(t, "").listed()
	client.Send(`[{"id":1,"method":"tools/call","params":{"name":"search"}},{"method":"notifications/x"},7,
		{"id":2,"method":"tools/call","params":{"name":"expand_content","arguments":{"handle":"h_0"}}}]`)
	request := server.Expect(`"id":1`)
	server.Expect("notifications/x")
	client.Tell("cancelled", `"requestId":1`)
	server.Send(`[{"id":%s,"result":{%s}}]`, request.ID, large)
	if whole := client.Expect("Original intact", "unknown or has expired", "-32600"); len(whole.Batch) != 3 {
		t.Errorf("got %s", whole.Raw)
	}

	client, server = newRig(t, "strategy: raw").session(Options{})
	client.Send(`[{"id":1,"method":"tools/list"}]`)
	server.Expect(`[{"id":1,"method":"tools/list"}]`)
}

func TestResultsOfTasksAreShaped(t *testing.T) {
	client, server := newRig(t, "").listed()
	client.Ask(1, "tools/call", `"name":"search","task":{}`)
	server.Reply(server.Expect(), `"task":{"taskId":"old"}`)
	client.Expect(`{"task":{"taskId":"old"}}`)
	client.Ask(2, "tasks/result", `"taskId":"old"`)
	server.Reply(server.Expect(), `%s,"_meta":{"io.modelcontextprotocol/related-task":{"taskId":"old"}}`, large)
	client.Expect("Original intact", "related-task")

	client.Ask(3, "tools/call", `"name":"search",%s`, wiretest.Modern)
	server.Reply(server.Expect(), `"resultType":"task","taskId":"new","status":"working"`)
	client.Expect("working", "!content")
	client.Ask(4, "tasks/get", `"taskId":"new"`)
	server.Reply(server.Expect(), `"resultType":"complete","taskId":"new","status":"completed","result":{%s}`, large)
	client.Expect(`"status":"completed","result":{"content"`, "Original intact")
	server.Tell("tasks", `"taskId":"new","result":{%s}`, large)
	client.Expect("Original intact")

	client.Ask(5, "tasks/result", `"taskId":"of another process"`)
	server.Reply(server.Expect(), "%s", large)
	client.Expect(large)
}

func TestNothingIsClaimedThatTheHostWouldHaveSaved(t *testing.T) {
	r := newRig(t, "")
	client, server := r.listed()
	call := func(meta string) {
		client.Ask(1, "tools/call", `"name":"search","_meta":{%s}`, meta)
		server.Reply(server.Expect(), "%s", content(prose(1500)))
		client.Expect("Original intact")
	}
	call(`"` + wire.MetaClientInfo + `":{"name":"codex-mcp-client"}`)
	client.Ask(2, "initialize", `"clientInfo":{"name":"claude-code"}`)
	server.Expect()
	call("")
	entries := r.entries()
	if codex := entries[1]; codex.Host != "codex" || codex.Spilled || codex.Original <= codex.Shown {
		t.Errorf("%+v", codex)
	}
	if claude := entries[2]; claude.Host != "claude-code" || !claude.Spilled || claude.Original != claude.Shown || claude.Savings != nil {
		t.Errorf("%+v", claude)
	}
}

func TestNothingIsClaimedForAnImageOrForMoreThanAContext(t *testing.T) {
	r := newRig(t, "strategy: preview")
	image, err := strategies.ParseResult(fmt.Appendf(nil, `{"content":[{"type":"image","mimeType":"image/png","data":%q}]}`, strings.Repeat("iVBORw0KGgo", 9000)))
	must(t, err)
	r.Shape(Caller{}, strategies.Call{Server: "shop"}, image)
	if flood := r.Shape(Caller{}, strategies.Call{Server: "shop"}, strategies.TextResult(prose(contextBytes/40))); !flood.Changed {
		t.Errorf("the flood was not shortened: %v", flood.Err)
	}
	entries := r.entries()
	if len(entries) != 2 {
		t.Fatalf("%d entries", len(entries))
	}
	for _, e := range entries {
		if e.Original != e.Shown || e.Savings != nil {
			t.Errorf("booked %+v", e)
		}
	}
}

func TestRedactionCoversWhatNoStrategySees(t *testing.T) {
	r := newRig(t, "redact: true")
	client, server := r.listed()
	for _, reply := range []string{
		`"result":{` + content(secret+"\n"+prose(300)) + `}`,
		`"error":{"code":1,"message":"` + secret + `"}`,
		`"result":{"content":"` + secret + `"}`,
		`"result":"` + secret + `"`,
	} {
		client.Ask(1, "tools/call", `"name":"search"`)
		server.Expect()
		client.Tell("cancelled", `"requestId":1`)
		server.Expect()
		server.Send(`{"id":1,%s}`, reply)
		client.Expect(`"id":1`, "!made0up")
	}
	client.Ask(2, "tasks/result", `"taskId":"of another process"`)
	server.Reply(server.Expect(), "%s", content(secret))
	client.Expect("REDACTED")
}

// faulty is a strategy that runs fault in place of shaping a result.
type faulty struct {
	strategies.Strategy
	fault func()
}

func (f faulty) ShapeResult(strategies.Call, strategies.Result) strategies.Shaped {
	f.fault()
	return strategies.Shaped{}
}

func TestAFaultyStrategyLetsTheOriginalThroughUnlessItRedacts(t *testing.T) {
	for _, fault := range []func(){func() { panic("oops") }, func() { <-t.Context().Done() }} {
		for policy, want := range map[string]string{"": large, "redact: true": "withheld"} {
			r := newRig(t, policy)
			bind := r.bind
			r.timeLimit, r.bind = 10*time.Millisecond, func(env strategies.Env) strategies.Strategy { return faulty{bind(env), fault} }
			client, server := r.listed()
			for id := range 2 {
				client.Ask(id, "tools/call", `"name":"search"`)
				server.Reply(server.Expect(), "%s", large)
				client.Expect(want)
			}
			if len(r.warnings) != 1 {
				t.Errorf("warnings: %v", r.warnings)
			}
		}
	}
}

func TestExtraToolsAreAnsweredInProcess(t *testing.T) {
	extra := mcp.NewServer(&mcp.Implementation{Name: "extra"}, nil)
	mcp.AddTool(extra, &mcp.Tool{Name: "get_time"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "noon"}}}, nil, nil
	})
	client, server := newRig(t, "strategy: raw").session(Options{Extra: extra})
	client.Ask(1, "tools/list", "")
	server.Reply(server.Expect(), `"tools":[%s]`, searchTool)
	client.Expect(searchTool, `"get_time"`, "!expand_content")
	client.Ask(2, "tools/call", `"name":"get_time"`)
	client.Expect("noon")
}

func TestTheLastRepliesOutliveTheServer(t *testing.T) {
	client, server := newRig(t, "").listed()
	client.Ask(1, "tools/call", `"name":"search"`)
	server.Reply(server.Expect(), "%s", large)
	server.Close()
	client.Expect("Original intact")
	if m, err := client.Read(); err == nil {
		t.Errorf("got %s, want the end", m.Raw)
	}
}

func TestAClientThatStopsReadingStopsTheServer(t *testing.T) {
	const calls = 200
	client, server := newRig(t, "strategy: raw").session(Options{})
	var written atomic.Int64
	result := fmt.Appendf(nil, `{"content":[{"type":"image","data":%q}]}`, strings.Repeat("A", workBytes/32))
	requests := make([]*wire.Message, calls)
	for i := range requests {
		client.Ask(i, "tools/call", `"name":"search"`)
		requests[i] = server.Expect()
	}
	go func() {
		for _, request := range requests {
			_ = server.Write(&wire.Message{Raw: result, ID: request.ID, Result: result})
			written.Add(1)
		}
	}()
	for seen := int64(-1); seen != written.Load(); time.Sleep(100 * time.Millisecond) {
		seen = written.Load()
	}
	if written.Load() > calls/2 {
		t.Errorf("the proxy took %d results that nobody reads", written.Load())
	}
	for range calls {
		client.Expect()
	}
}

func TestTheShellHintIsBooked(t *testing.T) {
	r, text := newRig(t, ""), prose(2000)
	view := r.Shape(Caller{InShell: true}, strategies.Call{Server: "builtin"}, strategies.TextResult(text)).Result.Text()
	if e := r.entries()[0]; !strings.HasSuffix(view, "--query WORDS]") || e.Shown != count(view) || e.Original != count(text) {
		t.Errorf("%d tokens became %d, booked as %+v", count(text), count(view), e)
	}
}

func TestTheDoctorsListIsNotBooked(t *testing.T) {
	r := newRig(t, "")
	client, server := r.session(Options{})
	client.Ask(0, "initialize", `"clientInfo":{"name":"tare-doctor"}`)
	server.Expect()
	client.Ask(1, "tools/list", "")
	server.Reply(server.Expect(), `"tools":[%s]`, searchTool)
	if client.Expect("expand_content"); len(r.entries()) > 0 {
		t.Errorf("booked %+v", r.entries())
	}
}
