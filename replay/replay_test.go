package replay

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/tokens"
	"github.com/tare/tare/strategies"
)

const corpus = "../benchmarks/corpus"

// TestMain keeps the user's own price table out of the tests.
func TestMain(m *testing.M) {
	os.Setenv("TARE_HOME", "testdata")
	os.Exit(m.Run())
}

// exchange returns the lines of one call.
func exchange(server string, id int, result string) string {
	return fmt.Sprintf(`{"server":%q,"from":"client","msg":{"id":%d,"method":"tools/call","params":{"name":"get"}}}
{"server":%[1]q,"from":"server","msg":{"id":%[2]d,"result":%s}}`, server, id, result)
}

func text(s string) string { return string(strategies.TextResult(s).JSON()) }

func numbered(lines int) string {
	var b strings.Builder
	for i := range lines {
		fmt.Fprintf(&b, "entry %d has the weight %d\n", i, 100000+7*i)
	}
	return b.String()
}

// cassette writes a session and its needs, and returns its path.
func cassette(t *testing.T, needs string, lines ...string) []string {
	path := filepath.Join(t.TempDir(), "s.jsonl")
	for name, content := range map[string]string{
		path: `{"cassette":1}` + "\n" + strings.Join(lines, "\n") + "\n", strings.TrimSuffix(path, "jsonl") + "needs.jsonl": needs,
	} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return []string{path}
}

