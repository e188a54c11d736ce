package wire

import (
	"bytes"
	"regexp"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
)

// edgeSize is how far from either end of a message its id is looked for.
const edgeSize = 1 << 10

var trailingID = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"id"\s*:\s*(-?\d+|"[^"\\]*")\s*(?:,\s*"jsonrpc"\s*:\s*"2.0"\s*)?}\s*$`)
})

// salvage finds the id and method of a message that cannot be parsed whole,
// so that whoever waits for it can still be answered.
func salvage(raw []byte) *Message {
	m := &Message{Raw: raw}
	if id := trailingID().FindSubmatch(raw[max(0, len(raw)-edgeSize):]); id != nil {
		m.ID = id[1]
	}
	d := jsontext.NewDecoder(bytes.NewReader(raw[:min(len(raw), edgeSize)]), jsontree.Lenient)
	if open, err := d.ReadToken(); err != nil || open.Kind() != '{' {
		return &Message{Raw: raw}
	}
	for {
		token, err := d.ReadToken()
		if err != nil || token.Kind() != '"' {
			return m
		}
		name := token.String()
		value, err := d.ReadValue()
		switch {
		case err != nil:
			return m
		case name == "id":
			m.ID = value.Clone()
		case name == "method":
			m.Method = jsontree.Unquote(value)
		}
	}
}

// parseReply reads what a server sent. A response that is not valid JSON, or
// is nested too deeply to parse, keeps its id: judging it is up to the client.
func parseReply(raw []byte) (m *Message, isRPC bool) {
	m, err := Parse(raw)
	if err != nil {
		m = salvage(raw)
		return m, m.IsResponse()
	}
	first := m.Parts()[0]
	return m, first.members.Get("jsonrpc") != nil || first.ID != nil && (first.Method != "" || first.Result != nil || first.Error != nil)
}
