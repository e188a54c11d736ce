package stats

import (
	"errors"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"pgregory.net/rapid"

	"github.com/tare/tare/internal/prices"
	_ "github.com/tare/tare/internal/seeded"
	"github.com/tare/tare/internal/store"
	"github.com/tare/tare/strategies"
)

var (
	terms = Terms{Toll: 500, Turns: 20, Price: prices.Price{CacheWrite: 3, CacheRead: 0.1}}
	noon  = time.Date(2027, 1, 2, 12, 0, 0, 0, time.Local)
)

const oddTool = "a: \"b\"\n\x1b[2J#"

func ledgerOf(t *testing.T, entries ...store.Entry) *store.Store {
	t.Helper()
	ledger := store.New(filepath.Join(t.TempDir(), "tare.db"), store.DefaultLimits)
	t.Cleanup(func() { ledger.Close() })
	if err := ledger.Book(entries...); err != nil {
		t.Fatal(err)
	}
	return ledger
}

func sample(t *testing.T) *store.Store {
	return ledgerOf(t,
		store.Entry{At: noon, Kind: store.Listing, Server: "web", Shown: 100},
		store.Entry{At: noon, Kind: store.Call, Server: "web", Tool: "fetch", Original: 10_000, Shown: 1000,
			Savings: []strategies.Saving{{Method: "html_to_text", Tokens: 6000}, {Method: "preview", Tokens: 3000}}},
		store.Entry{At: noon, Kind: store.Expansion, Server: "web", Tool: "fetch", Shown: 380, Sent: 20},
		// The agent fetches this one back whole.
		store.Entry{At: noon, Kind: store.Call, Server: "files", Tool: oddTool, Original: 2000, Shown: 100,
			Savings: []strategies.Saving{{Method: "preview", Tokens: 1900}}},
		store.Entry{At: noon, Kind: store.Expansion, Server: "files", Tool: oddTool, Shown: 2000},
		store.Entry{At: noon, Kind: store.Call, Server: "files", Tool: "stat", Original: 10, Shown: 10, Sent: 8},
		store.Entry{At: noon, Kind: store.Call, Server: "files", Tool: "grep", Original: 300, Shown: 300, Spilled: true},
		store.Entry{At: noon, Kind: store.Expansion, Server: "files", Tool: "grep", Shown: 92},
	)
}

func TestNetPaysForEverything(t *testing.T) {
	s, err := Read(sample(t), time.Time{}, terms)
	want := Figures{
		Calls: 4, Spilled: 1, Original: 12_310, Gross: 10_900, GrossPct: 88.55, Expansions: 3, Expanded: 2492,
		Tolls: 1500, Added: 108, Net: 6800, NetPct: 55.24, USD: 0.034,
	}
	if err != nil || s.Figures != want {
		t.Errorf("got %+v, %v", s.Figures, err)
	}
	if want := []store.MethodTotal{{Method: "html_to_text", Calls: 1, Tokens: 6000}, {Method: "preview", Calls: 2, Tokens: 4900}}; !reflect.DeepEqual(s.Methods, want) {
		t.Errorf("methods: %+v", s.Methods)
	}
}

func TestLosingToolsComeWithARuleThatMendsThem(t *testing.T) {
	s, err := Read(sample(t), time.Time{}, terms)
	if err != nil || len(s.Losses) != 2 || s.Losses[0].Net != -600 {
		t.Fatalf("got %+v, %v", s.Losses, err)
	}
	for _, fix := range []string{s.Fix(), s.Losses[0].Fix} {
		policy, err := strategies.ParsePolicy([]byte(fix))
		if err != nil || policy.For("files", oddTool).Strategy != "raw" || policy.For("web", "fetch").Strategy != "default" {
			t.Errorf("%s: %+v, %v", fix, policy, err)
		}
	}
	var out strings.Builder
	if err := s.Print(&out, ByTool); err != nil {
		t.Fatal(err)
	}
	if text := out.String(); !strings.Contains(text, `"stat": {looking_for: false}`) || strings.Contains(text, "\x1b") {
		t.Error(text)
	}
}

