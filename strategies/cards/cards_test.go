package cards

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

	_ "github.com/tare/tare/internal/seeded"
	"github.com/tare/tare/internal/tokens"
	"github.com/tare/tare/strategies"
)

func call(tool, arguments string, result strategies.Result) Step {
	return Step{Call: &strategies.Call{Tool: strategies.Tool{Name: tool}, Arguments: jsontext.Value(arguments)}, Result: result}
}

func historyOf(steps ...Step) *History {
	return NewHistory(steps, strategies.Env{Counter: tokens.Counter{}, Store: &strategies.MemoryStore{}})
}

func repair() *History {
	padding := strings.Repeat("an ordinary line of the file\n", 1000)
	return historyOf(
		Step{User: "Mend the fare test.\nNever touch the schema."},
		call("Bash", `{"command":"go test"}`, strategies.ErrorResult("running\nFAIL fare_test.go: got 310")),
		call("Read", `{"file_path":"/app/fare.go"}`, strategies.TextResult(padding+"// see ticket BIKE-4471\n")),
		Step{Agent: "I read it. I will round down, because the tariff says so."},
		call("Edit", `{"file_path":"/app/fare.go","new_string":"floor"}`, strategies.TextResult("ok")),
		call("Write", `{"file_path":"/etc/denied"}`, strategies.ErrorResult("permission denied")),
		call("Bash", `{"command":"go test"}`, strategies.TextResult("ok")),
		call("TodoWrite", `{"todos":[{"content":"Mend it","status":"completed"},{"content":"Tell the\nteam","status":"pending"}]}`, strategies.TextResult("ok")),
	)
}

var handle = regexp.MustCompile(`h_[0-9a-f]{10}`)

func TestCards(t *testing.T) {
	h := repair()
	out, err := Cards(h, 0)
	want := `Cards of earlier turns. The rest is intact: expand_content handle="H"
request H: Mend the fare test.
Never touch the schema.
fixed H: Bash go test → FAIL fare_test.go: got 310
call H: Read /app/fare.go · BIKE-4471
decision H: I will round down, because the tariff says so.
said H: I read it.
changed H: /app/fare.go
error H: Write /etc/denied → permission denied
open H: Tell the team
`
	if got := handle.ReplaceAllString(out.Text, "H"); err != nil || got != want {
		t.Errorf("got %v\n%s\nwant\n%s", err, got, want)
	}
	if source, err := h.env.Store.Get(out.Handles[2]); err != nil || source.Result.Text() != h.results[2] {
		t.Errorf("the read's handle opens %.40q, %v", source.Result.Text(), err)
	}
}

func TestLongRequestKeepsItsConstraints(t *testing.T) {
	out, err := Cards(historyOf(Step{User: "Port it. " + strings.Repeat("Here is more background. ", 200) + "Do not rename anything."}), 200)
	if err != nil || !strings.Contains(out.Text, ": Port it. ") || !strings.Contains(out.Text, " …\nconstraint ") || !strings.Contains(out.Text, ": Do not rename anything.\n") {
		t.Errorf("got %v\n%s", err, out.Text)
	}
}

func TestRequestsLeftOutAreCounted(t *testing.T) {
	var steps []Step
	for i := range 50 {
		steps = append(steps, Step{User: fmt.Sprint("task ", i)})
	}
	out, err := Cards(historyOf(steps...), 150)
	count := fmt.Sprintf("Requests left out: %d.", 50-strings.Count(out.Text, "\nrequest "))
	if err != nil || !strings.Contains(out.Text, count) || !strings.Contains(out.Text, "task 0\n") || !strings.Contains(out.Text, "task 49\n") {
		t.Errorf("got %v\n%s", err, out.Text)
	}
}

func TestMask(t *testing.T) {
	h := repair()
	out, err := Mask(h)
	if err != nil || strings.Contains(out.Text, "ordinary line") || !strings.Contains(out.Text, "got 310") || !strings.Contains(out.Text, "I read it.") {
		t.Fatalf("got %v\n%s", err, out.Text)
	}
	if source, err := h.env.Store.Get(handle.FindString(out.Text)); err != nil || source.Result.Text() != h.results[2] {
		t.Errorf("the handle opens %.40q, %v", source.Result.Text(), err)
	}
}

func TestPromises(t *testing.T) {
	word := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"/src/a1.go", "because", "error", "must", "`go vet`", `"a_key":`, "\n", ". ", "中文。", "48213"}))
	text := rapid.Map(rapid.SliceOfN(word, 1, 30), func(words []string) string { return "x" + strings.Join(words, " ") })
	step := rapid.Custom(func(t *rapid.T) Step {
		said := text.Draw(t, "text")
		return rapid.SampledFrom([]Step{
			{User: said}, {Agent: said},
			call("edit", `{"path":"/a/b.go"}`, strategies.TextResult(said)), call("run", "", strategies.ErrorResult(said)),
		}).Draw(t, "step")
	})
	rapid.Check(t, func(t *rapid.T) {
		h := historyOf(rapid.SliceOf(step).Draw(t, "steps")...)
		budget := rapid.OneOf(rapid.Just(0), rapid.IntRange(MinBudget, 600)).Draw(t, "budget")
		out, err := Cards(h, budget)
		if again, _ := Cards(h, budget); err != nil || again.Text != out.Text || !utf8.ValidString(out.Text) {
			t.Fatalf("%v: %q, then %q", err, out.Text, again.Text)
		}
		if size := h.env.Counter.Count(out.Text); budget > 0 && size > budget {
			t.Fatalf("%d tokens, over the budget of %d", size, budget)
		}
		for _, step := range h.Steps {
			if budget == 0 && !strings.Contains(out.Text, strings.TrimSpace(step.User)) {
				t.Fatalf("the request %q is not in %q", step.User, out.Text)
			}
		}
		for _, shown := range handle.FindAllString(out.Text, -1) {
			if _, err := h.env.Store.Get(shown); err != nil {
				t.Fatal(shown, err)
			}
		}
	})
}
