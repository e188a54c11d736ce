package main

import (
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
)

func init() { scriptCommands["guarded"], scriptCommands["expandenv"] = guarded, expandEnv }

// expandEnv copies a file with its variables filled in: expandenv FROM TO.
func expandEnv(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o600))
}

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
