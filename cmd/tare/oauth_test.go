package main

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"
)

func init() {
	// A user who agrees to everything.
	programs["browser"] = func() { _, _ = http.Get(os.Args[1]) }
}

// An issuer is an authorization server and the MCP server that it protects.
// Each token and each refresh token voids the one before.
type issuer struct {
	mu                 sync.Mutex
	challenge          string
	signIns, refreshes int
	access, refresh    string
}

func (i *issuer) handler() http.Handler {
	mux, server := http.NewServeMux(), streamable(mcp.StreamableHTTPOptions{})
	route := func(pattern string, reply func(w http.ResponseWriter, r *http.Request, base string)) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			i.mu.Lock()
			defer i.mu.Unlock()
			w.Header().Set("Content-Type", "application/json")
			reply(w, r, "http://"+r.Host)
		})
	}
	route("/.well-known/oauth-protected-resource/mcp", func(w http.ResponseWriter, _ *http.Request, base string) {
		fmt.Fprintf(w, `{"resource":"%s/mcp","authorization_servers":["%[1]s"]}`, base)
	})
	route("/.well-known/oauth-authorization-server", func(w http.ResponseWriter, _ *http.Request, base string) {
		fmt.Fprintf(w, `{"issuer":"%s","authorization_endpoint":"%[1]s/authorize","token_endpoint":"%[1]s/token",
			"registration_endpoint":"%[1]s/register","code_challenge_methods_supported":["S256"]}`, base)
	})
	route("/register", func(w http.ResponseWriter, _ *http.Request, _ string) {
		w.WriteHeader(http.StatusCreated)
		fmt.Fprint(w, `{"client_id":"client","token_endpoint_auth_method":"none"}`)
	})
	route("/authorize", func(w http.ResponseWriter, r *http.Request, _ string) {
		i.challenge = r.FormValue("code_challenge")
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?code=c&state="+url.QueryEscape(r.FormValue("state")), http.StatusFound)
	})
	route("/token", func(w http.ResponseWriter, r *http.Request, base string) {
		switch {
		case oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) == i.challenge && r.FormValue("resource") == base+"/mcp":
			i.signIns++
		case i.refresh != "" && r.FormValue("refresh_token") == i.refresh:
			i.refreshes++
		default:
			http.Error(w, `{"error":"invalid_grant"}`, http.StatusBadRequest)
			return
		}
		i.access = fmt.Sprint("made-up-", i.signIns, "-", i.refreshes)
		i.refresh = i.access + "-again"
		fmt.Fprintf(w, `{"access_token":%q,"refresh_token":%q,"token_type":"Bearer","expires_in":3600}`, i.access, i.refresh)
	})
	mux.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		i.mu.Lock()
		isValid := i.access != "" && r.Header.Get("Authorization") == "Bearer "+i.access
		i.mu.Unlock()
		if !isValid {
			w.Header().Set("WWW-Authenticate", "Bearer")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		server.ServeHTTP(w, r)
	})
	return mux
}

func TestOAuth(t *testing.T) {
	s, i := newSandbox(t, "BROWSER=browser"), &issuer{}
	url := serveHTTP(t, i.handler())
	start := func() *mcp.ClientSession {
		return s.connect(s.over("stdio", "record", "-o", "tape.jsonl", "--url", url), "", nil)
	}
	expect := func(signIns, refreshes int, then func()) {
		t.Helper()
		i.mu.Lock()
		defer i.mu.Unlock()
		if i.signIns != signIns || i.refreshes != refreshes {
			t.Fatalf("%d sign-ins and %d refreshes, want %d and %d", i.signIns, i.refreshes, signIns, refreshes)
		}
		then()
	}

	first, second := start(), start()
	s.call(first, "echo", map[string]any{"text": "a server that tells made-up-1-0"})
	expect(1, 0, func() { i.access = "" })
	// One tare refreshes, once, and the other finds the new token.
	s.echoAtOnce(first)
	s.echoAtOnce(second)
	expect(1, 1, func() { i.access, i.refresh = "", "" })
	s.echoAtOnce(first)
	expect(2, 1, func() {})

	if strings.Contains(s.read("tape.jsonl"), "made-up") {
		t.Error("a token is in the cassette")
	}
	files, _ := filepath.Glob(filepath.Join(s.dir, "oauth", "*.json"))
	if len(files) != 1 {
		t.Fatalf("tokens are in %v", files)
	}
	if info, err := os.Stat(files[0]); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the token's file: %v, %v", info.Mode(), err)
	}
}
