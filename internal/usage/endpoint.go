package usage

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/tare/tare/strategies/gates"
)

const (
	vendorEndpoint = "https://api.anthropic.com/api/oauth/usage"
	// mockVariable names another endpoint. It must be on this machine, as it gets the token.
	mockVariable = "TARE_USAGE_URL"

	fetchTimeout = 10 * time.Second
)

// A refusedError is a 429.
type refusedError struct{ retryAfter time.Duration }

func (refusedError) Error() string { return "the usage endpoint is rate limiting tare (429)" }

// fetch asks the endpoint. Its errors never quote the reply, which might echo the token.
func fetch(ctx context.Context, token, version string) (Reading, error) {
	address, err := endpoint()
	if err != nil {
		return Reading{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return Reading{}, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Anthropic-Beta", "oauth-2025-04-20")
	request.Header.Set("User-Agent", "tare/"+strings.Trim(version, "()"))
	client := http.Client{
		Timeout:       fetchTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		return Reading{}, errors.New("the usage endpoint did not answer: " + strings.ReplaceAll(err.Error(), token, "[token]"))
	}
	defer response.Body.Close()
	switch code := response.StatusCode; {
	case code == http.StatusOK:
		return parseReply(io.LimitReader(response.Body, maxInput), time.Now().UTC())
	case code == http.StatusUnauthorized:
		return Reading{}, errExpired
	case code == http.StatusForbidden:
		return Reading{}, errors.New("the usage endpoint refused this login (403): it may lack the scope user:profile")
	case code == http.StatusTooManyRequests:
		seconds, _ := strconv.ParseInt(response.Header.Get("Retry-After"), 10, 32)
		return Reading{}, refusedError{time.Duration(seconds) * time.Second}
	case code/100 == 3:
		return Reading{}, fmt.Errorf("the usage endpoint answered with a redirect (%d), which tare does not follow", code)
	default:
		return Reading{}, fmt.Errorf("the usage endpoint answered %d", code)
	}
}

func endpoint() (string, error) {
	mock := os.Getenv(mockVariable)
	if mock == "" {
		return vendorEndpoint, nil
	}
	if u, err := url.Parse(mock); err != nil || u.Hostname() != "localhost" && !net.ParseIP(u.Hostname()).IsLoopback() {
		return "", fmt.Errorf("%s must be a loopback URL", mockVariable)
	}
	return mock, nil
}

// A reply is the endpoint's answer, in which anything may be null or absent.
type reply struct {
	FiveHour replyWindow `json:"five_hour"`
	SevenDay replyWindow `json:"seven_day"`
	Sonnet   replyWindow `json:"seven_day_sonnet"`
	Extra    *Extra      `json:"extra_usage"`
	Limits   []struct {
		Kind     string    `json:"kind"`
		Percent  *float64  `json:"percent"`
		ResetsAt time.Time `json:"resets_at"`
		Scope    struct {
			Model struct {
				ID   string `json:"id"`
				Name string `json:"display_name"`
			} `json:"model"`
		} `json:"scope"`
	} `json:"limits"`
}

type replyWindow struct {
	Pct      *float64  `json:"utilization"`
	ResetsAt time.Time `json:"resets_at"`
}

func (w replyWindow) window() *gates.Window { return reported(w.Pct, w.ResetsAt) }

func parseReply(body io.Reader, now time.Time) (Reading, error) {
	var r reply
	if json.UnmarshalRead(body, &r) != nil {
		return Reading{}, errors.New("the usage endpoint's answer is not in the form that tare knows")
	}
	for _, limit := range r.Limits { // these supersede the keys for single models
		if model := limit.Scope.Model; limit.Kind == "weekly_scoped" && strings.Contains(strings.ToLower(model.ID+model.Name), "sonnet") {
			r.Sonnet = replyWindow{limit.Percent, limit.ResetsAt}
		}
	}
	return Reading{At: now, FiveHour: r.FiveHour.window(), SevenDay: r.SevenDay.window(), Sonnet: r.Sonnet.window(), Extra: r.Extra}, nil
}
