package strategies

import "cmp"

// Sizes in tokens. A view pays off once what it hides is worth more than a
// likely search and a possible full read, which each cost a round trip.
const (
	viewThreshold     = 2000
	answerThreshold   = 1200 // with looking_for, when a search is less likely
	editableThreshold = 8000 // an agent that edits a file mostly needs all of it
	viewTokens        = 350
)

// byDefault is compact, and for a large result a view with search behind it.
func byDefault(d *draft) {
	r := d.render()
	if r == nil {
		return
	}
	threshold := cmp.Or(d.rule.Threshold, viewThreshold)
	switch {
	case d.call.LookingFor != "":
		threshold = cmp.Or(d.rule.Threshold, answerThreshold)
	case r.doc.Editable:
		threshold = max(threshold, editableThreshold)
	}
	if d.spills || d.tokens() > threshold {
		d.view(r, min(viewTokens, threshold))
	}
}
