package wire

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
)

// maxListBytes ends a list whose pages never do.
const maxListBytes = 64 << 20

// Pages reads a paged list. It gives ask the parameters for each page, and
// returns the items under member so far, with the last page's result.
func Pages(params jsontree.Object, member string, ask func(params jsontree.Object) (jsontext.Value, error)) (items []jsontext.Value, last jsontree.Object, err error) {
	for size, seen := 0, map[string]bool{}; size <= maxListBytes; {
		result, err := ask(params)
		if err != nil {
			return items, last, err
		}
		last, _ = jsontree.ParseObject(result)
		page, _ := jsontree.ParseArray(last.Get(member))
		cursor := last.Get("nextCursor")
		if items = append(items, page...); cursor.Kind() != '"' || seen[string(cursor)] {
			return items, last, nil
		}
		size, seen[string(cursor)], params = size+len(result), true, params.With("cursor", cursor)
	}
	return items, last, fmt.Errorf("the list of %s is over %d MiB", member, maxListBytes>>20)
}

// InEraOf returns the parameters that put a request in the era of another.
func InEraOf(other jsontree.Object) (params jsontree.Object) {
	for _, key := range []string{MetaVersion, MetaCapabilities, MetaClientInfo} {
		if value := other.Get("_meta", key); value != nil {
			params = with(params, value, "_meta", []string{key})
		}
	}
	return params
}
