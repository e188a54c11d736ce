package strategies

import (
	"bytes"
	"slices"

	"github.com/tare/tare/recorder/redact"
)

// redacted returns r without the credentials in its text and structured
// content, and whether it had any.
func (r Result) redacted(secrets redact.Redactor) (Result, bool) {
	found := false
	r.Blocks = slices.Clone(r.Blocks)
	for i, block := range r.Blocks {
		r.Blocks[i].Text = secrets.Text(block.Text)
		found = found || r.Blocks[i].Text != block.Text
	}
	if structured := r.Structured; structured != nil {
		r.Structured = secrets.JSON(structured)
		found = found || !bytes.Equal(r.Structured, structured)
	}
	return r, found
}

// Withheld stands in for a result that could not be redacted.
func Withheld() Result {
	return ErrorResult("The tool ran, but its result is withheld: it could not be checked for credentials.")
}
