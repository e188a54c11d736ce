package wire

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"
)

const (
	headerTime = 10 * time.Second // for a client to send its headers
	idleTime   = 30 * time.Minute // after which an unused session or connection ends
)

// ErrNeedsToken refuses to serve other machines without knowing who they are.
var ErrNeedsToken = errors.New("an address other than loopback needs a bearer token")

// A Listener serves Streamable HTTP to clients of both eras.
type Listener struct {
	socket     net.Listener
	isLoopback bool
	identities map[string]bool // of the accepted tokens; empty if none is needed
}

// Listen binds an address: PORT or :PORT on loopback, or HOST:PORT. If there
// are tokens, each request must bear one of them.
func Listen(address string, tokens []string) (*Listener, error) {
	if !strings.Contains(strings.TrimPrefix(address, ":"), ":") {
		address = "127.0.0.1:" + strings.TrimPrefix(address, ":")
	}
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, err
	}
	l := &Listener{isLoopback: resolved.IP.IsLoopback(), identities: map[string]bool{}}
	for _, token := range tokens {
		l.identities[identityOf(token)] = true
	}
	if !l.isLoopback && len(tokens) == 0 {
		return nil, ErrNeedsToken
	}
	if l.socket, err = net.ListenTCP("tcp", resolved); err != nil {
		return nil, err
	}
	return l, nil
}

// URL returns where clients connect.
func (l *Listener) URL() string { return "http://" + l.socket.Addr().String() + "/mcp" }

// Serve answers clients until ctx ends, and then ends their sessions.
//
// It calls open for each legacy session, and once for all the modern requests
// of an identity. An identity stands for a bearer token; it is "" without one.
func (l *Listener) Serve(ctx context.Context, open func(identity string) (Conn, error), stderr io.Writer) error {
	sessions := &sessions{open: open, stderr: stderr, byID: map[sessionID]*session{}}
	defer sessions.close()
	server := &http.Server{ReadHeaderTimeout: headerTime, IdleTimeout: idleTime}
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if identity, ok := l.admit(w, r); ok {
			sessions.serve(w, r, identity)
		}
	})
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(l.socket); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// admit returns who sent a request, or refuses it.
func (l *Listener) admit(w http.ResponseWriter, r *http.Request) (identity string, ok bool) {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		identity = identityOf(strings.TrimSpace(token))
	}
	switch {
	case l.isLoopback && !isLoopbackName(&url.URL{Host: r.Host}):
		// A page whose own name now resolves to this machine.
		refuse(w, http.StatusForbidden, "the Host header does not name this machine's loopback")
	case !l.allowsOrigin(r):
		refuse(w, http.StatusForbidden, "requests from this Origin are not allowed")
	case r.URL.Path != "/mcp" && r.URL.Path != "/mcp/" && r.URL.Path != "/":
		refuse(w, http.StatusNotFound, "the MCP endpoint is /mcp")
	case len(l.identities) > 0 && !l.identities[identity]:
		w.Header().Set("WWW-Authenticate", "Bearer")
		refuse(w, http.StatusUnauthorized, "a valid bearer token is needed")
	default:
		return identity, true
	}
	return "", false
}

func (l *Listener) allowsOrigin(r *http.Request) bool {
	if r.Header.Get("Origin") == "" {
		return true
	}
	origin, err := url.Parse(r.Header.Get("Origin"))
	return err == nil && (origin.Host == r.Host || l.isLoopback && isLoopbackName(origin))
}

func isLoopbackName(u *url.URL) bool {
	address, err := netip.ParseAddr(u.Hostname())
	return err == nil && address.IsLoopback() || strings.EqualFold(u.Hostname(), "localhost")
}

// identityOf is a digest, so that a token is neither stored nor compared as it is.
func identityOf(token string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(token))) }

// refuse answers a request that never reaches the server.
func refuse(w http.ResponseWriter, status int, reason string) {
	writeJSON(w, status, NewError(nil, CodeInvalidRequest, "tare: %s", reason))
}

func writeJSON(w http.ResponseWriter, status int, m *Message) {
	w.Header().Set("Content-Type", typeJSON)
	w.Header().Set("Content-Length", fmt.Sprint(len(m.Raw)))
	w.WriteHeader(status)
	_, _ = w.Write(m.Raw) // the client may have gone
}
