package discovery

import (
	"cmp"
	"slices"
	"strings"
)

// A detail says how much of a tool its signature shows.
type detail struct {
	description int  // bytes of the tool's description
	remark      int  // bytes of each argument's
	depth       int  // levels of nested types
	optional    bool // whether arguments that are not required are listed
}

// details go from all there is to the bare name.
var details = [...]detail{
	{3000, 500, 8, true},
	{500, 140, 5, true},
	{240, 80, 5, true},
	{160, 40, 4, true},
	{120, 0, 3, true},
	{80, 0, 2, false},
	{},
}

// longestSignature stops a schema whose references multiply. No budget holds more.
const longestSignature = 16 << 10

// signature writes a tool as a typed function, with its description below:
//
//	fs__read(path: string, head?: number = 10)
//	 Read a file.
//	 path: relative to the project
func (e *Entry) signature(d detail) string {
	if d.depth == 0 {
		return e.Name + "(…)"
	}
	w := signatureWriter{detail: d}
	w.WriteString(e.Name + "(")
	if s := schemaOf(e.Tool); s.has("properties") || len(s.choices()) == 0 {
		w.fields(s, "", d.depth)
	} else {
		w.typeOf(s, "", d.depth)
	}
	w.WriteByte(')')
	if description := clip(e.Tool.Description, d.description); description != "" {
		w.WriteString("\n " + description)
	}
	return w.String() + w.remarks.String()
}

type signatureWriter struct {
	strings.Builder
	detail
	remarks strings.Builder
}

func (w *signatureWriter) fields(object schema, path string, depth int) {
	separator, hidden := "", false
	for _, field := range object.properties() {
		required := object.requires(field.Key)
		if !required && !w.optional || w.Len() > longestSignature {
			hidden = true
			continue
		}
		w.WriteString(separator + field.Key)
		if separator = ", "; !required {
			w.WriteByte('?')
		}
		w.WriteString(": ")
		if remark := cmp.Or(field.text("description"), field.resolved().text("description")); remark != "" && w.remark > 0 {
			w.remarks.WriteString("\n " + path + field.Key + ": " + clip(remark, w.remark))
		}
		w.typeOf(field, path+field.Key+".", depth)
		if preset := field.get("default"); preset.Kind != 0 && preset.Kind != 'n' {
			w.WriteString(" = " + clip(preset.String(), max(w.remark, 20)))
		}
	}
	if hidden {
		w.WriteString(separator + "…")
	}
}

func (w *signatureWriter) typeOf(s schema, path string, depth int) {
	s = s.resolved()
	choices := slices.DeleteFunc(s.choices(), func(choice schema) bool { return choice.text("type") == "null" })
	switch {
	case depth == 0 || w.Len() > longestSignature:
		w.WriteString("…")
	case s.has("const"):
		w.literal(s.get("const"))
	case s.has("enum"):
		w.union(s.list("enum"), w.literal)
	case s.has("properties"):
		w.WriteByte('{')
		w.fields(s, path, depth-1)
		w.WriteByte('}')
	case len(choices) > 0:
		w.union(choices, func(choice schema) { w.typeOf(choice, path, depth-1) })
	case s.get("items").Kind == '{':
		w.WriteByte('[')
		w.typeOf(s.get("items"), path, depth-1)
		w.WriteByte(']')
	case s.get("additionalProperties").Kind == '{':
		w.WriteString("{[key]: ")
		w.typeOf(s.get("additionalProperties"), path, depth-1)
		w.WriteByte('}')
	default:
		w.WriteString(cmp.Or(strings.Join(s.types(), "|"), "any"))
		w.limits(s)
	}
}

func (w *signatureWriter) literal(value schema) { w.WriteString(value.String()) }

// union writes alternatives, and fewer of them as the detail falls.
func (w *signatureWriter) union(choices []schema, write func(schema)) {
	for i, choice := range choices {
		if i > 0 {
			w.WriteByte('|')
		}
		if i > w.description/10 {
			w.WriteString("…")
			return
		}
		write(choice)
	}
}

func (w *signatureWriter) limits(s schema) {
	for _, keyword := range [...]string{"format", "pattern", "minimum", "maximum"} {
		if s.has(keyword) && w.remark > 0 {
			w.WriteString(" " + keyword + "=" + s.get(keyword).Text)
		}
	}
}
