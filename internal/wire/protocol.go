package wire

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
)

// The newest revision of each era. A legacy session starts with initialize;
// a modern request stands alone and names its revision in _meta.
const (
	LegacyVersion = "2025-11-25"
	ModernVersion = "2026-07-28"
)

// LegacyVersions are all the revisions of the legacy era, newest first.
var LegacyVersions = []string{LegacyVersion, "2025-06-18", "2025-03-26", "2024-11-05"}

// Keys of _meta in the modern era.
const (
	MetaVersion      = "io.modelcontextprotocol/protocolVersion"
	MetaCapabilities = "io.modelcontextprotocol/clientCapabilities"
	MetaClientInfo   = "io.modelcontextprotocol/clientInfo"
	MetaServerInfo   = "io.modelcontextprotocol/serverInfo"
	MetaSubscription = "io.modelcontextprotocol/subscriptionId"
)

// Error codes of JSON-RPC and of MCP.
const (
	CodeParse              = -32700
	CodeInvalidRequest     = -32600
	CodeMethodNotFound     = -32601
	CodeInvalidParams      = -32602
	CodeInternal           = -32603
	CodeHeaderMismatch     = -32020
	CodeMissingCapability  = -32021
	CodeUnsupportedVersion = -32022
)

// Version returns the revision that a modern request names, or "" for a legacy one.
func (m *Message) Version() string {
	return jsontree.Unquote(m.Param("_meta", MetaVersion))
}

// Answer returns the response that completes a request, in the request's era.
func (m *Message) Answer(result jsontext.Value) *Message {
	response := NewResponse(m.ID, result)
	if m.Version() == "" {
		return response
	}
	return response.With(jsontree.Quote("complete"), "result", "resultType")
}

// newCancellation returns the notification that withdraws a request.
func newCancellation(id jsontext.Value) *Message {
	return NewNotification("notifications/cancelled", nil).With(id, "params", "requestId")
}

// Cancels returns the id of the request that m withdraws, or nil.
func (m *Message) Cancels() jsontext.Value {
	if m.Method != "notifications/cancelled" {
		return nil
	}
	return m.Param("requestId")
}
