package replay_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/replay"
	"github.com/tare/tare/strategies"
)

// firstLine keeps a result's first line, and offers no way back to the rest.
type firstLine struct{}

func (firstLine) ShapeTools(_ string, tools []strategies.Tool) (shaped, added []strategies.Tool) {
	return tools, nil
}

func (firstLine) ShapeResult(_ strategies.Call, result strategies.Result) strategies.Shaped {
	line, _, cut := strings.Cut(result.Text(), "\n")
	if !cut {
		return strategies.Shaped{Result: result}
	}
	return strategies.Shaped{Result: strategies.TextResult(line), Changed: true}
}

func (firstLine) Expand(context.Context, jsontext.Value) strategies.Expanded {
	return strategies.Expanded{Result: strategies.ErrorResult("nothing is kept")}
}

// Any module can score a strategy of its own beside the built-in ones.
func Example() {
	own := replay.Candidate{Name: "first-line", New: func(strategies.Env) (strategies.Strategy, error) {
		return firstLine{}, nil
	}}
	r, err := replay.New(replay.Options{
		Paths:      []string{"testdata/weather.jsonl"},
		Candidates: append(replay.Builtin("raw"), own),
		Toll:       replay.DefaultToll,
	})
	if err != nil {
		log.Fatal(err)
	}
	tally, err := r.Run(context.Background(), nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range tally.Summary() {
		fmt.Printf("%s: gross %.0f%%, net %.0f%%, lost %d\n", row.Name, row.GrossPct, row.NetPct, row.Lost)
	}
	// Output:
	// raw: gross 0%, net 0%, lost 0
	// first-line: gross 99%, net 13%, lost 1
}
