package wire

import (
	"fmt"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
)

// A Message is one JSON-RPC message. Raw is what travels, and the other
// fields are views of it, so nobody modifies a Message: see [Message.With].
//
// A batch, or a line that is not JSON-RPC, has Raw but no ID or Method.
// A layer passes it on as it is.
type Message struct {
	Raw    []byte
	ID     jsontext.Value // as written; nil in a notification
	Method string         // empty in a response
	Params jsontext.Value
	Result jsontext.Value
	Error  jsontext.Value
	Batch  []*Message // the parts, if Raw is an array

	members jsontree.Object
	http    httpContext
}

// httpContext is what HTTP says beside a message, kept for the next HTTP hop.
type httpContext struct {
	params   http.Header    // the client's Mcp-Param-* headers
	streamed bool           // the server sent it as an event
	related  jsontext.Value // in the stream of this request, or else in the session's own
}

// Parse reads a message, and keeps raw. With an error it still returns
// a Message, which holds only Raw.
func Parse(raw []byte) (*Message, error) {
	if jsontext.Value(raw).Kind() != '[' {
		return parseSingle(raw)
	}
	m := &Message{Raw: raw}
	parts, err := jsontree.ParseArray(raw)
	for _, part := range parts {
		single, _ := parseSingle(part) // refusing one part is up to the peer
		m.Batch = append(m.Batch, single)
	}
	return m, err
}

func parseSingle(raw []byte) (*Message, error) {
	members, err := jsontree.ParseObject(raw)
	return &Message{
		Raw:     raw,
		ID:      members.Get("id"),
		Method:  members.Text("method"),
		Params:  members.Get("params"),
		Result:  members.Get("result"),
		Error:   members.Get("error"),
		members: members,
	}, err
}

// IsRequest reports whether m awaits a response.
func (m *Message) IsRequest() bool { return m.Method != "" && m.ID != nil }

// IsNotification reports whether m has a method and awaits nothing.
func (m *Message) IsNotification() bool { return m.Method != "" && m.ID == nil }

// IsResponse reports whether m answers a request, with a result or an error.
func (m *Message) IsResponse() bool { return m.Method == "" && m.ID != nil }

// Parts returns the messages of a batch, or else m alone.
func (m *Message) Parts() []*Message {
	if m.Batch != nil {
		return m.Batch
	}
	return []*Message{m}
}

// requests returns the parts of m that await a response.
func (m *Message) requests() (requests []*Message) {
	for _, part := range m.Parts() {
		if part.IsRequest() {
			requests = append(requests, part)
		}
	}
	return requests
}

// Key returns an id or a progress token as a map key. It is the same however
// a string is escaped, and differs for 1 and "1".
func Key(id jsontext.Value) string {
	if id.Kind() == '"' {
		return string(jsontree.Quote(jsontree.Unquote(id)))
	}
	return string(id)
}

// Param returns the value at a path of names in the parameters, or nil.
func (m *Message) Param(name string, deeper ...string) jsontext.Value {
	params, _ := jsontree.ParseObject(m.Params)
	return params.Get(name, deeper...)
}

// With returns a copy of m with the value at a path of names replaced or
// added, as in With(token, "params", "_meta", "progressToken").
// Every other value stays as written.
func (m *Message) With(value jsontext.Value, name string, deeper ...string) *Message {
	changed, _ := parseSingle(with(m.members, value, name, deeper).JSON())
	changed.http = m.http
	return changed
}

func with(object jsontree.Object, value jsontext.Value, name string, deeper []string) jsontree.Object {
	if len(deeper) > 0 {
		inner, _ := jsontree.ParseObject(object.Get(name))
		value = with(inner, value, deeper[0], deeper[1:]).JSON()
	}
	return object.With(name, value)
}

var envelope = &Message{members: jsontree.Object{{Name: "jsonrpc", Value: jsontext.Value(`"2.0"`)}}}

// NewRequest returns a request. Params may be nil.
func NewRequest(id jsontext.Value, method string, params jsontext.Value) *Message {
	return envelope.With(id, "id").calling(method, params)
}

// NewNotification returns a notification. Params may be nil.
func NewNotification(method string, params jsontext.Value) *Message {
	return envelope.calling(method, params)
}

func (m *Message) calling(method string, params jsontext.Value) *Message {
	m = m.With(jsontree.Quote(method), "method")
	if params == nil {
		return m
	}
	return m.With(params, "params")
}

// NewResponse returns the successful response to the request with that id.
func NewResponse(id, result jsontext.Value) *Message {
	return envelope.With(id, "id").With(result, "result")
}

// NewError returns an error response. A nil id is sent as null.
func NewError(id jsontext.Value, code int, format string, args ...any) *Message {
	if id == nil {
		id = jsontext.Value("null")
	}
	body, _ := json.Marshal(Error{Code: code, Message: fmt.Sprintf(format, args...)}, jsontree.Lenient)
	return envelope.With(id, "id").With(body, "error")
}

// An Error is the error member of a response.
type Error struct {
	Code    int            `json:"code"`
	Message string         `json:"message"`
	Data    jsontext.Value `json:"data,omitzero"`
}

func (e *Error) Error() string { return fmt.Sprintf("%s (code %d)", e.Message, e.Code) }

// Failure returns the error that a response carries, or nil.
func (m *Message) Failure() *Error {
	if m.Error == nil || m.Error.Kind() == 'n' {
		return nil
	}
	var failure Error
	if json.Unmarshal(m.Error, &failure, jsontree.Lenient) != nil {
		return &Error{Code: CodeInternal, Message: string(m.Error)}
	}
	return &failure
}
