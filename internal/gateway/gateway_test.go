package gateway

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tare/tare/internal/home/hometest"
	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/internal/wire/wiretest"
)

// A rig is a gateway whose client and servers the test plays.
type rig struct {
	*wiretest.Peer
	t       *testing.T
	gateway *Gateway
	dialled map[string]chan wire.Conn
}

const two = `"mcpServers":{"a":{"command":"a"},"b":{"command":"b"}}`

func newRig(t *testing.T, config string) *rig {
	hometest.Use(t)
	return again(t, config)
}

// again starts another session in the same home. A server named "broken" never starts.
func again(t *testing.T, config string) *rig {
	parsed, err := parse("c.json", "/c.json", "{"+config+"}")
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{t: t, dialled: map[string]chan wire.Conn{}}
	for _, server := range parsed.Servers {
		r.dialled[server.Name] = make(chan wire.Conn, 100)
	}
	r.gateway = New(parsed, Options{Warn: func(error) {}, Dial: func(name string, _ wire.Endpoint) (wire.Conn, error) {
		if name == "broken" {
			return nil, errors.New("no such command")
		}
		near, far := wire.Pipe()
		r.dialled[name] <- far
		return near, nil
	}})
	r.gateway.times = times{hello: time.Minute, patience: time.Minute, answer: time.Minute, start: time.Minute, minPause: time.Millisecond, maxPause: time.Minute}
	r.Peer = wiretest.New(t, r.gateway)
	return r
}

func (r *rig) started(name string) *wiretest.Peer {
	r.t.Helper()
	select {
	case conn := <-r.dialled[name]:
		return wiretest.New(r.t, conn)
	case <-time.After(time.Minute):
		r.t.Fatalf("%s was not started", name)
		return nil
	}
}

const oneTool = `"tools":[{"name":"t","inputSchema":{}}]`

// legacy plays the start of a legacy server with one tool.
func (r *rig) legacy(name, capabilities string) *wiretest.Peer {
	r.t.Helper()
	server := r.started(name)
	hello := server.Expect()
	if hello.Method == "server/discover" {
		server.Refuse(hello)
		hello = server.Expect()
	}
	server.Reply(hello, `"protocolVersion":"2025-11-25","capabilities":{"tools":{}%s},"instructions":"Be kind to %s."`, capabilities, name)
	server.Expect("initialized")
	server.Reply(server.Expect("tools/list"), oneTool)
	return server
}

// modern plays the start of a server that speaks only the modern era, and
// returns its open subscriptions/listen too.
func (r *rig) modern(name string) (*wiretest.Peer, *wire.Message) {
	r.t.Helper()
	server := r.started(name)
	hello := server.Expect()
	if hello.Method == "initialize" {
		server.Refuse(hello)
		hello = server.Expect()
	}
	server.Reply(hello, `"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}`)
	server.Reply(server.Expect("tools/list", wire.MetaCapabilities), `"tools":[{"name":"t","outputSchema":{"type":"array"}}]`)
	return server, server.Expect("subscriptions/listen", "toolsListChanged")
}

func (r *rig) initialize() {
	r.Ask(0, "initialize", `"protocolVersion":"2025-06-18","capabilities":{"sampling":{}},"clientInfo":{"name":"test"}`)
}

// pair returns two legacy servers behind a gateway that a legacy client has greeted.
func pair(t *testing.T, capabilities string) (r *rig, a, b *wiretest.Peer) {
	r = newRig(t, two)
	r.initialize()
	a, b = r.legacy("a", capabilities), r.legacy("b", capabilities)
	r.Expect(`"protocolVersion":"2025-06-18"`, `a__*:\nBe kind to a.`, "Be kind to b.")
	r.gateway.greet()
	for _, s := range r.gateway.servers {
		<-s.firstTools // it is up, so what follows does not race with its start
	}
	return r, a, b
}