func run(t *testing.T, o Options) (all Rows, tally *Tally) {
	t.Helper()
	o.Toll = DefaultToll
	r, err := New(o)
	if err != nil {
		t.Fatal(err)
	}
	tally, err = r.Run(t.Context(), func(rows Rows) error {
		all.Sessions, all.Calls = append(all.Sessions, rows.Sessions...), append(all.Calls, rows.Calls...)
		all.Needs, all.Lists = append(all.Needs, rows.Needs...), append(all.Lists, rows.Lists...)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return all, tally
}

// scripted answers each expansion from a table, and notes what it was asked.
type scripted struct {
	replies map[string]string
	asked   []string
}

const scriptedView = `shortened; expand_content handle="h_123456"`

func (s *scripted) ShapeTools(_ string, tools []strategies.Tool) (shaped, added []strategies.Tool) {
	return tools, []strategies.Tool{{Name: strategies.ExpandTool, InputSchema: jsontext.Value(`{"properties":{"query":{},"raw":{}}}`)}}
}

func (s *scripted) ShapeResult(strategies.Call, strategies.Result) strategies.Shaped {
	return strategies.Shaped{Result: strategies.TextResult(scriptedView), Changed: true}
}

func (s *scripted) Expand(_ context.Context, arguments jsontext.Value) strategies.Expanded {
	s.asked = append(s.asked, string(arguments))
	var e expansion
	_ = json.Unmarshal(arguments, &e)
	return strategies.Expanded{Result: strategies.TextResult(s.replies[fmt.Sprint(e.Query != "", e.Raw, e.Page)])}
}

func (s *scripted) candidates() []Candidate {
	return []Candidate{{Name: "scripted", New: func(strategies.Env) (strategies.Strategy, error) { return s, nil }}}
}

const weightNeed = `{"server":"s","id":1,"kind":"lookup","question":"weight of entry 30?","evidence":["100210"]}`

func TestTheLadder(t *testing.T) {
	original, size := numbered(40), tokens.Counter{}.Count
	paths := cassette(t, weightNeed, exchange("s", 1, text(original)))
	const search, searchTwo, page, pageTwo, raw = "true false 0", "true false 2", "false false 0", "false false 2", "false true 0"
	for _, c := range []struct {
		replies map[string]string
		metBy   string
		trips   int
	}{
		{map[string]string{search: "100210"}, rungSearch, 1},
		{map[string]string{search: "no\npage=2", searchTwo: "100210"}, rungSearch, 2},
		{map[string]string{search: "no\npage=2", searchTwo: "no\npage=3", page: "100210"}, rungPages, 3},
		{map[string]string{search: "see /list?page=2", page: "no\npage=2", pageTwo: "100210"}, rungPages, 3},
		{map[string]string{raw: original}, rungRaw, 3},
		{nil, "", 3},
	} {
		s := &scripted{replies: c.replies}
		rows, _ := run(t, Options{Paths: paths, Candidates: s.candidates()})
		if got := rows.Needs[0]; got.MetBy != c.metBy || got.Trips != c.trips || got.Lost != (c.metBy == "") {
			t.Errorf("%q: got %+v", c.replies, got)
		}
		if strings.Contains(strings.Join(s.asked, ""), "100210") {
			t.Errorf("the strategy saw the evidence: %q", s.asked)
		}
		if c.replies == nil {
			want := size(scriptedView) + 4*DefaultToll + size(original)
			for _, sent := range s.asked {
				want += size(sent)
			}
			if got := rows.Needs[0].Cost; got != want {
				t.Errorf("a lost need costs %d, want %d", got, want)
			}
		}
	}
}

func TestOnlyWhatTheHostShowsCounts(t *testing.T) {
	size := tokens.Counter{}.Count
	png := `{"content":[{"type":"image","mimeType":"image/png","data":"` + strings.Repeat("iVBORw0KGgo", 9000) + `"}]}`
	both := `{"content":[{"type":"text","text":"{\n    \"a\": [\n        1\n    ]\n}"}],"structuredContent":{"a":[1]}}`
	paths := cassette(t, "", exchange("s", 1, png), exchange("s", 2, both))
	for host, saves := range map[string]bool{"text": true, "claude-code": false, "codex": false} {
		rows, _ := run(t, Options{Paths: paths, Candidates: Builtin("minify"), Host: host})
		if image := rows.Calls[0]; image.Original != 0 || image.Cost != 0 {
			t.Errorf("%s: an image counts as text: %+v", host, image)
		}
		if got := rows.Calls[1]; got.Cost != float64(size(`{"a":[1]}`)) || saves != (got.Cost < got.Original) {
			t.Errorf("%s: got %+v", host, got)
		}
	}
}

func TestASpilledResultCostsWhatTheHostAloneWould(t *testing.T) {
	huge := numbered(5000)
	paths := cassette(t, `{"server":"s","id":1,"kind":"lookup","question":"What does entry 4321 weigh?","evidence":["130247"]}`,
		`{"server":"s","from":"client","msg":{"id":0,"method":"initialize","params":{"clientInfo":{"name":"claude-code"}}}}`,
		exchange("s", 1, text(huge)), exchange("builtin", 2, text(huge)))
	rows, _ := run(t, Options{Paths: paths, Candidates: Builtin("raw")})
	spilled, builtin, whole := rows.Calls[0], rows.Calls[1], tokens.Counter{}.Count(huge)
	if !spilled.Spilled || spilled.Trips != 1 || spilled.Cost != spilled.Original || spilled.Original > float64(whole)/10 {
		t.Errorf("one search of the file should do: %+v", spilled)
	}
	if spilled.WorstOriginal < whole+3*DefaultToll {
		t.Errorf("reading all %d tokens takes three trips: %+v", whole, spilled)
	}
	if builtin.Spilled || builtin.Reach == ReachMCP || len(rows.Lists) != 1 {
		t.Errorf("a built-in tool has no limit and no list: %+v, %+v", builtin, rows.Lists)
	}
}

func TestAddedToolsAreCounted(t *testing.T) {
	paths := cassette(t, "", exchange("s", 1, text(numbered(20))))
	unused, used := Builtin("preview"), (&scripted{replies: map[string]string{"false false 0": numbered(20)}}).candidates()
	added := func(candidates []Candidate, host string) int {
		_, tally := run(t, Options{Paths: paths, Candidates: candidates, Host: host})
		return tally.Summary()[0].AddedToolTokens
	}
	name := tokens.Counter{}.Count(strategies.ExpandTool)
	if got := added(unused, "text"); got <= name {
		t.Errorf("a loaded definition adds %d", got)
	}
	if got := added(unused, "claude-code"); got != name {
		t.Errorf("an unused deferred tool adds %d, want its name's %d", got, name)
	}
	if loaded, deferred := added(used, "text"), added(used, "claude-code"); deferred != loaded+DefaultToll {
		t.Errorf("a used deferred tool adds %d, want %d and a toll", deferred, loaded)
	}
}

func TestMoneyFollowsTheRecordedCache(t *testing.T) {
	usage := func(read, write, hour int) string {
		return fmt.Sprintf(`{"from":"host","usage":{"model":"claude-sonnet-4-6","cache_read":%d,"cache_creation":%d,"cache_creation_1h":%d,"output":10}}`, read, write, hour)
	}
	paths := cassette(t, "", usage(0, 1000, 0), exchange("s", 1, text(numbered(20))),
		usage(1000, 300, 300), // writes the result, for an hour
		usage(1300, 100, 0),   // reads it
		usage(0, 1500, 0),     // the cache has expired, so writes it again
		`{"from":"host","compaction":{}}`, usage(0, 200, 0), usage(200, 50, 0))
	rows, _ := run(t, Options{Paths: paths, Candidates: Builtin("raw")})
	const write, hour, read, output = 3.75e-6, 6e-6, 0.3e-6, 15e-6
	call, session := rows.Calls[0], rows.Sessions[0]
	if want := call.Original * (hour + read + write); math.Abs(call.OriginalUSD-want) > 1e-12 {
		t.Errorf("the result cost %v, want %v", call.OriginalUSD, want)
	}
	if want := 2850*write + 300*hour + 2500*read + 60*output; math.Abs(session.BillUSD-want) > 1e-12 || !session.Recorded || !session.Priced {
		t.Errorf("got %+v, want a bill of %v", session, want)
	}
}

func TestAnEarlierResultCostsMore(t *testing.T) {
	result := text(numbered(20))
	rows, _ := run(t, Options{Paths: cassette(t, "", exchange("s", 1, result), exchange("s", 2, result)), Candidates: Builtin("raw")})
	if s := rows.Sessions[0]; s.Recorded || s.Turns != 3 || rows.Calls[0].OriginalUSD <= rows.Calls[1].OriginalUSD {
		t.Errorf("got %+v and %+v", s, rows.Calls)
	}
}

func TestMinedNeedsComeFromLaterCalls(t *testing.T) {
	later := `{"server":"s","from":"client","msg":{"id":2,"method":"tools/call","params":{"name":"open","arguments":{"id":"ord_8f3a91c2"}}}}`
	paths := cassette(t, "", exchange("s", 1, text("newest: ord_8f3a91c2\n"+numbered(300))), later)
	rows, tally := run(t, Options{Paths: paths, Candidates: Builtin("preview"), Needs: Mined})
	if n, s := rows.Needs[0], tally.Summary()[0]; n.Source != string(Mined) || n.MetBy != rungView || s.NetPct < 80 || s.WorstNetPct > 0 {
		t.Errorf("got %+v and %+v", n, s)
	}
}

func TestRowsAreTheSameOnAnyNumberOfCores(t *testing.T) {
	o := Options{Paths: []string{corpus}, Candidates: Builtin("preview", "minify")}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one, _ := run(t, o)
	runtime.GOMAXPROCS(8)
	if many, _ := run(t, o); !reflect.DeepEqual(one, many) {
		t.Error("the rows differ")
	}
	encoded, _ := json.Marshal(one, jsontree.Lenient)
	if len(one.Needs) < 200 || len(encoded) > 500*(len(one.Needs)+len(one.Calls)) {
		t.Errorf("%d needs in %d bytes: rows should hold only figures and names", len(one.Needs), len(encoded))
	}
}

func TestOnlyWhatTheHookReachesIsShaped(t *testing.T) {
	call := func(id int, tool, result string) string {
		return strings.Replace(exchange("builtin", id, result), `"get"`, `"`+tool+`"`, 1)
	}
	long := text(numbered(400))
	failed := strings.Replace(long, "{", `{"isError":true,`, 1)
	rows, _ := run(t, Options{Paths: cassette(t, "", call(1, "Bash", long), call(2, "Task", long), call(3, "Bash", failed)), Candidates: Builtin("preview")})
	for i, want := range []string{ReachBuiltin, ReachNone, ReachNone} {
		if row := rows.Calls[i]; row.Reach != want || (row.View == row.Original) != (want == ReachNone) {
			t.Errorf("want the reach %s, got %+v", want, row)
		}
	}
}

func TestALongSessionStreamsInParts(t *testing.T) {
	const calls = 5000
	var lines []string
	for id := range calls {
		lines = append(lines, exchange("s", id, text("ok")))
	}
	r, err := New(Options{Paths: cassette(t, "", lines...), Candidates: Builtin("raw")})
	if err != nil {
		t.Fatal(err)
	}
	most := 0
	tally, err := r.Run(t.Context(), func(rows Rows) error {
		most = max(most, len(rows.Calls))
		return nil
	})
	if err != nil || tally.Corpus().Calls != calls || most == calls {
		t.Errorf("%d rows came at once, and the run gave %+v, %v", most, tally, err)
	}
}

func TestDefaultWinsUnderEveryHost(t *testing.T) {
	for _, host := range []string{"text", "claude-code", "codex", "vscode", "openclaw"} {
		_, tally := run(t, Options{Paths: []string{corpus}, Host: host, Candidates: Builtin("minify", compactName, defaultName)})
		if ranking := tally.Summary(); ranking[0].Name != defaultName || !ranking[0].Winner || ranking[2].Lost > 0 {
			t.Errorf("under %s: %+v", host, ranking)
		}
	}
}

func TestAWrappersKeyIsNotNeeded(t *testing.T) {
	content := jsontree.Quote(strings.Repeat("the same few words ", 100))
	wrapped := fmt.Sprintf(`{"content":[{"type":"text","text":%s}],"structuredContent":{"result":%[1]s}}`, content)
	rows, _ := run(t, Options{Paths: cassette(t, "", exchange("s", 1, wrapped)), Host: "openclaw", Candidates: Builtin(compactName)})
	if row := rows.Needs[0]; row.MetBy != rungView || row.View >= row.Original {
		t.Errorf("got %+v", row)
	}
}
