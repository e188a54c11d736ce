package wire

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/home/hometest"
)

func TestAdmit(t *testing.T) {
	local := &Listener{isLoopback: true}
	open := &Listener{identities: map[string]bool{identityOf("right"): true}}
	for _, c := range []struct {
		listener            *Listener
		host, origin, token string
		want                int
	}{
		{local, "127.0.0.1:80", "", "", 200},
		{local, "[::1]:80", "http://localhost:6274", "", 200},
		{local, "other.example", "http://other.example", "", 403},
		{local, "localhost.example", "", "", 403},
		{local, "localhost", "https://other.example", "", 403},
		{local, "localhost", "null", "", 403},
		{open, "tare.example", "", "", 401},
		{open, "tare.example", "", "wrong", 401},
		{open, "tare.example", "https://other.example", "right", 403},
		{open, "tare.example", "", "right", 200},
	} {
		r, w := httptest.NewRequest(http.MethodPost, "/mcp", nil), httptest.NewRecorder()
		r.Host = c.host
		r.Header.Set("Origin", c.origin)
		r.Header.Set("Authorization", strings.TrimSpace("Bearer "+c.token))
		if _, ok := c.listener.admit(w, r); w.Code != c.want || ok != (c.want == 200) {
			t.Errorf("%+v: got %d", c, w.Code)
		}
	}
}

// listen serves a server in memory, which is given each Conn.
func listen(t *testing.T, serve func(Conn)) string {
	l, err := Listen("0", nil)
	if err != nil {
		t.Fatal(err)
	}
	var serving sync.WaitGroup
	t.Cleanup(serving.Wait)
	serving.Go(func() {
		_ = l.Serve(t.Context(), func(string) (Conn, error) {
			near, far := Pipe()
			go serve(far)
			return near, nil
		}, io.Discard)
	})
	return l.URL()
}

func dial(t *testing.T, e Endpoint) Conn {
	hometest.Use(t)
	e.Stderr = io.Discard
	conn, err := e.Dial()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	return conn
}

func expect(t *testing.T, conn Conn, want string) {
	t.Helper()
	if m, err := conn.Read(); err != nil {
		t.Fatalf("got %v, want %s", err, want)
	} else if !strings.Contains(string(m.Raw), want) {
		t.Fatalf("got %s, want %s", m.Raw, want)
	}
}

func answerAll(conn Conn) {
	for m, err := conn.Read(); err == nil; m, err = conn.Read() {
		if m.Method == "crash" {
			conn.Close()
		} else if m.IsRequest() {
			_ = conn.Write(NewResponse(m.ID, jsontext.Value(`{"protocolVersion":"2025-11-25"}`)))
		}
	}
}

var initialize = parsed(`{"jsonrpc":"2.0","id":0,"method":"initialize"}`)

func TestModernClientsWithEqualIDsAreKeptApart(t *testing.T) {
	url := listen(t, func(conn Conn) {
		a, _ := conn.Read()
		b, _ := conn.Read()
		for _, m := range []*Message{b, a} {
			_ = conn.Write(NewNotification("notifications/progress", nil).With(m.Param("_meta", "progressToken"), "params", "progressToken").With(m.Param("who"), "params", "who"))
			_ = conn.Write(NewResponse(m.ID, m.Param("who")))
		}
	})
	clients := []Conn{dial(t, Endpoint{URL: url}), dial(t, Endpoint{URL: url})}
	for i, client := range clients {
		_ = client.Write(parsed(fmt.Sprintf(`{"id":9007199254740993,"method":"m","params":{"who":%d,"_meta":{"progressToken":"p",%q:%q}}}`, i, MetaVersion, ModernVersion)))
	}
	for i, client := range clients {
		expect(t, client, fmt.Sprintf(`{"progressToken":"p","who":%d}`, i))
		expect(t, client, fmt.Sprintf(`"id":9007199254740993,"result":%d`, i))
	}
}

func TestACrashedSessionIsAnsweredAndRenewed(t *testing.T) {
	var started atomic.Int32
	client := dial(t, Endpoint{URL: listen(t, func(conn Conn) {
		started.Add(1)
		answerAll(conn)
	})})
	_ = client.Write(initialize)
	expect(t, client, `"id":0,"result"`)
	_ = client.Write(parsed(`{"id":1,"method":"crash"}`))
	expect(t, client, `"id":1,"error"`)
	_ = client.Write(parsed(`{"id":2,"method":"ping"}`))
	expect(t, client, `"id":2,"result"`)
	if started.Load() != 2 {
		t.Errorf("%d sessions were started", started.Load())
	}
}

