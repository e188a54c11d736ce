package wire

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	"github.com/tare/tare/internal/jsontree"
	_ "github.com/tare/tare/internal/seeded"
)

func parsed(text string) *Message {
	m, _ := Parse([]byte(text))
	return m
}

func TestWithKeepsEveryOtherValue(t *testing.T) {
	m := parsed(`{"x":[1.10],"id":9007199254740993,"method":"m","params":{"b":"\u00e9","a":1e3}}`)
	got := m.With(jsontext.Value("1"), "params", "_meta", "k")
	const want = `{"x":[1.10],"id":9007199254740993,"method":"m","params":{"b":"\u00e9","a":1e3,"_meta":{"k":1}}}`
	if string(got.Raw) != want || string(got.Param("_meta", "k")) != "1" || m.Param("_meta") != nil {
		t.Errorf("got %s from %s", got.Raw, m.Raw)
	}
}

func TestParseReply(t *testing.T) {
	deep := strings.Repeat("[", 20000) + strings.Repeat("]", 20000)
	for line, wantID := range map[string]string{
		`Listening on stdio`:      "banner",
		`{"level":"info","id":4}`: "banner",
		`[INFO] ready`:            "banner",
		`[]`:                      "banner",
		`{"jsonrpc":"2.0","id":null,"error":{}} `:        "null",
		`{"jsonrpc":"2.0","id":1.5,"result":NaN}`:        "1.5",
		`{"result":` + deep + `,"jsonrpc":"2.0","id":7}`: "7",
	} {
		m, isRPC := parseReply([]byte(line))
		if isRPC == (wantID == "banner") || isRPC && string(m.ID) != wantID || string(m.Raw) != line {
			t.Errorf("%.60s: id %s, isRPC %v", line, m.ID, isRPC)
		}
	}
}

func TestStdioIsByteTransparent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line := rapid.OneOf(
			rapid.StringMatching(` ?\{"id" ?: ?[0-9]{1,30}\.10, ?"x":"\\ud800"\}[ \r]?`),
			rapid.StringMatching(`x[^\n]*`),
			rapid.Just(strings.Repeat("long", bufferSize/2)))
		in := strings.Join(rapid.SliceOfN(line, 1, 5).Draw(t, "lines"), "\n") + "\n"
		var out bytes.Buffer
		conn := Stdio(io.NopCloser(strings.NewReader(in)), &out, io.Discard)
		for m, err := conn.Read(); err == nil; m, err = conn.Read() {
			_ = conn.Write(m)
		}
		if out.String() != in {
			t.Fatalf("got %q", &out)
		}
	})
}

// filler yields one byte without end.
type filler struct{}

func (filler) Read(p []byte) (int, error) {
	return copy(p, bytes.Repeat([]byte("x"), len(p))), nil
}

func TestMessageLimit(t *testing.T) {
	const next = `{"jsonrpc":"2.0","method":"next"}`
	for _, c := range []struct {
		head, tail string
		size       int64
		read, sent string
	}{
		{`{"id":1,"result":"`, `"}`, 64 << 20, `{"id":1,"result":"xxx`, ""},
		{`{"result":"`, `","jsonrpc":"2.0","id":2}`, MaxMessage, `{"jsonrpc":"2.0","id":2,"error"`, ""},
		{`{"id":3,"method":"m","params":"`, `"}`, MaxMessage, next, `{"jsonrpc":"2.0","id":3,"error"`},
	} {
		in := io.MultiReader(strings.NewReader(c.head), io.LimitReader(filler{}, c.size), strings.NewReader(c.tail+"\n"+next+"\n"))
		var sent, warnings strings.Builder
		m, err := Stdio(io.NopCloser(in), &sent, &warnings).Read()
		if err != nil || !bytes.HasPrefix(m.Raw, []byte(c.read)) || !strings.HasPrefix(sent.String(), c.sent) {
			t.Fatalf("%s: %v; read %.80s, sent %.80s", c.head, err, m.Raw, &sent)
		}
		if strings.Contains(warnings.String(), "limit of 128 MiB") != (c.size == MaxMessage) {
			t.Errorf("%s: warned %q", c.head, &warnings)
		}
	}
}

func TestAnOverlongLineTakesBoundedMemory(t *testing.T) {
	line, err := readLine(bufio.NewReaderSize(io.LimitReader(filler{}, 1<<20), 16), 100)
	if !errors.Is(err, errTooLarge) || len(line) > 100 {
		t.Errorf("kept %d bytes, with %v", len(line), err)
	}
}

