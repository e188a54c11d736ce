package usage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/tare/tare/internal/home"
	"github.com/tare/tare/internal/textfile"
)

// OAuthPolicy is what a user is told before switching the endpoint on.
const OAuthPolicy = `The OAuth usage endpoint is unofficial, and the only source of the Sonnet and
extra-usage figures. To ask it, tare reads Claude Code's login token and sends
it to api.anthropic.com. It never stores, prints or records the token.

Anthropic's policy (August 2026) is that subscription logins are meant for
Claude Code and its own applications. Third parties may not route requests
through them, or collect, store or intermediate the tokens. No exception is
stated for programs that only read usage, and enforcement may come unannounced.
See https://code.claude.com/docs/en/legal-and-compliance

The status line needs no token, and gives the five-hour and weekly figures.
`

const (
	oauthVersion = 1
	cacheFor     = time.Minute
	firstBackOff = 5 * time.Minute
	lastBackOff  = 6 * time.Hour
)

// oauthState is the user's consent, and the pause that all of tare's processes keep.
type oauthState struct {
	Version  int       `json:"usage_oauth"`
	Enabled  bool      `json:"enabled"`
	NextTry  time.Time `json:"next_try,omitzero"`
	Refusals int       `json:"refusals,omitzero"` // 429s in a row
	Trouble  string    `json:"trouble,omitzero"`  // with the last try
}

// SwitchOAuth allows or forbids the use of the endpoint.
func SwitchOAuth(on bool) error {
	return updateOAuth(func(state *oauthState) { state.Enabled = on })
}

// refresh adds a reading from the endpoint, if it is switched on and one is due.
// It returns what stands in the way, which is no reason to withhold an answer.
func (s *Service) refresh(ctx context.Context) (trouble string) {
	s.fetching.Lock()
	defer s.fetching.Unlock()
	now := time.Now().UTC()
	state, _, err := loadOAuth()
	if err != nil {
		return err.Error()
	}
	if !state.Enabled {
		return ""
	}
	if now.Before(state.NextTry) {
		return state.Trouble
	}
	token, err := accessToken(ctx, now)
	if err != nil {
		return err.Error()
	}
	// The pause is noted first: where that fails, every call would reach the endpoint.
	if err := updateOAuth(func(state *oauthState) { state.NextTry = now.Add(cacheFor) }); err != nil {
		return err.Error()
	}
	reading, err := fetch(ctx, token, s.Version)
	if err == nil {
		_, err = s.history.save(entry{Reading: reading, Source: "oauth"})
	}
	_ = updateOAuth(func(state *oauthState) { // the pause above stands if this fails
		state.note(err, now)
		trouble = state.Trouble
	})
	return trouble
}

// note keeps the outcome of a try, and doubles the pause with each refusal.
func (s *oauthState) note(err error, now time.Time) {
	if refusal, ok := errors.AsType[refusedError](err); ok {
		s.NextTry = now.Add(min(max(firstBackOff<<min(s.Refusals, 8), refusal.retryAfter), lastBackOff))
		s.Refusals++
		s.Trouble = fmt.Sprintf("%v; the next try is at %s", err, s.NextTry.Format(time.RFC3339))
	} else if err != nil {
		s.Trouble = err.Error()
	} else {
		s.Refusals, s.Trouble = 0, ""
	}
}

func loadOAuth() (state oauthState, path string, err error) {
	if path, err = home.Path("usage_oauth.json"); err != nil {
		return state, path, err
	}
	data, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return state, path, nil
	}
	if err = cmp.Or(err, json.Unmarshal(data, &state)); err != nil {
		return state, path, fmt.Errorf("%s: %w", path, err)
	}
	if state.Version > oauthVersion {
		return state, path, fmt.Errorf("%s is of version %d, and this tare reads version %d: upgrade tare", path, state.Version, oauthVersion)
	}
	return state, path, nil
}

func updateOAuth(change func(*oauthState)) error {
	state, path, err := loadOAuth()
	if err != nil {
		return err
	}
	state.Version = oauthVersion
	change(&state)
	data, err := json.Marshal(state)
	if err != nil {
		return err
	}
	return home.Write(path, append(data, '\n'))
}
