package discovery

import (
	"testing"

	"github.com/tare/tare/strategies"
)

func TestGlossariesJoinWordsThatShareNothing(t *testing.T) {
	index := NewIndex([]Entry{
		NewEntry("a", strategies.Tool{Name: "outlook", Description: "The weather of a town."}),
		NewEntry("b", strategies.Tool{Name: "cx", Description: "查询火车的余票"}),
	})
	for query, want := range map[string]string{"Should I take an umbrella?": "a__outlook", "the next train": "b__cx"} {
		if found := index.Search(query, "", 5); len(found) != 1 || found[0].Name != want {
			t.Errorf("%q finds %v, want %s", query, found, want)
		}
	}
}
