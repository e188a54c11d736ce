package wire

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
)

// A statusError is a server's refusal of an HTTP request.
type statusError struct {
	status int
	body   []byte
	reply  *Message // the body, if that is a JSON-RPC error
}

func refusal(response *http.Response) *statusError {
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, bufferSize)) // the status says enough
	refused := &statusError{status: response.StatusCode, body: bytes.TrimSpace(body)}
	if m, isRPC := parseReply(refused.body); isRPC && m.Error != nil {
		refused.reply = m
	}
	return refused
}

func (e *statusError) Error() string {
	return fmt.Sprintf("HTTP %d %s: %.200q", e.status, http.StatusText(e.status), e.body)
}

func hasStatus(err error, status int) bool {
	refused, ok := errors.AsType[*statusError](err)
	return ok && refused.status == status
}

// isForgotten reports whether a server has refused a request, without running
// it, for a session that it no longer knows. The protocol says 404, but many
// servers say 400. An error that bears the request's id may be its answer.
func isForgotten(err error) bool {
	refused, ok := errors.AsType[*statusError](err)
	if !ok || refused.status != http.StatusNotFound && refused.status != http.StatusBadRequest {
		return false
	}
	says := func(words string) bool { return bytes.Contains(bytes.ToLower(refused.body), []byte(words)) }
	if reply := refused.reply; reply != nil && reply.ID != nil && reply.ID.Kind() != 'n' {
		return says("no valid session") || refused.status == http.StatusNotFound && says("session")
	}
	return refused.status == http.StatusNotFound || says("session") || says("not initialized")
}