func TestListsAreJoinedInOrderAndFollowChanges(t *testing.T) {
	r, a, _ := pair(t, "")
	r.Ask(1, "tools/list", "")
	r.Expect(`{"tools":[{"name":"a__t","inputSchema":{}},{"name":"b__t","inputSchema":{}}]}`)

	a.Tell("tools/list_changed", "")
	r.Expect("tools/list_changed")
	r.Ask(2, "tools/list", "")
	a.Reply(a.Expect("tools/list"), `"tools":[{"name":"x__y","n":1.10}],"nextCursor":""`)
	a.Reply(a.Expect(`"cursor":""`), `"tools":[{"name":"z"},{"name":"z"}],"nextCursor":""`)
	r.Expect(`[{"name":"a__x__y","n":1.10},{"name":"a__z"},{"name":"b__t"`, "!nextCursor")
	if server, tool := r.gateway.Locate("a__x__y"); server != "a" || string(tool.JSON()) != `{"name":"x__y","n":1.10}` {
		t.Errorf("located %s, %s", server, tool.JSON())
	}

	r.Ask(3, "prompts/list", "")
	r.Expect(`"prompts":[]`)
	r.Ask(4, "tools/list", `"cursor":"x"`)
	r.Expect("-32602")
	r.Ask(5, "vendor/x", "")
	r.Expect("-32601")
}

func TestCallsKeepTheirOrderProgressAndCancellation(t *testing.T) {
	r, a, b := pair(t, "")
	var requests []*wire.Message
	for id := range 50 {
		r.Ask(100+id, "tools/call", `"name":"a__t","arguments":{"n":%d},"_meta":{"progressToken":"p%[1]d"}`, id)
	}
	for id := range 50 {
		requests = append(requests, a.Expect(fmt.Sprintf(`"name":"t","arguments":{"n":%d}`, id)))
	}
	b.Tell("progress", `"progressToken":"p7","progress":666`)
	b.Ask(1, "ping", "")
	b.Expect(`"result":{}`)
	a.Tell("progress", `"progressToken":"p7","progress":1`)
	r.Expect(`"progressToken":"p7","progress":1`)
	r.Tell("cancelled", `"requestId":103`)
	a.Expect("cancelled", `"requestId":`+string(requests[3].ID))
	a.Reply(requests[3], "")
	a.Reply(requests[7], `"content":[],"big":9007199254740993`)
	r.Expect(`"id":107`, `"big":9007199254740993`)
	a.Send(`{"id":%s,"error":{"code":7,"message":"m","data":1.10}}`, requests[8].ID)
	r.Expect(`"id":108,"error":{"code":7,"message":"m","data":1.10}`)
}

func TestServersRequestsDoNotCollide(t *testing.T) {
	r, a, b := pair(t, "")
	a.Ask(1, "sampling/createMessage", `"from":"a","_meta":{"progressToken":1}`)
	fromA := r.Expect(`"from":"a"`)
	b.Ask(1, "elicitation/create", `"from":"b","_meta":{"progressToken":1}`)
	fromB := r.Expect(`"from":"b"`)
	r.Tell("progress", `"progressToken":%s`, fromB.Param("_meta", "progressToken"))
	b.Expect(`"progressToken":1`)
	r.Reply(fromB, `"to":"b"`)
	b.Expect(`"id":1`, `"to":"b"`)
	a.Tell("cancelled", `"requestId":1`)
	r.Expect(`"requestId":` + string(fromA.ID))
	a.Ask(2, "roots/list", "")
	r.Refuse(r.Expect("roots/list"))
	a.Expect(`"id":2`, "-32601")
}

func TestAllowAndDenyListsBindCallsToo(t *testing.T) {
	r := newRig(t, `"deny":["*_all"],"mcpServers":{"a":{"command":"a","allow":["get*"],"deny":["a__get/key"]}}`)
	r.Ask(1, "tools/list", "")
	a := r.started("a")
	a.Reply(a.Expect("initialize"), "")
	a.Expect("initialized")
	a.Reply(a.Expect("tools/list"), `"tools":[{"name":"get"},{"name":"get_all"},{"name":"get/key"},{"name":"put"}]`)
	r.Expect(`[{"name":"a__get"}]`)
	for _, name := range []string{"a__get_all", "a__get/key", "a__put", "a__unlisted", "put", "c__get"} {
		r.Ask(2, "tools/call", `"name":%q`, name)
		r.Expect("-32602")
	}
	r.Ask(3, "tools/call", `"name":"a__put","name":"a__get"`)
	a.Expect(`"name":"get"`, "!put")
}

