package strategies

import (
	"fmt"
	"math"

	"github.com/tare/tare/strategies/internal/excerpt"
)

// weakMatch is the share of the best score under which a first page shows no more.
const weakMatch = 0.1

// searchTokens returns the size of a page of matches. A miss ends in a full
// read, so the larger the result, the more a wide page is worth; and a reader
// who asks for a second page is close to that.
func (r *rendering) searchTokens(page int) int {
	const typicalBytes, widestAt = 32_000, 5
	scale := min(float64(r.doc.Size())/typicalBytes, widestAt)
	if page == 1 {
		return int(1400 * math.Pow(scale, 0.2))
	}
	return int(2500 * math.Pow(scale, 0.4))
}

// search returns one page of the matches of a query.
func (s *saver) search(r *rendering, query string, page int) (Result, error) {
	found := excerpt.NewSearch(r.doc, query)
	selection := excerpt.New(r.doc, s.count)
	found.Fill(selection, r.searchTokens(1), weakMatch)
	for at := 2; at <= page; at++ {
		if !found.More() {
			return Result{}, noSuchPage(page, at-1)
		}
		selection = excerpt.New(r.doc, s.count)
		found.Fill(selection, r.searchTokens(at), 0)
	}
	switch {
	case selection.Len() == 0:
		return TextResult("[No match. Try other words or grep, or the handle alone to read all]"), nil
	case found.More():
		return TextResult(selection.Print(0, len(r.doc.Units)), fmt.Sprintf("[Best matches only. Weaker ones: page=%d]", page+1)), nil
	default:
		return TextResult(selection.Print(0, len(r.doc.Units)), "[Matches only. The handle alone reads all]"), nil
	}
}
