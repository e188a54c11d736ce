package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tare/tare/internal/wire"
)

// TestGateway has the SDK's client, of each era and over each transport, use
// servers on stdio, legacy HTTP, modern HTTP and SSE through one gateway.
func TestGateway(t *testing.T) {
	for _, version := range []string{wire.LegacyVersion, wire.ModernVersion} {
		for _, transport := range []string{"stdio", "http"} {
			t.Run(version+"/"+transport, func(t *testing.T) {
				t.Parallel()
				s := newSandbox(t)
				modern, sse := newSDKServer(), newSDKServer()
				s.check(os.WriteFile(filepath.Join(s.dir, "servers.json"), fmt.Appendf(nil,
					`{"mcpServers":{"child":{"command":"sdkserver"},"legacy":{"url":%q},"modern":{"url":%q},"sse":{"url":%q}}}`,
					serveHTTP(t, streamable(mcp.StreamableHTTPOptions{})),
					serveHTTP(t, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return modern }, &mcp.StreamableHTTPOptions{Stateless: true})),
					serveHTTP(t, mcp.NewSSEHandler(func(*http.Request) *mcp.Server { return sse }, nil)),
				), 0o600))
				progress, changes := make(chan any, 10), make(chan bool, 10)
				session := s.connect(s.over(transport, "proxy", "--config", "servers.json"), version, &mcp.ClientOptions{
					ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
						return &mcp.ElicitResult{Action: "decline"}, nil
					},
					ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { progress <- r.Params.ProgressToken },
					ToolListChangedHandler:      func(context.Context, *mcp.ToolListChangedRequest) { changes <- true },
				})
				if got := session.InitializeResult().ProtocolVersion; got != version {
					t.Fatalf("the session's version is %s", got)
				}
				for _, name := range []string{"child", "legacy", "modern", "sse"} {
					s.useThroughGateway(session, name)
					if token := <-progress; token != name {
						t.Errorf("progress of %s came as %v", name, token)
					}
				}
				resources, err := session.ListResources(t.Context(), nil)
				s.check(err)
				for _, resource := range resources.Resources {
					read, err := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: resource.URI})
					if s.check(err); len(resources.Resources) != 4 || read.Contents[0].URI != resource.URI {
						t.Errorf("%s of %d resources came as %s", resource.URI, len(resources.Resources), read.Contents[0].URI)
					}
				}
				if got := s.call(session, "legacy__ask", map[string]any{"text": "Sure?"}); got != "decline" {
					t.Errorf("elicitation: %s", got)
				}

				sse.RemoveTools("echo")
				s.eventually("the change is announced", func() bool { return len(changes) > 0 })
				for tool, err := range session.Tools(t.Context(), nil) {
					if s.check(err); tool.Name == "sse__echo" {
						t.Error("a removed tool is listed")
					}
				}
				if got := s.call(session, "child__exit", map[string]any{"status": 3}); !strings.Contains(got, "status 3") {
					t.Errorf("a crash: %s", got)
				}
				s.useThroughGateway(session, "child")
			})
		}
	}
}

func (s *sandbox) useThroughGateway(session *mcp.ClientSession, server string) {
	if got := s.call(session, server+"__echo", map[string]any{"text": server, "looking_for": "an echo"}); got != server {
		s.Errorf("%s echoed %q", server, got)
	}
	sleep := &mcp.CallToolParams{Name: server + "__sleep", Arguments: map[string]any{"ms": 50}}
	sleep.SetProgressToken(server)
	_, err := session.CallTool(s.Context(), sleep)
	s.check(err)
	_, err = session.GetPrompt(s.Context(), &mcp.GetPromptParams{Name: server + "__greet"})
	s.check(err)
}
