package wire

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"strings"
	"sync"
	"time"

	"golang.org/x/oauth2"
)

// refreshTime is how long the refresh of a token may take.
const refreshTime = 30 * time.Second

// An authorizer holds the OAuth token for one server. The file is read again
// before each refresh, since another tare may have spent the refresh token.
type authorizer struct {
	server Endpoint

	mu     sync.Mutex
	loaded bool
	grant  grant
}

// asksForToken reports whether a new token could turn a refusal.
func asksForToken(response *http.Response) bool {
	return response.StatusCode == http.StatusUnauthorized ||
		response.StatusCode == http.StatusForbidden && strings.Contains(response.Header.Get("WWW-Authenticate"), "insufficient_scope")
}

// token returns the access token, or "" if the user has not signed in.
func (a *authorizer) token(ctx context.Context) string {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.loaded {
		a.load()
	}
	if a.hasExpired() {
		a.renew(ctx) // failing that, the server's refusal leads to a new sign-in
	}
	return a.grant.Token.AccessToken
}

func (a *authorizer) hasExpired() bool {
	return a.grant.Token.RefreshToken != "" && !a.grant.Token.Valid()
}

// replace gets a token in place of one that the server has refused.
func (a *authorizer) replace(ctx context.Context, refused string, response *http.Response) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.grant.Token.AccessToken == refused {
		a.load()
	}
	if a.grant.Token.AccessToken != refused || response.StatusCode == http.StatusUnauthorized && a.renew(ctx) {
		return nil
	}
	granted, err := signIn(ctx, a.server, a.grant.Scopes, response)
	if err == nil {
		a.keep(granted)
	}
	return err
}

// renew gets a newer token: one that another tare has saved, or else by a
// refresh. They take turns, as a refresh token may be good only once.
func (a *authorizer) renew(ctx context.Context) bool {
	defer lockGrant(a.server.URL)()
	old := a.grant.Token.AccessToken
	if a.load(); a.grant.Token.AccessToken != old && !a.hasExpired() {
		return true
	}
	return a.refresh(ctx)
}

func (a *authorizer) refresh(ctx context.Context) bool {
	// The exchange spends the refresh token, so it outlives a cancelled call.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), refreshTime)
	defer cancel()
	g := a.grant
	config := oauth2.Config{ClientID: g.ClientID, ClientSecret: g.ClientSecret, Endpoint: oauth2.Endpoint{TokenURL: g.TokenURL, AuthStyle: g.AuthStyle}}
	token, err := config.TokenSource(ctx, &oauth2.Token{RefreshToken: g.Token.RefreshToken}).Token()
	if err == nil {
		g.Token = *token
		a.keep(g)
	}
	return err == nil
}

func (a *authorizer) use(g grant) {
	if a.server.OnToken != nil && g.Token.AccessToken != a.grant.Token.AccessToken {
		a.server.OnToken(g.Token.AccessToken)
	}
	a.grant = g
}

func (a *authorizer) load() {
	a.loaded = true
	g, err := readGrant(a.server.URL)
	if err == nil {
		a.use(g)
	} else if !errors.Is(err, fs.ErrNotExist) {
		warn(a.server.Stderr, "the saved sign-in cannot be used: %v", err)
	}
}

func (a *authorizer) keep(g grant) {
	a.use(g)
	if err := writeGrant(a.server.URL, g); err != nil {
		warn(a.server.Stderr, "the sign-in cannot be saved, and lasts for this session only: %v", err)
	}
}
