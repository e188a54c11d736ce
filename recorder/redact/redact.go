// Package redact replaces credentials with [Mark] and leaves every other byte
// as it was.
//
// It sits in every call, so it makes one pass over the text, looks up each
// three bytes in a table of keywords, and tries a rule only where its keyword
// stands. The rules are few and precise: a false alarm hides what the model needs.
package redact

import (
	"bytes"
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/tare/tare/internal/jsontree"
)

// Mark stands where a credential was.
const Mark = "[REDACTED]"

// minSecret is the length under which a known value would match ordinary text.
const minSecret = 6

// A Redactor also removes values that are known to be secret, whatever their
// shape. The zero value knows none. It is safe for concurrent use.
type Redactor struct {
	secrets [][]byte
}

// Text redacts text by shape alone.
func Text(text string) string { return Redactor{}.Text(text) }

// JSON redacts JSON by shape alone.
func JSON(data []byte) []byte { return Redactor{}.JSON(data) }

// New returns a Redactor for the secret variables among NAME=VALUE pairs, such
// as those of [os.Environ].
func New(environ []string) Redactor {
	var r Redactor
	for _, pair := range environ {
		if name, value, _ := strings.Cut(pair, "="); IsSecretVariable(name) {
			r = r.With(value)
		}
	}
	return r
}

// With returns a Redactor that also removes these values, as they stand in
// plain text, in a URL or in JSON held by a string.
func (r Redactor) With(values ...string) Redactor {
	secrets := slices.Clone(r.secrets)
	for _, value := range values {
		if value = strings.TrimSpace(value); len(value) < minSecret {
			continue
		}
		quoted := jsontree.Quote(value)
		for _, form := range slices.Compact([]string{value, string(quoted[1 : len(quoted)-1]), url.QueryEscape(value)}) {
			secrets = append(secrets, []byte(form))
		}
	}
	return Redactor{secrets}
}

// Text returns text without its credentials.
func (r Redactor) Text(text string) string {
	data := []byte(text)
	if spans := r.find(data); len(spans) > 0 {
		return string(replace(data, spans))
	}
	return text
}

// A span is the bytes from start up to end.
type span struct{ start, end int }

// find returns the places of credentials, in order and apart.
func (r Redactor) find(text []byte) []span {
	spans := findShapes(text)
	for _, secret := range r.secrets {
		for at := 0; ; at += len(secret) {
			i := bytes.Index(text[at:], secret)
			if i < 0 {
				break
			}
			at += i
			spans = append(spans, span{at, at + len(secret)})
		}
	}
	if len(spans) < 2 {
		return spans
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	merged := spans[:1]
	for _, s := range spans[1:] {
		if last := &merged[len(merged)-1]; s.start < last.end {
			last.end = max(last.end, s.end)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

func replace(text []byte, spans []span) []byte {
	out := make([]byte, 0, len(text))
	done := 0
	for _, s := range spans {
		out = append(append(out, text[done:s.start]...), Mark...)
		done = s.end
	}
	return append(out, text[done:]...)
}
