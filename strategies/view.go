package strategies

import (
	"strings"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/search"
	"github.com/tare/tare/strategies/internal/excerpt"
)

// viewMethod names the saving of a view, and marks its original.
const viewMethod = "view"

// view offers the parts that answer looking_for, or else an overview with the
// parts that match the call's arguments.
func (d *draft) view(r *rendering, budget int) {
	selection := excerpt.New(r.doc, d.count)
	if d.call.LookingFor != "" {
		excerpt.NewSearch(r.doc, d.call.LookingFor).Fill(selection, r.searchTokens(1), weakMatch)
	} else if wanted := searchedFor(d.call); wanted != "" {
		excerpt.NewSearch(r.doc, wanted).Fill(selection, budget/3, 0.5)
	}
	for _, p := range r.parts {
		if p.short {
			selection.Keep(p.firstUnit, p.endUnit)
		}
	}
	selection.Overview(budget)

	before := *d
	d.omitted = nil
	if d.offer(viewMethod, r.excerpt(selection), r.hidden(selection)...) {
		d.method = viewMethod
	} else {
		*d = before
	}
}

// excerpt returns the result with each part reduced to what a selection holds of it.
func (r *rendering) excerpt(selection *excerpt.Selection) Result {
	return r.replace(func(p part) string {
		if p.short {
			return r.text(p)
		}
		return selection.Print(p.firstUnit, p.endUnit)
	})
}

// hidden says what a selection leaves out.
func (r *rendering) hidden(selection *excerpt.Selection) []string {
	what := selection.Hidden()
	if !r.isUnchanged() {
		what += " (at …)"
	}
	return append([]string{what}, r.doc.Omitted...)
}

// searchedFor returns the arguments that say what a call is after.
func searchedFor(call Call) string {
	arguments, _ := jsontree.ParseObject(call.Arguments)
	var wanted []string
	for _, argument := range arguments {
		for _, word := range search.Words(argument.Name) {
			if strings.Contains(" q query search question prompt topic keyword keywords pattern text symbol ", " "+word+" ") {
				wanted = append(wanted, jsontree.Unquote(argument.Value))
			}
		}
	}
	return strings.TrimSpace(strings.Join(wanted, " "))
}