func TestACrashedServerIsRestartedAndItsCallIsNotRepeated(t *testing.T) {
	r, a, b := pair(t, `,"logging":{}`)
	r.Ask(1, "logging/setLevel", `"level":"debug"`)
	a.Reply(a.Expect("debug"), "")
	b.Reply(b.Expect("debug"), "")
	r.Expect(`"id":1`)
	r.Ask(2, "tools/call", `"name":"a__t","arguments":{"first":1}`)
	a.Expect("first")
	a.Close()
	r.Expect(`"id":2`, `"isError":true`, "not sent again")
	r.Ask(3, "tools/call", `"name":"b__t"`)
	b.Reply(b.Expect(), "")
	r.Expect(`"id":3`)

	a = r.legacy("a", `,"logging":{}`)
	a.Expect("debug")
	r.Ask(4, "tools/call", `"name":"a__t","arguments":{"second":1}`)
	a.Expect("second")
}

func TestASlowOrBrokenServerHarmsNoOther(t *testing.T) {
	r := newRig(t, `"mcpServers":{"slow":{"command":"s"},"broken":{"command":"x"},"a":{"command":"a"}}`)
	r.gateway.times.hello, r.gateway.times.patience = 0, 50*time.Millisecond
	r.initialize()
	r.Expect("serverInfo")
	a := r.legacy("a", "")
	r.Ask(1, "tools/call", `"name":"slow__t"`)
	r.Ask(2, "tools/call", `"name":"broken__t"`)
	r.Expect(`"id":2`, "no such command", "nothing was sent")
	r.Ask(3, "tools/call", `"name":"a__t"`)
	a.Reply(a.Expect(), "")
	r.Expect(`"id":3`)
	r.Ask(4, "tools/list", "")
	r.Expect("a__t", "!slow")

	slow := r.legacy("slow", "")
	r.Expect("tools/list_changed")
	slow.Reply(slow.Expect("tools/call"), "")
	r.Expect(`"id":1`)
}

func TestASlowListIsAnnouncedWhenItComes(t *testing.T) {
	r := newRig(t, `"mcpServers":{"a":{"command":"a"}}`)
	r.gateway.times.answer = 10 * time.Millisecond
	r.Ask(1, "prompts/list", "")
	a := r.legacy("a", `,"prompts":{}`)
	r.Expect(`"prompts":[]`)
	a.Reply(a.Expect("prompts/list"), `"prompts":[{"name":"p"}]`)
	r.Expect("prompts/list_changed")
}

func TestRestartsBackOff(t *testing.T) {
	r := newRig(t, `"mcpServers":{"a":{"command":"a"}}`)
	r.Ask(1, "ping", "")
	began := time.Now()
	for range 8 {
		r.started("a").Close()
	}
	if took, least := time.Since(began), 127*time.Millisecond; took < least {
		t.Errorf("seven pauses from 1 ms took %v, want %v or more", took, least)
	}
}

func TestALazyServerStartsWhenItIsFirstNeeded(t *testing.T) {
	r := newRig(t, `"lazy":true,`+two)
	r.Ask(1, "tools/list", "")
	r.legacy("a", "")
	r.legacy("b", "")
	r.Expect("a__t", "b__t")
	r.Close()

	r = again(t, `"lazy":true,`+two)
	r.initialize()
	r.Expect("Be kind to a.")
	r.Ask(1, "tools/list", "")
	r.Expect("a__t", "b__t")
	r.Ask(2, "resources/list", "")
	r.Expect(`"resources":[]`)
	if cached := r.gateway.config.CachedTools(); len(cached) != 2 || cached[1].Name != "b__t" {
		t.Errorf("cached: %v", cached)
	}
	r.Ask(3, "tools/call", `"name":"b__t"`)
	r.legacy("b", "").Expect("tools/call")
	if len(r.dialled["a"]) > 0 {
		t.Error("a was started")
	}

	r = again(t, `"lazy":true,`+strings.Replace(two, `"command":"a"`, `"command":"a","args":["v2"]`, 1))
	r.Ask(1, "ping", "")
	r.started("a")
}