func TestEvents(t *testing.T) {
	const stream = "\uFEFFretry: 5\r\nid: 1\r\ndata:\r\n\r\n: note\n\nevent: endpoint\ndata: a\ndata:b\nid: 2\n\nid: 3\ndata: torn"
	var reader eventReader
	var got []event
	err := reader.each(strings.NewReader(stream), func(e event) { got = append(got, e) })
	if !errors.Is(err, io.EOF) || len(got) != 1 || got[0].name != "endpoint" || string(got[0].data) != "a\nb" || reader.lastID != "2" || reader.retry.Milliseconds() != 5 {
		t.Errorf("got %q, %+v, %v", got, reader, err)
	}
}

func TestMirroredHeadersPassTheirCheck(t *testing.T) {
	var ms mirrors
	ms.learn(parsed(`{"id":1,"result":{"tools":[{"name":"t","inputSchema":{"properties":{"other":true,"a":{"properties":{"b":{"x-mcp-header":"Region"}}}}}}]}}`))
	call := parsed(`{"id":1,"method":"tools/call","params":{"name":"t"}}`)
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.OneOf(rapid.String(), rapid.Just("=?base64?eA==?=")).Draw(t, "value")
		header := http.Header{}
		request := call.With(jsontree.Quote(value), "params", "arguments", "a", "b")
		ms.set(header, request)
		if err := ms.check(header, request); err != nil || strings.ContainsAny(header.Get("Mcp-Param-Region"), "\r\n") {
			t.Fatalf("%v: %v", header, err)
		}
		if ms.check(header, call.With(jsontree.Quote(value+"x"), "params", "arguments", "a", "b")) == nil {
			t.Fatalf("%v passes for another value", header)
		}
	})
}

func TestName(t *testing.T) {
	for command, want := range map[string]string{
		"npx -y @modelcontextprotocol/server-filesystem@1.2 /data": "filesystem",
		"npx @playwright/mcp@latest --headless":                    "playwright",
		"uvx mcp-server-git==0.6":                                  "git",
		"/usr/local/bin/node /srv/weather/dist/index.js":           "weather",
		"docker run -i --rm -e TOKEN ghcr.io/o/github-mcp-server":  "github",
		"/opt/env/bin/python3.12 -m mcp_server_time":               "time",
		`C:\tools\gopls.exe mcp`:                                   "gopls",
		"env KEY=abc sh -c secret":                                 "server",
	} {
		if got := (Endpoint{Command: strings.Fields(command)}).Name(); got != want {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
}

func TestExpand(t *testing.T) {
	t.Setenv("SET", "${SET}")
	if got, err := Expand("$SET ${SET} ${UNSET:-d} ${"); got != "$SET ${SET} d ${" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func FuzzMessage(f *testing.F) {
	f.Add([]byte(`{"jsonrpc":"2.0","id":"a","method":"tools/call","params":{"name":"t","_meta":{"progressToken":1}}}`))
	f.Add([]byte(`[{"id":1,"result":{"tools":[{"x-mcp-header":1}]}},2]`))
	f.Add([]byte(`{"result":NaN,"id":1}`))
	f.Fuzz(func(t *testing.T, raw []byte) {
		m, _ := parseReply(raw)
		if !bytes.Equal(m.Raw, raw) {
			t.Fatalf("became %q", m.Raw)
		}
		var ms mirrors
		ms.learn(m)
		ms.set(http.Header{}, m)
		if refusal := NewError(m.ID, CodeInternal, "%s", m.Method); refusal.Failure() == nil {
			t.Fatalf("cannot be answered: %q", refusal.Raw)
		}
		if changed := m.With(jsontext.Value("1"), "id"); string(changed.ID) != "1" {
			t.Fatalf("with another id: %q", changed.Raw)
		}
	})
}

func FuzzEvents(f *testing.F) {
	f.Add([]byte("id: 1\nretry: 10\ndata: {\ndata: }\r\n\r\n"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		_ = new(eventReader).each(bytes.NewReader(stream), func(e event) {
			var framed bytes.Buffer
			var again []byte
			_ = writeEvent(&framed, &Message{Raw: e.data})
			_ = new(eventReader).each(&framed, func(e event) { again = e.data })
			if !bytes.Equal(again, withoutBreaks(e.data)) {
				t.Fatalf("%q came back as %q", e.data, again)
			}
		})
	})
}
