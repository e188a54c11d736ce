package mine

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/recorder"
	"github.com/tare/tare/strategies"
)

var corpus = flag.String("corpus", "../../benchmarks/corpus", "the labelled cassettes that TestRecall reads")

// script reads steps: "user: ...", "agent: ...", "compact", or "ARGUMENTS -> RESULT".
func script(steps ...string) *recorder.Session {
	s := &recorder.Session{}
	for _, step := range steps {
		switch who, text, _ := strings.Cut(step, ": "); who {
		case "user":
			s.Events = append(s.Events, recorder.Event{Kind: recorder.UserSaid, Text: text})
		case "agent":
			s.Events = append(s.Events, recorder.Event{Kind: recorder.AgentSaid, Text: text})
		case "compact":
			s.Events = append(s.Events, recorder.Event{Kind: recorder.Compacted})
		default:
			arguments, result, _ := strings.Cut(step, " -> ")
			call := &recorder.Call{Arguments: jsontext.Value(arguments), Result: strategies.TextResult(result)}
			s.Calls = append(s.Calls, call)
			s.Events = append(s.Events, recorder.Event{Kind: recorder.CallSent, Call: call}, recorder.Event{Kind: recorder.CallAnswered, Call: call})
		}
	}
	return s
}

func TestNeeds(t *testing.T) {
	for name, c := range map[string]struct {
		steps []string
		want  string // each call's kind and evidence
	}{
		"passed on":        {[]string{"{} -> [ref=e12] [ref=e13]", `{"ref":"e13"} -> ok`}, "action[e13] []"},
		"told":             {[]string{"{} -> total 7043545 of 88213", "agent: Order 88213 cost $7,043,545."}, "multi[7043545 88213]"},
		"old text":         {[]string{"{} -> 1\tif a {\n2\t  return limit\n", `{"old_string":"if a {\n  return limit"} -> ok`}, "action[return limit] []"},
		"patch":            {[]string{"{} -> port = http", `{"input":"*** Begin Patch\n-port = http\n+port = ftp"} -> ok`}, "action[port = http] []"},
		"relative path":    {[]string{"{} -> a.md main.go", `{"path":"/src/main.go"} -> ok`}, "action[main.go] []"},
		"part of a URL":    {[]string{"{} -> issue 865", `{"command":"curl http://h/issues/865/comments"} -> ok`}, "action[865] []"},
		"table and column": {[]string{"{} -> rides: from_station", `{"sql":"select r.from_station from rides r"} -> ok`}, "action[rides from_station] []"},
		"the user said it": {[]string{"user: open e13", "{} -> e13", `{"ref":"e13"} -> ok`}, "[] []"},
		"an echo":          {[]string{`{"ref":"e13"} -> clicked e13`, "agent: I clicked e13."}, "[]"},
		"a setting":        {[]string{"{} -> completed 4096", `{"status":"completed","limit":4096} -> ok`}, "[] []"},
		"shown afresh":     {[]string{"{} -> e13", "{} -> e13", "{} -> e13", `{"ref":"e13"} -> e13`, `{"ref":"e13"} -> ok`}, "action[e13] [] action[e13] [] []"},
		"forgotten":        {[]string{"{} -> e13", "compact", "{} -> e13", "agent: It is e13."}, "[] lookup[e13]"},
	} {
		session := script(c.steps...)
		needs := Needs(session)
		var got []string
		for _, call := range session.Calls {
			got = append(got, fmt.Sprint(needs[call].Kind, needs[call].Evidence))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestQuestionComesBeforeTheResult(t *testing.T) {
	session := script("user: Pay the bill", "agent: Finding the button.", "{} -> e13", `{"ref":"e13","query":"receipt"} -> no. 5512`, "agent: Paid, as 5512.")
	needs := Needs(session)
	for i, want := range []string{"Finding the button.", "Pay the bill receipt"} {
		if got := needs[session.Calls[i]].Question; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestRecallsAreWhatOnlyThePastHeld(t *testing.T) {
	session := script("{} -> e11 e12 e13 e14", "{} -> e12", "agent: Next.", `{"refs":["e11","e12","e99"]} -> e13`, "agent: See e13.")
	if got, want := Recalls(session.Events, 2, 4), []Recall{{"e11", 1, "Next."}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// TestRecall counts a labelled action need as found if the need mined on its
// call holds the value that was passed on, which is its first evidence.
func TestRecall(t *testing.T) {
	files, err := recorder.Find(*corpus)
	if err != nil {
		t.Fatal(err)
	}
	found, all := 0, 0
	for _, file := range files {
		session, err := recorder.ReadSession(file.Path)
		if err != nil {
			t.Fatal(err)
		}
		mined := map[string][]string{}
		for call, need := range Needs(session) {
			mined[call.Server+call.ID] = need.Evidence
		}
		labels, _ := os.ReadFile(recorder.NeedsPath(file.Path)) // not every cassette has any
		for line := range strings.Lines(string(labels)) {
			var label struct {
				Server, Kind string
				ID           jsontext.Value
				Evidence     []string
			}
			if err := json.Unmarshal([]byte(line), &label, json.MatchCaseInsensitiveNames(true)); err != nil {
				t.Fatal(err)
			}
			if label.Kind != "action" {
				continue
			}
			all++
			evidence := mined[label.Server+string(label.ID)]
			if slices.ContainsFunc(evidence, func(value string) bool { return strings.Contains(value, label.Evidence[0]) }) {
				found++
			} else {
				t.Logf("%s: missed %q, mined %q", session.Name, label.Evidence, evidence)
			}
		}
	}
	if t.Logf("found %d of %d", found, all); all == 0 || found*10 < all*9 {
		t.Error("want 90% or more")
	}
}
