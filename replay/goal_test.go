package replay

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/tare/tare/internal/seeded"
	"github.com/tare/tare/internal/tokens"
	"github.com/tare/tare/recorder"
	"github.com/tare/tare/strategies"
)

// meets reports whether replies meet a need on an original.
func meets(original string, n need, replies ...string) bool {
	s := newSubject(&recorder.Call{Result: strategies.TextResult(original)}, strategies.TextHost, newMemo(tokens.Counter{}.Count))
	var steps []step
	for _, reply := range replies {
		steps = append(steps, step{shown: reply})
	}
	return !s.walk(n, slices.Values(steps)).lost
}

func TestEvidenceSurvivesFormatButNotChange(t *testing.T) {
	for _, c := range []struct {
		evidence string
		replies  []string
		want     bool
	}{
		{`"name": "Réunion"`, []string{`name:R\u00e9union`}, true},
		{"a < b & c", []string{"a &lt; b &amp; c"}, true},
		{"first line\nsecond line", []string{`first line\\nsecond   line`}, true},
		{"**Total**: `57`", []string{"Total: 57"}, true},
		{"cut in two", []string{"x", "it was cut in\n[more: page=2]", " two halves"}, true},
		{"not able", []string{"notable"}, false},
		{"1.10", []string{"1.1"}, false},
		{"Oslo", []string{"oslo"}, false},
	} {
		if got := meets("the original", need{Evidence: []string{c.evidence}}, c.replies...); got != c.want {
			t.Errorf("evidence %q in %q: got %v", c.evidence, c.replies, got)
		}
	}
	if meets("the original", need{Evidence: []string{"alpha", "beta"}}, "alpha alone") {
		t.Error("half of the evidence met the need")
	}
}

func TestSubstanceLeavesOutMarkup(t *testing.T) {
	for text, want := range map[string]string{
		strings.Repeat("<p class=x>a</p>", 11) + "<script>b</script><!-- <i>c -->": "a a a a a a a a a a a",
		"<p>a stray tag</p>":                              "p a stray tag p",
		`{"html_url": "https://a.example/b", "n": 1.0}`:   "n 1",
		"[the docs](../docs/index.html) say":              "the docs say",
		"- link \"Home\" [ref=e7]:\n  - /url: /index.htm": "home",
		`uid=1_4 button "Save" 保存`:                        "save 保 存",
	} {
		var words []string
		eachWord(substance(text), func(word []byte) { words = append(words, string(word)) })
		if got := strings.Join(words, " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestWholeTakesAnyLayoutAndNoLoss(t *testing.T) {
	var records, rows, firsts, seconds []string
	for i := range 300 {
		records = append(records, fmt.Sprintf("{\n  \"sku\": %d,\n  \"price\": %d\n}", 1000+i, 5000+i))
		rows = append(rows, fmt.Sprintf("%d,%d", 1000+i, 5000+i))
		firsts, seconds = append(firsts, fmt.Sprint(1000+i)), append(seconds, fmt.Sprint(5000+i))
	}
	original := "[" + strings.Join(records, ",") + "]"
	table := func(rows []string) string { return "sku,price\n" + strings.Join(rows, "\n") }
	for name, c := range map[string]struct {
		replies []string
		want    bool
	}{
		"as a table":            {[]string{table(rows)}, true},
		"over two pages":        {[]string{table(rows[150:]), table(rows[:150])}, true},
		"less 1% of the rows":   {[]string{table(rows[3:])}, true},
		"less 2% of the rows":   {[]string{table(rows[6:])}, false},
		"with the rows undone":  {[]string{table(append(firsts, seconds...))}, false},
		"with nothing but keys": {[]string{table(nil)}, false},
	} {
		if got := meets(original, assumed, c.replies...); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestTheOriginalMeetsAnyNeedWhereverItIsCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		original := rapid.StringN(1, 400, -1).Draw(t, "original")
		pages := cut(original, rapid.IntRange(8, 100).Draw(t, "size"))
		if strings.Join(pages, "") != original {
			t.Fatalf("pages %q are not the original", pages)
		}
		for i := range len(pages) - 1 {
			pages[i] += fmt.Sprintf("\n[page=%d]", i+2)
		}
		if !meets(original, need{Evidence: []string{"absent evidence"}}, append([]string{"[a view]"}, pages...)...) {
			t.Fatal("lost")
		}
	})
}

func FuzzGoals(f *testing.F) {
	f.Add(`{"a_url":"http://x", "b":"\u00e9\\n"} - link [ref=e1] uid=1 a ](b) <svg>` + strings.Repeat("</p>", 11))
	f.Fuzz(func(t *testing.T, text string) {
		if !newDigest(text).goal().met(text) {
			t.Error("a text is not the whole of itself")
		}
		if !newEvidenceGoal([]string{text}, newMemo(bare)).met(text) {
			t.Error("a text is not evidence of itself")
		}
		lastHandle(text)
	})
}

func FuzzLabels(f *testing.F) {
	f.Add(`{"server":"fs","id":7,"kind":"lookup","question":"Which?","evidence":["Réunion"]}`)
	f.Fuzz(func(t *testing.T, text string) {
		lines, err := recorder.NewScanner("a.needs.jsonl", strings.NewReader(text))
		if err != nil {
			return
		}
		defer lines.Close()
		labels, err := parseLabels(lines)
		if err != nil && !strings.HasPrefix(err.Error(), "a.needs.jsonl:") {
			t.Errorf("%v names no place", err)
		}
		for _, l := range labels {
			if l.Kind != kindWhole && len(l.Evidence) == 0 {
				t.Error("a need that anything would meet")
			}
		}
	})
}
