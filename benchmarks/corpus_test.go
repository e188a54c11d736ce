package benchmarks

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/recorder"
)

type label struct {
	Server   string         `json:"server"`
	ID       jsontext.Value `json:"id"`
	Kind     string         `json:"kind"`
	Question string         `json:"question"`
	Evidence []string       `json:"evidence"`
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// answered returns a cassette's calls in order.
func answered(name string) []*recorder.Call {
	reader := must(recorder.Open(filepath.Join("corpus", name)))
	defer reader.Close()
	var calls []*recorder.Call
	for _, event := range must(reader.Session()).Events {
		if event.Kind == recorder.CallAnswered {
			calls = append(calls, event.Call)
		}
	}
	return calls
}

func TestEvidenceStandsInItsResult(t *testing.T) {
	cassettes := must(fs.Glob(Corpus, "*.jsonl.zst"))
	kinds, needs := map[string]int{}, 0
	var quarters [4]int // where in its result the first evidence of a need stands
	for _, name := range cassettes {
		calls := answered(name)
		for line := range bytes.Lines(must(fs.ReadFile(Corpus, recorder.NeedsPath(name)))) {
			var need label
			if err := json.Unmarshal(line, &need); err != nil {
				t.Fatal(name, err)
			}
			at := slices.IndexFunc(calls, func(c *recorder.Call) bool { return c.Server == need.Server && c.ID == string(need.ID) })
			if at < 0 || (need.Kind == "whole") != (len(need.Evidence) == 0) {
				t.Fatalf("%s: no such call, or evidence at odds with the kind: %s", name, line)
			}
			kinds[need.Kind]++
			needs++
			text := calls[at].Result.Text()
			for i, evidence := range need.Evidence {
				if place := strings.Index(text, evidence); place < 0 {
					t.Errorf("%s: %q is not in the result of %s %s", name, evidence, need.Server, need.ID)
				} else if i == 0 {
					quarters[len(quarters)*place/len(text)]++
				}
			}
		}
	}
	t.Logf("%d sessions, %d needs: %v; evidence by quarter: %v", len(cassettes), needs, kinds, quarters)
	if len(cassettes) < 12 || needs < 100 || kinds["whole"] < needs/10 {
		t.Error("too few sessions, needs, or needs for a whole result")
	}
	if slices.Max(quarters[:]) > 2*slices.Min(quarters[:]) {
		t.Error("the evidence favours one part of the results")
	}
}

func TestCorpusIsSmall(t *testing.T) {
	size := 0
	for _, entry := range must(fs.ReadDir(Corpus, ".")) {
		size += len(must(fs.ReadFile(Corpus, entry.Name())))
	}
	if size > 2_000_000 {
		t.Errorf("the corpus adds %d bytes to the binary", size)
	}
}
