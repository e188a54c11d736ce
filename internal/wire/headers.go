package wire

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
)

const (
	headerSession = "Mcp-Session-Id"
	headerVersion = "Mcp-Protocol-Version"
	headerMethod  = "Mcp-Method"
	headerName    = "Mcp-Name"
	headerParam   = "Mcp-Param-"
	mirrorMark    = "x-mcp-header"
)

// mirrors knows which values of a modern request are repeated in its HTTP
// headers: the method, the name, and the arguments that a tool's schema marks
// with x-mcp-header. It is safe for concurrent use.
type mirrors struct {
	byTool sync.Map // name to []mirror
}

// A mirror is a header, with the path in the parameters that it repeats.
type mirror struct {
	header string
	path   []string
}

// learn notes the marked arguments in a response to tools/list.
func (ms *mirrors) learn(response *Message) {
	result, _ := jsontree.ParseObject(response.Result)
	tools, _ := jsontree.ParseArray(result.Get("tools"))
	for _, raw := range tools {
		tool, _ := jsontree.ParseObject(raw)
		if bytes.Contains(raw, []byte(mirrorMark)) {
			schema, _ := jsontree.Parse(string(tool.Get("inputSchema"))) // a broken one marks nothing
			ms.byTool.Store(tool.Text("name"), mirrorsIn(schema, []string{"arguments"}))
		} else {
			ms.byTool.Delete(tool.Text("name"))
		}
	}
}

func mirrorsIn(schema jsontree.Node, path []string) (found []mirror) {
	for _, member := range schema.Children {
		switch member.Key {
		case mirrorMark:
			found = append(found, mirror{headerParam + member.Text, path})
		case "properties":
			for _, property := range member.Children {
				found = append(found, mirrorsIn(property, append(slices.Clip(path), property.Key))...)
			}
		}
	}
	return found
}

// values returns what each header of a request stands for; nil where it must be absent.
func (ms *mirrors) values(request *Message) map[string]jsontext.Value {
	params, _ := jsontree.ParseObject(request.Params)
	values := map[string]jsontext.Value{headerMethod: jsontree.Quote(request.Method)}
	switch request.Method {
	case "tools/call":
		values[headerName] = params.Get("name")
		known, _ := ms.byTool.Load(params.Text("name"))
		marked, _ := known.([]mirror)
		for _, m := range marked {
			if values[m.header] = params.Get(m.path[0], m.path[1:]...); values[m.header].Kind() == 'n' {
				values[m.header] = nil
			}
		}
	case "prompts/get":
		values[headerName] = params.Get("name")
	case "resources/read":
		values[headerName] = params.Get("uri")
	case "tasks/get", "tasks/update", "tasks/cancel":
		values[headerName] = params.Get("taskId")
	}
	return values
}

// set adds a request's headers.
func (ms *mirrors) set(header http.Header, request *Message) {
	for name, value := range ms.values(request) {
		if value != nil {
			header.Set(name, encodeHeader(plain(value)))
		}
	}
}

// check refuses headers that differ from the body, since whatever routes by
// them would then decide on something other than what is run.
func (ms *mirrors) check(header http.Header, request *Message) error {
	for name, value := range ms.values(request) {
		got, ok := decodeHeader(header.Get(name))
		if isSent := header.Values(name) != nil; !isSent && value != nil {
			return fmt.Errorf("the %s header is missing", name)
		}
		if !ok || got != plain(value) && !sameNumber(got, value) {
			return fmt.Errorf("the %s header does not match the body", name)
		}
	}
	return nil
}

func plain(value jsontext.Value) string {
	if value.Kind() == '"' {
		return jsontree.Unquote(value)
	}
	return string(value)
}

func sameNumber(text string, value jsontext.Value) bool {
	a, errA := strconv.ParseFloat(text, 64)
	b, errB := strconv.ParseFloat(string(value), 64)
	return errA == nil && errB == nil && a == b
}

const encodedPrefix, encodedSuffix = "=?base64?", "?="

func cutEncoded(value string) (string, bool) {
	inner, hasPrefix := strings.CutPrefix(value, encodedPrefix)
	inner, hasSuffix := strings.CutSuffix(inner, encodedSuffix)
	return inner, hasPrefix && hasSuffix
}

// encodeHeader wraps a text that a header could not hold as it is.
func encodeHeader(text string) string {
	_, looksEncoded := cutEncoded(text)
	if looksEncoded || text != strings.TrimSpace(text) || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return encodedPrefix + base64.StdEncoding.EncodeToString([]byte(text)) + encodedSuffix
	}
	return text
}

func decodeHeader(value string) (string, bool) {
	inner, isEncoded := cutEncoded(value)
	if !isEncoded {
		return value, true
	}
	text, err := base64.StdEncoding.DecodeString(inner)
	return string(text), err == nil
}

// paramHeaders returns the Mcp-Param-* headers, to be passed on for a tool
// whose schema tare has not seen.
func paramHeaders(header http.Header) http.Header {
	params := http.Header{}
	for name, values := range header {
		if strings.HasPrefix(name, headerParam) {
			params[name] = values
		}
	}
	return params
}
