package recorder

import (
	"net/http"
	"testing"

	"github.com/tare/tare/internal/wire"
)

func TestRedactorForKnowsWhatTheServerIsGiven(t *testing.T) {
	redactor := RedactorFor(wire.Endpoint{
		Command: []string{"server", "--api-key", "in-a-flag", "--token=in-a-pair", "--root", "projects"},
		Env:     []string{"DB_PASSWORD=in-the-env", "REGION=europe-west"},
		URL:     "https://me:in-userinfo@example.com/servers/made-up-0123456789/mcp?key=in-a-query&profile=default",
		Header:  http.Header{"Authorization": {"Bearer in-a-header"}, "X-Toolsets": {"issues"}},
	})
	for _, secret := range []string{"in-a-flag", "in-a-pair", "in-the-env", "in-userinfo", "made-up-0123456789", "in-a-query", "in-a-header"} {
		if redactor.Text(secret) == secret {
			t.Errorf("%s is kept", secret)
		}
	}
	const settings = "projects europe-west servers default issues Bearer"
	if got := redactor.Text(settings); got != settings {
		t.Errorf("got %s", got)
	}
}