func TestSessionsAreBoundedAndPrivate(t *testing.T) {
	url := listen(t, answerAll)
	post := func(session, token, body string) *http.Response {
		r, _ := http.NewRequest(http.MethodPost, url, strings.NewReader(body))
		r.Header = http.Header{"Content-Type": {typeJSON}, headerSession: {session}, "Authorization": {"Bearer " + token}}
		response, err := http.DefaultClient.Do(r)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		return response
	}
	var sessions []string
	for range maxSessions + 1 {
		sessions = append(sessions, post("", "ann", string(initialize.Raw)).Header.Get(headerSession))
	}
	const ping = `{"id":1,"method":"ping"}`
	for _, c := range []struct {
		session, token, body string
		want                 int
	}{
		{sessions[0], "ann", ping, 404},
		{sessions[2], "ann", ping, 200},
		{sessions[2], "bob", ping, 404},
		{sessions[2], "ann", `{"method":"note"}`, 202},
		{sessions[2], "ann", `{"id":1`, 400},
		{sessions[2], "ann", `[]`, 400},
		{"", "ann", ping, 400},
	} {
		if got := post(c.session, c.token, c.body).StatusCode; got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestRemoteFaults(t *testing.T) {
	var strangerAsked atomic.Bool
	stranger := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strangerAsked.Store(true) }))
	defer stranger.Close()
	events := func(w http.ResponseWriter, text string) {
		w.Header().Set("Content-Type", typeEvents)
		fmt.Fprint(w, text)
	}
	for want, handler := range map[string]http.HandlerFunc{
		`"id":0,"result":"resumed"`: func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Last-Event-ID") == "7" {
				events(w, `data: {"id":0,"result":"resumed"}`+"\n\n")
			} else {
				events(w, "id: 7\nretry: 1\ndata:\n\n")
			}
		},
		"ended before the reply": func(w http.ResponseWriter, _ *http.Request) { events(w, "data: {") },
		"HTTP 502":               func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(502) },
		"not an MCP response":    func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") },
		`"id":0,"error":{"code":1}`: func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, `{"id":null,"error":{"code":1}}`, 400)
		},
		"give that URL if you trust it": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, stranger.URL, http.StatusTemporaryRedirect)
		},
		"HTTP 405": func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodGet {
				events(w, "event: endpoint\ndata: "+stranger.URL+"\n\n")
			} else {
				w.WriteHeader(405)
			}
		},
	} {
		server := httptest.NewServer(handler)
		client := dial(t, Endpoint{URL: server.URL + "?key=made-up"})
		_ = client.Write(initialize)
		if m, err := client.Read(); err != nil || !strings.Contains(string(m.Raw), want) || strings.Contains(string(m.Raw), "made-up") {
			t.Errorf("want %s, got %s, %v", want, m.Raw, err)
		}
		client.Close()
		server.Close()
	}
	if strangerAsked.Load() {
		t.Error("a request went to another origin")
	}
}

func TestOnlyAForgottenSessionHasARequestSentAgain(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		sent   int32
	}{
		{404, "", 2},
		{400, `{"jsonrpc":"2.0","error":{"code":-32000,"message":"Bad Request: No valid session ID provided"}}`, 2},
		{400, `{"jsonrpc":"2.0","id":1,"error":{"code":-32000,"message":"Bad Request: No valid session ID provided"}}`, 2},
		{400, `{"jsonrpc":"2.0","id":null,"error":{"code":-32000,"message":"Bad Request: Server not initialized"}}`, 2},
		{400, `{"jsonrpc":"2.0","id":1,"error":{"code":-32602,"message":"no such browser session"}}`, 1},
		{404, `{"jsonrpc":"2.0","id":1,"error":{"code":-32002,"message":"no such file"}}`, 1},
		{500, "the session crashed", 1},
	} {
		var sent atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			w.Header().Set(headerSession, "s")
			if m, _ := Parse(body); m.Method == "initialize" {
				fmt.Fprint(w, `{"jsonrpc":"2.0","id":0,"result":{"protocolVersion":"2025-11-25"}}`)
			} else if m.IsRequest() {
				sent.Add(1)
				http.Error(w, c.body, c.status)
			}
		}))
		t.Cleanup(server.Close)
		conn := dial(t, Endpoint{URL: server.URL})
		_ = conn.Write(initialize)
		expect(t, conn, "protocolVersion")
		_ = conn.Write(parsed(`{"jsonrpc":"2.0","id":1,"method":"tools/call"}`))
		if expect(t, conn, `"error"`); sent.Load() != c.sent {
			t.Errorf("%d %s: sent %d times", c.status, c.body, sent.Load())
		}
	}
}