func TestAServerThatLosesOnItsToolListIsNamed(t *testing.T) {
	s, err := Read(ledgerOf(t,
		store.Entry{At: noon, Kind: store.Listing, Server: "clock", Shown: 300},
		store.Entry{At: noon, Kind: store.Call, Server: "clock", Tool: "now", Original: 10, Shown: 10},
		store.Entry{At: noon, Kind: store.Listing, Server: "web", Shown: 300},
		store.Entry{At: noon, Kind: store.Call, Server: "web", Tool: "fetch", Original: 1000, Shown: 10},
	), time.Time{}, terms)
	var out strings.Builder
	if err := errors.Join(err, s.Print(&out, ByServer)); err != nil {
		t.Fatal(err)
	}
	if text := out.String(); !strings.Contains(text, `more to "clock"`) || strings.Contains(text, `"web"`) {
		t.Error(text)
	}
}

func TestEveryCutOfAnyPeriodSumsItsEntries(t *testing.T) {
	var entries []store.Entry
	for i := range 100 {
		e := store.Entry{At: noon.Add(time.Duration(i) * time.Hour), Kind: store.Expansion, Server: "s", Tool: string(rune('a' + i%7)), Shown: i}
		if i%3 > 0 {
			e.Kind, e.Original, e.Savings = store.Call, 100*i, []strategies.Saving{{Method: "m", Tokens: 99 * i}}
		}
		entries = append(entries, e)
	}
	ledger := ledgerOf(t, entries...)
	rapid.Check(t, func(t *rapid.T) {
		since := noon.Add(time.Duration(rapid.IntRange(-30, 210).Draw(t, "half hours")) * 30 * time.Minute)
		s, err := Read(ledger, since, terms)
		if err != nil {
			t.Fatal(err)
		}
		var net, gross int64
		for _, e := range entries {
			if !e.At.Before(since) {
				net, gross = net+int64(terms.Net(e)), gross+int64(e.Original)*99/100
			}
		}
		for _, groups := range [][]Group{{{Figures: s.Figures}}, s.Servers, s.Tools, s.Days} {
			left := net
			for _, g := range groups {
				left -= g.Net
			}
			if left != 0 {
				t.Errorf("%+v misses %d of %d", groups, left, net)
			}
		}
		if gross > 0 && s.Methods[0].Tokens != gross {
			t.Errorf("methods %+v, want %d", s.Methods, gross)
		}
	})
}

func TestExport(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ledger.parquet")
	if err := Export(path, sample(t), time.Time{}, terms); err != nil {
		t.Fatal(err)
	}
	rows, err := parquet.ReadFile[ledgerRow](path)
	if err != nil || len(rows) != 8 {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	if r := rows[1]; !r.At.Equal(noon) || r.Net != 9000 || !reflect.DeepEqual(r.Savings, []savingRow{{"html_to_text", 6000}, {"preview", 3000}}) {
		t.Errorf("got %+v", r)
	}
	if r := rows[2]; r.Net != -900 || len(r.Savings) != 0 {
		t.Errorf("got %+v", r)
	}
}

func TestParseSince(t *testing.T) {
	for text, want := range map[string]time.Time{
		"today":                noon.Add(-12 * time.Hour),
		"90m":                  noon.Add(-90 * time.Minute),
		"7d":                   noon.AddDate(0, 0, -7),
		"2w":                   noon.AddDate(0, 0, -14),
		"2027-01-01":           noon.Add(-36 * time.Hour),
		"2027-01-01T00:00:00Z": time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC),
	} {
		if got, err := ParseSince(text, noon); err != nil || !got.Equal(want) {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"-1h", "-1d", "7", "d", "2027-13-01", "yesterday"} {
		if got, err := ParseSince(text, noon); err == nil {
			t.Errorf("%s: got %v", text, got)
		}
	}
}

func FuzzParseSince(f *testing.F) {
	f.Add("7d")
	f.Add("1h30m")
	f.Fuzz(func(t *testing.T, text string) {
		if got, err := ParseSince(text, noon); err == nil && got.After(noon) && !strings.Contains(text, "-") {
			t.Errorf("the age %q lies in the future", text)
		}
	})
}
