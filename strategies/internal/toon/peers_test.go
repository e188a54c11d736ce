//go:build peers

package toon

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

func TestSpecificationFixtures(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(os.Getenv("TARE_NODE_MODULES"), "@toon-format/spec/tests/fixtures/encode/*.json"))
	ran := 0
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		var fixtures struct {
			Tests []struct {
				Name, Expected string
				Input          jsontext.Value
				Options        struct {
					Delimiter  string
					IndentSize int
				}
			}
		}
		if err := json.Unmarshal(data, &fixtures, json.MatchCaseInsensitiveNames(true)); err != nil {
			t.Fatal(err)
		}
		for _, f := range fixtures.Tests {
			ran++
			got, _ := encode(parse(t, string(f.Input)), (f.Options.Delimiter + ",")[0], max(f.Options.IndentSize, 2))
			if got != f.Expected {
				t.Errorf("%s:\n got %q\nwant %q", f.Name, got, f.Expected)
			}
		}
	}
	if ran != 160 {
		t.Errorf("ran %d fixtures, want the 160 of @toon-format/spec 4.4.0 under $TARE_NODE_MODULES", ran)
	}
}
