// Package jsontree reads and edits JSON without changing what it does not
// touch: key order, duplicate keys and the digits of numbers stay as written.
//
// An [Object] is one level deep, for editing messages. A [Node] is a whole
// tree, for rendering.
package jsontree

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Lenient accepts what real servers send: duplicate keys and lone surrogates.
var Lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// A Member is a name with its value as written.
type Member struct {
	Name  string
	Value jsontext.Value
}

// An Object is a JSON object's members in order. Its methods never modify it.
type Object []Member

// ParseObject splits an object into members, whose values share data's memory.
func ParseObject(data []byte) (Object, error) {
	object := Object{}
	err := split(data, '{', func(name string, value jsontext.Value) {
		object = append(object, Member{name, value})
	})
	if err != nil {
		return nil, err
	}
	return object, nil
}

// ParseArray splits an array into values, which share data's memory.
func ParseArray(data []byte) ([]jsontext.Value, error) {
	var values []jsontext.Value
	if err := split(data, '[', func(_ string, value jsontext.Value) { values = append(values, value) }); err != nil {
		return nil, err
	}
	return values, nil
}

func split(data []byte, kind jsontext.Kind, yield func(string, jsontext.Value)) error {
	d := jsontext.NewDecoder(bytes.NewBuffer(data), Lenient)
	open, err := d.ReadToken()
	if err != nil {
		return err
	}
	if open.Kind() != kind {
		if kind == '{' {
			return errors.New("not a JSON object")
		}
		return errors.New("not a JSON array")
	}
	for next := d.PeekKind(); next != '}' && next != ']'; next = d.PeekKind() {
		var name string
		if kind == '{' {
			token, err := d.ReadToken()
			if err != nil {
				return err
			}
			name = token.String()
		}
		value, err := d.ReadValue()
		if err != nil {
			return err
		}
		end := int(d.InputOffset())
		yield(name, data[end-len(value):end:end])
	}
	if _, err := d.ReadToken(); err != nil {
		return err
	}
	if _, err := d.ReadToken(); !errors.Is(err, io.EOF) {
		return errTrailing
	}
	return nil
}

var errTrailing = errors.New("text after the JSON value")

// Get returns the value at a path of names, or nil. Of duplicates, the last counts.
func (o Object) Get(name string, deeper ...string) jsontext.Value {
	for _, m := range slices.Backward(o) {
		if m.Name != name {
			continue
		}
		if len(deeper) == 0 {
			return m.Value
		}
		inner, _ := ParseObject(m.Value)
		return inner.Get(deeper[0], deeper[1:]...)
	}
	return nil
}

// Text returns the string at a path of names, or "" if there is none.
func (o Object) Text(name string, deeper ...string) string {
	return Unquote(o.Get(name, deeper...))
}

// With returns o with a member replaced where it stands, or else added last.
func (o Object) With(name string, value jsontext.Value) Object {
	at := slices.IndexFunc(o, func(m Member) bool { return m.Name == name })
	if at < 0 {
		at = len(o)
	}
	return slices.Insert(o.Without(name), at, Member{name, value})
}

// Without returns o less a member.
func (o Object) Without(name string) Object {
	return slices.DeleteFunc(slices.Clone(o), func(m Member) bool { return m.Name == name })
}

// JSON returns the object's encoding.
func (o Object) JSON() jsontext.Value {
	size := 2
	for _, m := range o {
		size += len(m.Name) + len(m.Value) + len(`"":,`)
	}
	out := append(make([]byte, 0, size), '{')
	for i, m := range o {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(appendQuoted(out, m.Name), ':'), m.Value...)
	}
	return append(out, '}')
}

// Array returns the encoding of an array of values.
func Array(values []jsontext.Value) jsontext.Value {
	out := []byte{'['}
	for i, value := range values {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, value...)
	}
	return append(out, ']')
}

// Quote returns text as a JSON string.
func Quote(text string) jsontext.Value {
	return appendQuoted(make([]byte, 0, len(text)+len(text)/8+2), text)
}

func appendQuoted(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // the error only says that U+FFFD was put in
	return out
}

// Unquote returns the text of a JSON string, or "" for any other value.
func Unquote(value jsontext.Value) string {
	if value.Kind() != '"' {
		return ""
	}
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(value)), value) // as above
	return string(text)
}

// Compact returns a value without spacing or needless escapes, as hosts show it.
func Compact(value jsontext.Value) string {
	out, err := jsontext.AppendFormat(nil, value, Lenient)
	if err != nil {
		return string(value)
	}
	return string(out)
}
