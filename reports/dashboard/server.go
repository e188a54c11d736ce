// Package dashboard serves one live page over the ledger and the usage history.
//
// The page shows tool output, which is both private and untrusted. So every
// request needs the token in the printed link and a loopback Host, the script
// puts data on the page as text only, and the browser may run nothing else.
package dashboard

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

var (
	//go:embed assets/index.html
	frame string
	//go:embed assets/style.css
	style string
	//go:embed assets/app.js
	script string
)

// A Server is a dashboard that has its port.
type Server struct {
	listener net.Listener
	token    string
	sources  Sources
}

// Listen takes a port of 127.0.0.1; any free one if port is 0.
func Listen(port uint16, sources Sources) (*Server, error) {
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return nil, err
	}
	return &Server{listener, rand.Text(), sources}, nil
}

// Link returns the address that opens the page. It is a secret.
func (s *Server) Link() string {
	return fmt.Sprintf("http://%s/?token=%s", s.listener.Addr(), s.token)
}

// Serve answers requests until ctx ends.
func (s *Server) Serve(ctx context.Context) error {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", page())
	mux.Handle("GET /api/overview", api(s.sources.overview))
	mux.Handle("GET /api/view", api(s.sources.view))
	server := &http.Server{Handler: s.guard(mux), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// guard uses no cookie, as a browser would send one to every port of this host.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		host, origin := (&url.URL{Host: r.Host}).Hostname(), r.Header.Get("Origin")
		switch {
		case host != "127.0.0.1" && host != "localhost", origin != "" && origin != "http://"+r.Host:
			http.Error(w, "The dashboard answers only its own page, on 127.0.0.1 or localhost.", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(s.token)) == 0:
			http.Error(w, "Open the link that 'tare dashboard' printed. It changes at each start.", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// page is one document, so that its style and script need no token of their own.
func page() http.HandlerFunc {
	// A browser hashes after it has normalised line ends, which a checkout may have changed.
	hash := func(source string) string {
		sum := sha256.Sum256([]byte(strings.ReplaceAll(source, "\r\n", "\n")))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	policy := "default-src 'none'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
		"require-trusted-types-for 'script'; script-src " + hash(script) + "; style-src " + hash(style)
	html := strings.NewReplacer("/*style*/", style, "/*script*/", script).Replace(frame)
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, html)
	}
}

// A refusal is an error in the request, with its status.
type refusal struct {
	error
	status int
}

func api[T any](answer func(url.Values) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		value, err := answer(r.URL.Query())
		if refused, ok := errors.AsType[refusal](err); ok {
			http.Error(w, err.Error(), refused.status)
		} else if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		} else {
			w.Header().Set("Content-Type", "application/json")
			_ = json.MarshalWrite(w, value, jsontext.AllowInvalidUTF8(true), jsontext.EscapeForHTML(true))
		}
	}
}
