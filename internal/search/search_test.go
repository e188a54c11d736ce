package search

import (
	"slices"
	"strings"
	"testing"
)

func TestTerms(t *testing.T) {
	for text, want := range map[string]string{
		"How do I list the HTTPServers?": "list http server",
		"get_URLs v1.2.3 007 190.0":      "get url v 1.2.3 7 190",
		"Réunion 修改密码":                   "reunion 修改 改密 密码",
	} {
		if got := strings.Join(Terms(text), " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestSpellingsMatch(t *testing.T) {
	for _, test := range []struct {
		question, text string
		want           bool
	}{
		{"retry count", "maxRetryCount", true},
		{"configuration", "load_config", true},
		{"7,043,545", "cost=7043545", true},
		{"7043545", "$7,043,545", true},
		{"August 11th", "2014-08-11", true},
		{"2 January", "[02/Jan/2027:15:14]", true},
		{"密码", "请先修改密码。", true},
		{"Schrift", "Bildschirmschriften", true},
		{"delete", "removed", true},
		{"the code IN", "IN,India", true},
		{"what is in it", "in it is", false},
		{"42", "1420", false},
	} {
		if got := len(NewQuery(test.question).AppendMatches(nil, test.text)) > 0; got != test.want {
			t.Errorf("%q in %q: got %t", test.question, test.text, got)
		}
	}
}

func FuzzQuery(f *testing.F) {
	f.Add("Which HTTPServer ran on 3 May at 1,200.50?", "http_server 2026-05-03 密码")
	f.Fuzz(func(t *testing.T, question, text string) {
		q := NewQuery(question)
		first := q.AppendMatches(nil, text)
		if !slices.Equal(first, q.AppendMatches(nil, text)) || slices.ContainsFunc(first, func(m Match) bool { return m.Term >= q.Len() }) {
			t.Fatalf("unsteady or stray matches: %v", first)
		}
	})
}
