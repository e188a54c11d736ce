package main

import (
	"net/http"
	"net/http/httptest"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
)

func init() { scriptCommands["guarded"] = guarded }

// guarded serves MCP at $GUARDED_URL to those who bear a token: guarded TOKEN.
func guarded(ts *testscript.TestScript, _ bool, args []string) {
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return newSDKServer() }, nil)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+args[0] {
			http.Error(w, "wrong token", http.StatusForbidden)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	ts.Defer(server.Close)
	ts.Setenv("GUARDED_URL", server.URL)
}
