package dashboard

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/tare/tare/internal/store"
	"github.com/tare/tare/internal/usage"
	"github.com/tare/tare/reports/stats"
	"github.com/tare/tare/strategies"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// start serves an empty home.
func start(tb testing.TB) *Server {
	tb.Setenv("TARE_HOME", tb.TempDir())
	ledger, err := store.Default()
	must(tb, err)
	history, err := usage.OpenHistory()
	must(tb, err)
	s, err := Listen(0, Sources{Ledger: ledger, Terms: stats.Terms{Toll: 500}, Usage: history})
	must(tb, err)
	served := make(chan error)
	go func() { served <- s.Serve(tb.Context()) }()
	tb.Cleanup(func() {
		must(tb, <-served)
		must(tb, ledger.Close())
	})
	return s
}

func callAt(at time.Time, tool string, view *store.View) store.Entry {
	return store.Entry{
		At: at, Kind: store.Call, Server: "web", Tool: tool, Original: 1000, Shown: 100, View: view,
		Savings: []strategies.Saving{{Method: "preview", Tokens: 900}},
	}
}

func (s *Server) get(tb testing.TB, target string, change func(*http.Request)) (int, string) {
	request, err := http.NewRequest(http.MethodGet, "http://"+s.listener.Addr().String()+target, nil)
	must(tb, err)
	if change != nil {
		change(request)
	}
	response, err := http.DefaultClient.Do(request)
	must(tb, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(tb, err)
	return response.StatusCode, string(body)
}

func TestOnlyTheLinkOpensIt(t *testing.T) {
	s := start(t)
	must(t, s.sources.Ledger.Book(callAt(time.Now(), "private", &store.View{Original: "private"})))
	for _, path := range []string{"/?", "/api/overview?days=0&", "/api/view?id=1&"} {
		link := path + "token=" + s.token
		for _, c := range []struct {
			target string
			change func(*http.Request)
			want   int
		}{
			{link, nil, http.StatusOK},
			{link, func(r *http.Request) { r.Host = "localhost:9999" }, http.StatusOK},
			{path, nil, http.StatusUnauthorized},
			{link + "x", nil, http.StatusUnauthorized},
			{link, func(r *http.Request) { r.Host = "localhost.example" }, http.StatusForbidden},
			{link, func(r *http.Request) { r.Header.Set("Origin", "http://127.0.0.1:1") }, http.StatusForbidden},
			{link, func(r *http.Request) { r.Method = http.MethodPost }, http.StatusMethodNotAllowed},
		} {
			if status, body := s.get(t, c.target, c.change); status != c.want || status != http.StatusOK && strings.Contains(body, "private") {
				t.Errorf("%s: got %d, want %d: %.80s", c.target, status, c.want, body)
			}
		}
	}
	for target, want := range map[string]int{"/api/view?id=2": 404, "/api/view?id=x": 400, "/api/overview?days=-1": 400} {
		if status, _ := s.get(t, target+"&token="+s.token, nil); status != want {
			t.Errorf("%s: got %d, want %d", target, status, want)
		}
	}
}

func TestOverview(t *testing.T) {
	s, today := start(t), store.Midnight(time.Now())
	old := make([]store.Entry, fewEntries)
	for i := range old {
		old[i] = callAt(today.AddDate(0, 0, -10), "fetch", nil)
	}
	expansion := store.Entry{At: today.Add(time.Second), Kind: store.Expansion, Server: "web", Tool: "fetch", Shown: 50}
	must(t, s.sources.Ledger.Book(append(old, callAt(today, "fetch", nil), expansion)...))

	const todayNet, allNet = 350, 900*fewEntries + 350
	for days, want := range map[string]int64{"7": todayNet, "0": allNet} {
		var o overview
		_, body := s.get(t, "/api/overview?days="+days+"&token="+s.token, nil)
		must(t, json.Unmarshal([]byte(body), &o))
		if o.Today.Net != todayNet || o.All.Net != allNet || o.Period.Net != want {
			t.Errorf("%s days: today %d, all %d, period %d", days, o.Today.Net, o.All.Net, o.Period.Net)
		}
		if len(o.Timeline) != 3 || o.Timeline[2].Net != want {
			t.Errorf("%s days: timeline %+v", days, o.Timeline)
		}
		if len(o.Recent) != recentCalls || o.Recent[0].Net != -550 {
			t.Errorf("%s days: recent %+v", days, o.Recent)
		}
	}
}

// BenchmarkMillionEntries spreads them over a year and 50 tools.
func BenchmarkMillionEntries(b *testing.B) {
	const entries, year = 1_000_000, 365 * 24 * time.Hour
	s, first := start(b), time.Now().Add(-year)
	batch := make([]store.Entry, 10_000)
	for done := 0; done < entries; done += len(batch) {
		for i := range batch {
			batch[i] = callAt(first.Add(time.Duration(done+i)*(year/entries)), "tool"+string(rune('A'+i%50)), nil)
		}
		must(b, s.sources.Ledger.Book(batch...))
	}
	for _, days := range []string{"1", "30", "0"} {
		b.Run("days="+days, func(b *testing.B) {
			for b.Loop() {
				_, err := s.sources.overview(url.Values{"days": {days}})
				must(b, err)
			}
		})
	}
}
