package usage

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tare/tare/internal/home"
)

const madeUpToken = "made-up-access-token"

var endpointReply = strings.ReplaceAll(`{"five_hour":{"utilization":12.5,"resets_at":"LATER"},"seven_day":{"utilization":0,"resets_at":null},
"seven_day_sonnet":null,"new_key":[1],"extra_usage":{"is_enabled":true,"monthly_limit":5000,"used_credits":120,"utilization":null,"currency":"USD"},
"limits":[{"kind":"weekly_scoped","percent":7,"resets_at":"LATER","scope":{"model":{"id":null,"display_name":"Sonnet"}}},{"kind":"session","scope":null}]}`,
	"LATER", time.Now().Add(time.Hour).Format("2006-01-02T15:04:05.000-07:00"))

// mockEndpoint logs in, switches the source on and counts its requests. At the
// end it checks that the token is in none of tare's files.
func mockEndpoint(t *testing.T, handler http.HandlerFunc) *atomic.Int32 {
	newHome(t)
	var requests atomic.Int32
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		handler(w, r)
	}))
	t.Setenv(mockVariable, mock.URL)
	logIn(t, time.Now().Add(time.Hour))
	must(0, SwitchOAuth(true))
	t.Cleanup(func() {
		mock.Close()
		for _, path := range must(filepath.Glob(must(home.Path("*")))) {
			if strings.Contains(string(must(os.ReadFile(path))), madeUpToken) {
				t.Errorf("the token is in %s", path)
			}
		}
	})
	return &requests
}

func logIn(t *testing.T, expires time.Time) {
	write(t, must(home.Claude(".credentials.json")), fmt.Sprintf(`{"claudeAiOauth":{"accessToken":%q,"expiresAt":%d}}`, madeUpToken, expires.UnixMilli()))
}

func TestOAuthReadsAndCaches(t *testing.T) {
	requests := mockEndpoint(t, func(w http.ResponseWriter, r *http.Request) {
		if r.UserAgent() != "tare/v1" || r.Header.Get("Authorization") != "Bearer "+madeUpToken || r.Header.Get("Anthropic-Beta") != "oauth-2025-04-20" {
			t.Errorf("headers %v", r.Header)
		}
		fmt.Fprint(w, endpointReply)
	})
	for range 2 {
		newSession(t, "").expect("usage_status", `{}`, `"five_hour":{"utilization_pct":12.5,`,
			`"seven_day":{"utilization_pct":0,"resets_at":null}`, `"seven_day_sonnet":{"utilization_pct":7,`, `"used_credits":120`)
	}
	if requests.Load() != 1 {
		t.Errorf("%d requests", requests.Load())
	}
}

func TestOAuthSendsNothingUnlessItMay(t *testing.T) {
	for name, c := range map[string]struct {
		arrange func(*testing.T)
		says    string
	}{
		"never switched on": {func(*testing.T) { os.Remove(must(home.Path("usage_oauth.json"))) }, "unknown"},
		"switched off":      {func(*testing.T) { must(0, SwitchOAuth(false)) }, "unknown"},
		"expired":           {func(t *testing.T) { logIn(t, time.Now()) }, "login has expired"},
		"damaged login":     {func(t *testing.T) { write(t, must(home.Claude(".credentials.json")), madeUpToken) }, "no subscription login"},
		"not loopback":      {func(t *testing.T) { t.Setenv(mockVariable, "file:///usage") }, "must be a loopback"},
	} {
		t.Run(name, func(t *testing.T) {
			requests := mockEndpoint(t, http.NotFound)
			c.arrange(t)
			if answer := newSession(t, "").expect("usage_status", `{}`, c.says); requests.Load() != 0 || strings.Contains(answer, madeUpToken) {
				t.Errorf("%d requests, and %s", requests.Load(), answer)
			}
		})
	}
}

func TestOAuthFaultsLeaveTheStatusLineInCharge(t *testing.T) {
	for code, says := range map[int]string{200: "not in the form", 302: "redirect", 401: "login has expired", 403: "user:profile", 429: "rate limiting", 500: "answered 500"} {
		t.Run(fmt.Sprint(code), func(t *testing.T) {
			requests := mockEndpoint(t, func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Location", "/elsewhere")
				w.WriteHeader(code)
				fmt.Fprintf(w, `{"five_hour":%q}`, r.Header.Get("Authorization"))
			})
			show(time.Now(), 99, time.Now().Add(time.Hour))
			for range 2 {
				answer := newSession(t, "").expect("should_proceed", `{"task_size":"large"}`, `"abort"`, says)
				if requests.Load() != 1 || strings.Contains(answer, madeUpToken) {
					t.Errorf("%d requests, and %s", requests.Load(), answer)
				}
			}
		})
	}
}

func TestBackOffDoublesAndHeedsRetryAfter(t *testing.T) {
	var state oauthState
	for _, c := range []struct{ retryAfter, want time.Duration }{{0, 5 * time.Minute}, {time.Second, 10 * time.Minute}, {time.Hour, time.Hour}, {Week, lastBackOff}} {
		if state.note(refusedError{c.retryAfter}, noon); state.NextTry.Sub(noon) != c.want {
			t.Errorf("%+v: paused until %v", c, state.NextTry)
		}
	}
	if state.note(nil, noon); state.Refusals != 0 || state.Trouble != "" {
		t.Errorf("after a success: %+v", state)
	}
}
