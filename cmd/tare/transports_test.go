package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tare/tare/internal/wire"
)

func serveHTTP(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL + "/mcp"
}

func streamable(options mcp.StreamableHTTPOptions) http.Handler {
	server := newSDKServer()
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &options)
}

// over returns the client's way to a command of tare's: "stdio" or "http".
func (s *sandbox) over(transport, command string, args ...string) mcp.Transport {
	if transport == "http" {
		return &mcp.StreamableClientTransport{Endpoint: s.listening(command, args...)}
	}
	cmd, _ := s.command("tare", append([]string{command}, args...)...)
	return &mcp.CommandTransport{Command: cmd}
}

func (s *sandbox) read(name string) string {
	data, err := os.ReadFile(filepath.Join(s.dir, name))
	s.check(err)
	return string(data)
}

// TestTransports records over each pair of transports, and plays the cassette
// back to a client of the other era.
func TestTransports(t *testing.T) {
	const legacy, modern = wire.LegacyVersion, wire.ModernVersion
	for _, server := range []struct {
		name, offered, agreed string
		handler               http.Handler
	}{
		{"command legacy", legacy, legacy, nil},
		{"command modern", modern, modern, nil},
		{"stateful", modern, legacy, streamable(mcp.StreamableHTTPOptions{})},
		{"plain JSON", legacy, legacy, streamable(mcp.StreamableHTTPOptions{JSONResponse: true})},
		{"stateless", modern, modern, streamable(mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true})},
		{"SSE", modern, legacy, mcp.NewSSEHandler(func(*http.Request) *mcp.Server { return newSDKServer() }, nil)},
	} {
		for _, transport := range []string{"stdio", "http"} {
			t.Run(server.name+" over "+transport, func(t *testing.T) {
				t.Parallel()
				s := newSandbox(t)
				upstream := []string{"-o", "tape.jsonl", "--", "sdkserver"}
				if server.handler != nil {
					upstream = []string{"-o", "tape.jsonl", "--url", serveHTTP(t, server.handler)}
				}
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				session := s.connect(s.over(transport, "record", upstream...), server.offered, &mcp.ClientOptions{
					ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
						return &mcp.ElicitResult{Action: "decline"}, nil
					},
					ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) {
						if r.Params.ProgressToken == "mine" {
							cancel()
						}
					},
				})
				if got := session.InitializeResult().ProtocolVersion; got != server.agreed {
					t.Errorf("agreed on %s, want %s", got, server.agreed)
				}
				s.echoAtOnce(session)
				if server.agreed == legacy {
					if got := s.call(session, "ask", map[string]any{"text": "well?"}); got != "decline" {
						t.Errorf("elicitation gave %q", got)
					}
				}
				// Only the progress notification ends this call.
				sleep := &mcp.CallToolParams{Name: "sleep", Arguments: map[string]any{"ms": 30000}, Meta: mcp.Meta{"progressToken": "mine"}}
				if _, err := session.CallTool(ctx, sleep); err == nil {
					t.Error("no progress came")
				}
				s.eventually("the call is cancelled", func() bool { return strings.Contains(s.read("tape.jsonl"), "notifications/cancelled") })

				other := map[string]string{legacy: modern, modern: legacy}[server.agreed]
				s.echoAtOnce(s.connect(s.over(transport, "mock", "tape.jsonl"), other, nil))
			})
		}
	}
}

// echoAtOnce has calls in flight together, and checks that each gets its own reply.
func (s *sandbox) echoAtOnce(session *mcp.ClientSession) {
	var calls sync.WaitGroup
	for i := range 16 {
		calls.Go(func() {
			text := fmt.Sprintf("é %d\n", i)
			result, err := session.CallTool(s.Context(), &mcp.CallToolParams{Name: "echo", Arguments: map[string]any{"text": text}})
			if err != nil || result.Content[0].(*mcp.TextContent).Text != text {
				s.Errorf("echo %d: %v, %v", i, result, err)
			}
		})
	}
	calls.Wait()
}

func TestALargeResultHoldsUpNoCall(t *testing.T) {
	t.Parallel()
	const word, times = "large ", 1 << 20
	s := newSandbox(t)
	for _, command := range [][]string{{"record"}, {"proxy", "--policy", "raw"}} {
		session := s.connect(s.over("stdio", command[0], append(command[1:], "--", "sdkserver")...), "", nil)
		if got := s.call(session, "echo", map[string]any{"text": word, "repeat": times}); got != strings.Repeat(word, times) {
			t.Errorf("%s relayed %d bytes", command[0], len(got))
		}
		s.echoAtOnce(session)
	}
}

func TestHeadersComeFromTheEnvironmentAndStayOutOfTheCassette(t *testing.T) {
	s := newSandbox(t, "ONE=made-up-one", "TWO=made-up-$two-22222")
	handler := streamable(mcp.StreamableHTTPOptions{})
	url := serveHTTP(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer made-up-one" || r.Header.Get("X-Tenant") != "made-up-$two-22222" {
			http.Error(w, "no", http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	s.env = append(s.env, "WHERE="+url)
	session := s.connect(s.over("stdio", "record", "-o", "tape.jsonl", "--url-env", "WHERE", "--header", "Authorization: Bearer ${ONE}", "--header-env", "X-Tenant=TWO"), "", nil)
	const both = "made-up-one and made-up-$two-22222"
	if got := s.call(session, "echo", map[string]any{"text": both}); got != both {
		t.Errorf("the client got %q", got)
	}
	if tape := s.read("tape.jsonl"); strings.Contains(tape, "made-up") {
		t.Errorf("a header's value is in the cassette:\n%s", tape)
	}
}

// bearer is a client's transport that shows a token.
type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}

func TestAHandleOpensOnlyForItsIdentity(t *testing.T) {
	s := newSandbox(t, "TARE_LISTEN_TOKEN=made-up-ann,made-up-bob")
	url := s.listening("proxy", "--policy", "preview", "--", "sdkserver")
	as := func(token bearer, version string) *mcp.ClientSession {
		return s.connect(&mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: token}}, version, nil)
	}
	ann := as("made-up-ann", wire.LegacyVersion)
	view := s.call(ann, "echo", map[string]any{"text": "of Ann ", "repeat": 2000})
	expand := map[string]any{"handle": regexp.MustCompile(`h_[0-9a-f]+`).FindString(view)}
	if got := s.call(as("made-up-ann", wire.ModernVersion), "expand_content", expand); strings.Count(got, "of Ann") != 2000 {
		t.Errorf("for %.400q, Ann got %.200q in another session", view, got)
	}
	if got := s.call(as("made-up-bob", wire.ModernVersion), "expand_content", expand); strings.Contains(got, "of Ann") {
		t.Errorf("Bob got %.200q", got)
	}
	if got := s.call(ann, "env", map[string]any{"name": tokensVariable}); got != "" {
		t.Errorf("the server knows the tokens: %q", got)
	}
}