func TestResourcesLeadToTheirServers(t *testing.T) {
	r, a, b := pair(t, `,"resources":{"subscribe":true}`)
	// Whatever lists the gateway asks for come first.
	serve := func(server *wiretest.Peer, own, method string) *wire.Message {
		for {
			switch m := server.Expect(); m.Method {
			case method:
				return m
			case "resources/list":
				server.Reply(m, `"resources":[{"uri":"x://same","name":"n"},{"uri":"x://%s","name":"n"}]`, own)
			default:
				server.Reply(m, `"resourceTemplates":[{"uriTemplate":"%s://rows/{id}","name":"n"}]`, own)
			}
		}
	}
	r.Ask(1, "resources/list", "")
	for own, server := range map[string]*wiretest.Peer{"a": a, "b": b} {
		server.Reply(server.Expect(), `"resources":[{"uri":"x://same","name":"n"},{"uri":"x://%s","name":"n"}]`, own)
	}
	r.Expect(`{"uri":"x://same","name":"a__n"}`, `{"uri":"tare://b/x://same","name":"b__n"}`, `"x://b"`)

	r.Ask(2, "resources/read", `"uri":"tare://b/x://same"`)
	b.Reply(b.Expect(`"uri":"x://same"`), `"contents":[{"uri":"x://same"}]`)
	r.Expect(`"uri":"tare://b/x://same"`)

	r.Ask(3, "tools/call", `"name":"b__t"`)
	b.Reply(b.Expect(), `"content":[{"type":"resource_link","uri":"x://same"},{"type":"resource_link","uri":"x://made"}]`)
	r.Expect(`"tare://b/x://same"`, `"x://made"`)
	r.Ask(4, "resources/subscribe", `"uri":"x://made"`)
	b.Reply(b.Expect("resources/subscribe"), "")
	r.Expect(`"id":4,"result"`)
	a.Tell("resources/updated", `"uri":"x://made","from":"a"`)
	b.Tell("resources/updated", `"uri":"x://made","from":"b"`)
	r.Expect(`"from":"b"`)
	r.Ask(5, "resources/unsubscribe", `"uri":"x://made"`)
	b.Reply(b.Expect("resources/unsubscribe"), "")
	r.Expect(`"id":5`)

	r.Ask(6, "resources/read", `"uri":"b://rows/7"`)
	go func() { a.Reply(serve(a, "a", "resources/templates/list"), "") }()
	b.Reply(serve(b, "b", "resources/read"), `"contents":[]`)
	r.Expect(`"id":6,"result"`)
}

func TestTaskIdsNameTheirServer(t *testing.T) {
	r, _, b := pair(t, "")
	r.Ask(1, "tools/call", `"name":"b__t","task":{}`)
	b.Reply(b.Expect(`"task":{}`), `"task":{"taskId":"7"}`)
	r.Expect(`"taskId":"b__7"`)
	b.Tell("tasks/status", `"taskId":"7"`)
	r.Expect(`"taskId":"b__7"`)
	r.Ask(2, "tasks/result", `"taskId":"b__7"`)
	b.Reply(b.Expect(`"taskId":"7"`), `"structuredContent":{"taskId":"data"},"_meta":{%q:{"taskId":"7"}}`, metaTask)
	r.Expect(`"taskId":"b__7"`, `"taskId":"data"`)
}

