package strategies_test

import (
	"strings"
	"testing"

	"github.com/tare/tare/strategies"
)

func TestTheMostSpecificRuleWins(t *testing.T) {
	policy, err := strategies.ParsePolicy([]byte(`
threshold: 900
redact: true
servers:
  db: &plain
    strategy: compact
    tools:
      dump: {strategy: raw, redact: false}
  cache: *plain
  empty:
`))
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		server, tool, strategy string
		redacts                bool
	}{{"web", "get", "default", true}, {"db", "get", "compact", true}, {"db", "dump", "raw", false}, {"cache", "dump", "raw", false}} {
		if rule := policy.For(test.server, test.tool); rule.Strategy != test.strategy || rule.Redacts() != test.redacts || rule.Threshold != 900 {
			t.Errorf("%s/%s: got %+v", test.server, test.tool, rule)
		}
	}
}

func TestPolicyErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"servers:\n  db:\n    treshold: 5":                 `3: unknown key "treshold"`,
		"{\"servers\": {\"db\": {\n\"strategy\": \"x\"}}}": `2: strategy is "x", and must be one of raw, `,
		"\nthreshold: 1,000":                               `2: threshold is "1,000"`,
		"threshold: 0500":                                  `1: threshold is "0500"`,
		"threshold: 1.5":                                   `1: threshold is "1.5"`,
		"redact:":                                          `1: redact is "", and must be true or false`,
		"servers:\n  db: raw":                              "2: expected keys with values",
		"strategy: raw\nstrategy: compact":                 `2: mapping key "strategy" already defined`,
		"strategy: raw\n---\nredact: true":                 "2: a policy is one YAML document",
		"a: &a {strategy: raw}":                            `1: unknown key "a"`,
		"servers:\n  a:\n    <<: {redcat: true}":           `3: unknown key "redcat"`,
		"servers: &s\n  a: {}\n  b: *s":                    `2: unknown key "a"`,
	} {
		if _, err := strategies.ParsePolicy([]byte(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestSwitchesAreSetPerServer(t *testing.T) {
	page := "<html><body>" + strings.Repeat(`<div class="row"><p>Some words.</p></div>`, 40) + "</body></html>"
	for policy, converts := range map[string]bool{
		"{strategy: raw, servers: {s: {html_to_text: true}}}":     true,
		"{strategy: raw, servers: {other: {html_to_text: true}}}": false,
		"compact": true,
		"{strategy: compact, html_to_text: false}": false,
	} {
		if got := shapeText(t, policy, query, page); strings.Contains(got, "<div") == converts {
			t.Errorf("%s gave %.100s", policy, got)
		}
	}
}

func FuzzParsePolicy(f *testing.F) {
	f.Add("strategy: raw\nservers:\n  a: &x {threshold: 5, tools: {t: {redact: true}}}\n  b: *x\n")
	f.Fuzz(func(t *testing.T, text string) {
		policy, err := strategies.ParsePolicy([]byte(text))
		if err != nil {
			return
		}
		if _, err := strategies.New(policy, strategies.Env{}); err != nil {
			t.Fatalf("parsed, but does not run: %v", err)
		}
	})
}
