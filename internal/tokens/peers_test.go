//go:build peers

package tokens

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
)

// npm's tiktoken is OpenAI's Rust tokenizer, compiled to WebAssembly.
const countInNode = `
const encoding = require("tiktoken").get_encoding("o200k_base");
const texts = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(texts.map(text => encoding.encode_ordinary(text).length)));`

func TestCountAgreesWithOpenAI(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	texts := slices.AppendSeq(longPieces(r), maps.Keys(knownCounts))
	for range 100_000 {
		texts = append(texts, randomText(r, fragments, r.IntN(16)))
	}
	for _, kind := range kinds {
		texts = append(texts, kind.text(t))
	}
	input, err := json.Marshal(texts)
	if err != nil {
		t.Fatal(err)
	}
	node := exec.Command("node", "-e", countInNode)
	node.Env = append(os.Environ(), "NODE_PATH="+os.Getenv("TARE_NODE_MODULES"))
	node.Stdin, node.Stderr = bytes.NewReader(input), os.Stderr
	output, err := node.Output()
	if err != nil {
		t.Fatal(err)
	}
	var want []int
	if err := json.Unmarshal(output, &want); err != nil {
		t.Fatal(err)
	}
	for i, text := range texts {
		if got := (Counter{}).Count(text); got != want[i] {
			t.Errorf("Count(%.200q) = %d, want %d", text, got, want[i])
		}
	}
}