func TestALegacyClientAnswersAModernServer(t *testing.T) {
	r := newRig(t, `"mcpServers":{"a":{"command":"a"}}`)
	r.initialize()
	a, listen := r.modern("a")
	r.Expect("serverInfo")
	r.Ask(1, "tools/list", "")
	r.Expect("a__t", "!outputSchema")

	r.Ask(2, "tools/call", `"name":"a__t"`)
	a.Reply(a.Expect(`"sampling":{}`, `{"name":"test"}`),
		`"resultType":"input_required","inputRequests":{"k":{"method":"elicitation/create","params":{"message":"m"}}},"requestState":"s"`)
	r.Reply(r.Expect("elicitation/create", `"message":"m"`), `"action":"accept"`)
	a.Reply(a.Expect(`"inputResponses":{"k":{"action":"accept"}},"requestState":"s"`), `"resultType":"complete","content":[],"structuredContent":[1]`)
	r.Expect(`"id":2`, `"text":"[1]"`, "!structuredContent")

	a.Tell("tools/list_changed", `"_meta":{%q:%s}`, wire.MetaSubscription, listen.ID)
	r.Expect("list_changed", "!subscriptionId")
}

func TestAModernClientAnswersALegacyServer(t *testing.T) {
	r := newRig(t, `"mcpServers":{"a":{"command":"a"}}`)
	r.Ask(0, "server/discover", wiretest.Modern)
	a := r.legacy("a", "")
	r.Expect(`"supportedVersions":["2026-07-28"`, `"resultType":"complete"`, `"cacheScope":"private"`)
	r.Ask(1, "subscriptions/listen", `"notifications":{"toolsListChanged":true},%s`, wiretest.Modern)
	r.Expect("acknowledged", `subscriptionId":1`)
	a.Tell("prompts/list_changed", "")
	a.Tell("message", `"data":"nobody asked"`)
	a.Tell("tools/list_changed", "")
	r.Expect("tools/list_changed", `subscriptionId":1`)

	a.Ask(7, "roots/list", "")
	a.Expect(`"id":7,"error"`)

	withToken := func(token string) string {
		return strings.Replace(wiretest.Modern, "{", `{"progressToken":"`+token+`",`, 1)
	}
	r.Ask(2, "tools/call", `"name":"a__t",%s`, withToken("first"))
	call := a.Expect("tools/call", "!"+wire.MetaVersion)
	a.Ask(8, "elicitation/create", `"message":"m"`)
	interim, _ := jsontree.ParseObject(r.Expect(`"id":2`, "input_required", `"params":{"message":"m"}`).Result)
	retry := fmt.Sprintf(`"name":"a__t","requestState":%s,"inputResponses":{"input":{"action":"accept"}},%s`, interim.Get("requestState"), withToken("second"))
	r.Ask(3, "tools/call", "%s", retry)
	a.Expect(`"id":8,"result":{"action":"accept"}`)
	a.Tell("progress", `"progressToken":"first"`)
	r.Expect(`"progressToken":"second"`)
	a.Reply(call, `"content":[]`)
	r.Expect(`"id":3`, `"resultType":"complete"`)

	// Repeating the last round must not run the tool again.
	r.Ask(4, "tools/call", "%s", retry)
	r.Expect(`"id":4`, "-32602")
	r.Ask(5, "tools/list", "%s", strings.Replace(wiretest.Modern, "2026", "2099", 1))
	r.Expect("-32022", `"supported":["2026-07-28"`)
}

func TestALegacyServerMayIgnoreOrDieOfDiscover(t *testing.T) {
	r := newRig(t, two)
	r.gateway.times.answer = 10 * time.Millisecond
	r.Ask(1, "ping", wiretest.Modern)
	a := r.started("a")
	for a.Expect().Method != "initialize" {
	}
	b := r.started("b")
	b.Expect("server/discover")
	b.Close()
	r.started("b").Expect()
}

func TestACallWithoutAnIDReachesNoServer(t *testing.T) {
	r, a, _ := pair(t, "")
	r.Ask(1, "tools/list", "")
	r.Expect("b__t")
	for range 10 {
		_ = r.gateway.Write(wire.NewNotification("tools/call", []byte(`{"name":"t"}`)))
	}
	for range 2 {
		_ = r.gateway.Write(wire.NewNotification("notifications/roots/list_changed", nil))
		a.Expect("roots/list_changed")
	}
}
