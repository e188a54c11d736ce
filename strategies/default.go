package strategies

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/search"
	"github.com/tare/tare/strategies/internal/excerpt"
)

// Sizes in tokens. A view pays off once what it hides is worth more than a
// likely search and a possible full read, which each cost a round trip.
var (
	viewThreshold     = int(excerpt.T("thr", 2000))
	editableThreshold = 8000 // an agent that edits a file mostly needs all of it
	viewTokens        = int(excerpt.T("view", 350))
)

// viewMethod names the saving of a view, and marks its original.
const viewMethod = "view"

// byDefault is compact, and for a large result a view with search behind it.
func byDefault(d *draft) {
	r := d.render()
	if r == nil {
		return
	}
	threshold := cmp.Or(d.rule.Threshold, int(excerpt.T("thr", 2000)))
	switch {
	case d.call.LookingFor != "":
		threshold = cmp.Or(d.rule.Threshold, int(excerpt.T("lfthr", 1200)))
	case r.doc.Editable:
		threshold = max(threshold, editableThreshold)
	}
	if d.spills || d.tokens() > threshold {
		d.view(r, min(int(excerpt.T("view", 350)), threshold))
	}
}

// view offers the parts that answer looking_for, or else an overview with the
// parts that match the call's arguments.
func (d *draft) view(r *rendering, budget int) {
	selection := excerpt.New(r.doc, d.count)
	if d.call.LookingFor != "" {
		excerpt.NewSearch(r.doc, d.call.LookingFor).Fill(selection, int(float64(r.searchPage(1))*excerpt.T("answer", 1)), excerpt.T("lfshare", 0.1))
		budget = int(excerpt.T("lfover", 300))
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
	hidden, total := selection.HiddenLines()
	what := fmt.Sprintf("%d of %d lines", hidden, total)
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
