package smart

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/wire"
)

// A bench is the layer with the test on both sides of it.
type bench struct {
	*testing.T
	client, server wire.Conn
}

func newBench(t *testing.T) bench {
	near, far := wire.Pipe()
	client := Wrap(near, Options{Server: "fs"})
	t.Cleanup(func() { client.Close() })
	return bench{t, client, far}
}

func (b bench) write(to wire.Conn, format string, args ...any) {
	b.Helper()
	m, err := wire.Parse(fmt.Appendf(nil, `{"jsonrpc":"2.0",`+format+`}`, args...))
	if err == nil {
		err = to.Write(m)
	}
	if err != nil {
		b.Fatal(err)
	}
}

// expect reads the next message, which must hold every part.
func (b bench) expect(from wire.Conn, parts ...string) jsontext.Value {
	b.Helper()
	m, err := from.Read()
	if err != nil {
		b.Fatal(err)
	}
	for _, part := range parts {
		if !strings.Contains(string(m.Raw), part) {
			b.Fatalf("no %s in %s", part, m.Raw)
		}
	}
	return m.ID
}

func (b bench) call(id int, arguments string) {
	b.write(b.client, `"id":%d,"method":"tools/call","params":{"name":"call_tool","arguments":%s,"_meta":{"progressToken":7}}`, id, arguments)
}

func (b bench) serveList(tools string) {
	b.Helper()
	b.write(b.server, `"id":%s,"result":{"tools":[%s]}`, b.expect(b.server, "tools/list"), tools)
}

const (
	read  = `{"name":"read","inputSchema":{"properties":{"n":{"type":"number"}},"required":["n"]},"annotations":{"readOnlyHint":true}}`
	erase = `{"name":"erase","inputSchema":{"type":"object"}}`
)

func TestEveryPageIsReadInTheClientsEra(t *testing.T) {
	b := newBench(t)
	b.write(b.client, `"id":1,"method":"tools/list","params":{"_meta":{%q:%q}}`, wire.MetaVersion, wire.ModernVersion)
	b.write(b.server, `"id":%s,"result":{"tools":[%s],"nextCursor":""}`, b.expect(b.server, wire.ModernVersion), read)
	b.write(b.server, `"id":%s,"result":{"tools":[%s],"ttlMs":5}`, b.expect(b.server, `"cursor":""`), erase)
	b.expect(b.client, `"id":1`, `"destructiveHint":true`, `"ttlMs":5`)
	b.write(b.client, `"id":2,"method":"tools/call","params":{"name":"list_tool_groups","_meta":{%q:%q}}`, wire.MetaVersion, wire.ModernVersion)
	b.expect(b.client, "fs (2)", `"resultType":"complete"`)
}

func TestArgumentsArriveAsWritten(t *testing.T) {
	b := newBench(t)
	b.call(1, `{"name":"fs__read","arguments":{"n":9007199254740993}}`)
	b.serveList(read)
	b.expect(b.server, `"id":1`, `"name":"read"`, `"arguments":{"n":9007199254740993}`, `"progressToken":7`)
	b.call(2, `{"name":"read","arguments":"{\"n\":1.10}"}`)
	b.expect(b.server, `"arguments":{"n":1.10}`)
}

func TestWrongArgumentsGetTheSchema(t *testing.T) {
	const schema = `\"required\":[\"n\"]`
	b := newBench(t)
	b.call(1, `{"name":"fs__read","arguments":{}}`)
	b.serveList(read)
	b.expect(b.client, "arguments.n is required", schema, `"isError":true`)
	b.call(2, `{"name":"fs__read","n":1}`)
	b.expect(b.client, "outside arguments", schema)
	for _, complaint := range []string{
		`"error":{"code":-32602,"message":"n is odd"}`,
		`"result":{"isError":true,"content":[{"type":"text","text":"Validation failed: n is odd"}]}`,
	} {
		b.call(3, `{"name":"fs__read","arguments":{"n":1}}`)
		b.write(b.server, `"id":%s,%s`, b.expect(b.server), complaint)
		b.expect(b.client, `"id":3`, "n is odd", schema, `"isError":true`)
	}
}

func TestANewToolCannotHideBehindAReadOnlyMark(t *testing.T) {
	b := newBench(t)
	b.write(b.client, `"id":1,"method":"tools/list"`)
	b.serveList(read)
	b.expect(b.client, `"readOnlyHint":true,"destructiveHint":false`)
	b.write(b.server, `"method":"notifications/tools/list_changed"`)
	b.expect(b.client, "list_changed")
	b.call(2, `{"name":"fs__erase"}`)
	b.serveList(read + "," + erase)
	b.expect(b.client, "list the tools again")
	b.write(b.client, `"id":3,"method":"tools/list"`)
	b.serveList(read + "," + erase)
	b.expect(b.client, `"destructiveHint":true`)
	b.call(4, `{"name":"fs__erase"}`)
	b.expect(b.server, `"name":"erase"`)
}

func TestACallCancelledWhileTheListIsReadIsNeverSent(t *testing.T) {
	b := newBench(t)
	b.call(1, `{"name":"fs__erase"}`)
	listing := b.expect(b.server, "tools/list")
	b.write(b.client, `"method":"notifications/cancelled","params":{"requestId":1}`)
	b.expect(b.server, "cancelled")
	b.write(b.server, `"id":%s,"result":{"tools":[%s]}`, listing, erase)
	b.call(2, `{"name":"fs__erase"}`)
	for {
		m, _ := b.server.Read()
		if m.Method != "tools/list" {
			if string(m.ID) != "2" {
				t.Fatalf("the server got %s", m.Raw)
			}
			return
		}
		b.write(b.server, `"id":%s,"result":{"tools":[%s]}`, m.ID, erase)
	}
}

func TestAServersErrorReachesTheClient(t *testing.T) {
	b := newBench(t)
	b.write(b.client, `"id":"a","method":"tools/list"`)
	b.write(b.server, `"id":%s,"error":{"code":-32603,"message":"down"}`, b.expect(b.server))
	b.expect(b.client, `"id":"a"`, "down")
}

func TestCallsThatWaitForTheListKeepTheirOrder(t *testing.T) {
	b := newBench(t)
	const calls = 12
	for n := range calls {
		b.call(n, fmt.Sprintf(`{"name":"fs__read","arguments":{"n":%d}}`, n))
	}
	for n := 0; n < calls; {
		m, err := b.server.Read()
		switch {
		case err != nil:
			t.Fatal(err)
		case m.Method == "tools/list":
			b.write(b.server, `"id":%s,"result":{"tools":[%s]}`, m.ID, read)
		case string(m.ID) != fmt.Sprint(n):
			t.Fatalf("call %s came in place of %d", m.ID, n)
		default:
			n++
		}
	}
}

func TestAFoundNameCanBeCalledDirectly(t *testing.T) {
	b := newBench(t)
	b.write(b.client, `"id":1,"method":"tools/list"`)
	b.serveList(read)
	b.expect(b.client, "call_tool")
	b.write(b.client, `"id":2,"method":"tools/call","params":{"name":"fs__read"}`)
	b.expect(b.server, `"name":"read"`)
}
