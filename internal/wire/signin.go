package wire

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"
)

// signInTime is how long the user has in the browser.
const signInTime = 5 * time.Minute

// signIn runs the SDK's authorization code flow for a server that has refused
// a request. It asks for the scopes held so far too.
func signIn(ctx context.Context, server Endpoint, held []string, refusal *http.Response) (granted grant, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, signInTime, errors.New("nobody signed in in time"))
	defer cancel()
	callback, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return granted, err
	}
	defer callback.Close()

	handler, err := auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
		DynamicClientRegistrationConfig: &auth.DynamicClientRegistrationConfig{Metadata: &oauthex.ClientRegistrationMetadata{
			ClientName:              "tare",
			RedirectURIs:            []string{"http://" + callback.Addr().String() + "/callback"},
			GrantTypes:              []string{"authorization_code", "refresh_token"},
			ResponseTypes:           []string{"code"},
			TokenEndpointAuthMethod: "none",
		}},
		RequestRefreshToken:   true,
		AcceptUnadvertisedIss: true,
		ScopeFilter: func(asked []string) []string {
			return slices.Compact(slices.Sorted(slices.Values(slices.Concat(held, asked))))
		},
		AuthorizationCodeFetcher: func(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			warn(server.Stderr, "%s asks you to sign in at %s", server.Name(), args.URL)
			return fetchCode(ctx, callback, args.URL)
		},
		NewTokenSource: func(_ context.Context, c *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
			granted = grant{ClientID: c.ClientID, ClientSecret: c.ClientSecret, TokenURL: c.Endpoint.TokenURL, AuthStyle: c.Endpoint.AuthStyle, Scopes: c.Scopes, Token: *token}
			return oauth2.StaticTokenSource(token), nil
		},
	})
	if err != nil {
		return granted, err
	}
	// The token is for the URL that the user named, wherever the request went.
	resource, err := http.NewRequest(http.MethodPost, server.URL, nil)
	if err != nil {
		return granted, err
	}
	resource.URL.RawQuery = ""
	err = handler.Authorize(ctx, resource, refusal)
	return granted, err
}

// fetchCode sends the user's browser to a page, and waits for it to come back.
func fetchCode(ctx context.Context, callback net.Listener, page string) (*auth.AuthorizationResult, error) {
	u, err := url.Parse(page)
	if err != nil || u.Scheme != "https" && u.Scheme != "http" {
		return nil, errors.New("the sign-in page is not a web address")
	}
	answers := make(chan url.Values, 1)
	server := &http.Server{ReadHeaderTimeout: headerTime, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("state") != u.Query().Get("state") {
			http.NotFound(w, r)
			return
		}
		fmt.Fprintln(w, "tare has the answer. You can close this page.")
		select {
		case answers <- r.URL.Query():
		default:
		}
	})}
	server.SetKeepAlivesEnabled(false)
	go server.Serve(callback) //nolint:errcheck // it ends with the listener
	go browser(page).Run()    //nolint:errcheck // the address is on stderr too

	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case answer := <-answers:
		if answer.Has("error") {
			return nil, fmt.Errorf("refused with %.200q", cmp.Or(answer.Get("error_description"), answer.Get("error")))
		}
		return &auth.AuthorizationResult{Code: answer.Get("code"), State: answer.Get("state"), Iss: answer.Get("iss")}, nil
	}
}

func browser(page string) *exec.Cmd {
	switch program := os.Getenv("BROWSER"); {
	case program != "":
		return exec.Command(program, page)
	case runtime.GOOS == "windows":
		return exec.Command("rundll32", "url.dll,FileProtocolHandler", page)
	case runtime.GOOS == "darwin":
		return exec.Command("open", page)
	default:
		return exec.Command("xdg-open", page)
	}
}
