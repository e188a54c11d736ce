package wire

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"time"
)

// lingerTime is how long a server has to end a stream that it has finished.
const lingerTime = 100 * time.Millisecond

// A post is a message on its way to a remote server.
type post struct {
	message *Message
	open    map[string]*Message // its requests that have no response yet, by Key
	deliver func(*Message)
}

func newPost(m *Message, deliver func(*Message)) *post {
	p := &post{m, map[string]*Message{}, deliver}
	for _, request := range m.requests() {
		p.open[Key(request.ID)] = request
	}
	return p
}

// post sends a message, and delivers what comes back until its requests are answered.
func (r *remote) post(ctx context.Context, s *remoteSession, p *post) error {
	header := s.header()
	header.Set("Content-Type", typeJSON)
	header.Set("Accept", typeJSON+", "+typeEvents)
	if version := p.message.Version(); version != "" {
		header.Set(headerVersion, version)
		maps.Copy(header, p.message.http.params)
		r.mirrors.set(header, p.message)
	}
	response, err := r.do(ctx, http.MethodPost, cmp.Or(s.postURL, r.url.String()), header, p.message.Raw)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if s.isStarting() {
		s.id = response.Header.Get(headerSession)
	}
	switch {
	case len(p.open) == 0 || s.postURL != "":
		return nil
	case mediaType(response.Header) == typeEvents:
		return r.follow(ctx, s, p, response.Body)
	}
	body, err := readAll(response.Body)
	if err != nil {
		return err
	}
	if m, isRPC := parseReply(body); isRPC {
		r.receive(p, m)
	}
	if len(p.open) > 0 {
		return fmt.Errorf("the reply is not an MCP response (HTTP %s, %s)", response.Status, cmp.Or(mediaType(response.Header), "no content"))
	}
	return nil
}

// follow reads a request's events, and resumes them where the server allows it.
func (r *remote) follow(ctx context.Context, s *remoteSession, p *post, stream io.ReadCloser) error {
	events := eventReader{retry: reconnectDelay}
	for {
		err := r.readReplies(&events, p, stream)
		switch {
		case len(p.open) == 0:
			return nil
		case errors.Is(err, errTooLarge):
			return err
		case events.lastID == "" || p.message.Version() != "" || !pause(ctx, events.retry):
			return fmt.Errorf("the stream ended before the reply: %w", err)
		}
		if stream, err = r.openStream(ctx, s, events.lastID); err != nil {
			// describe hides the status: the request has run, so a 404 must not have it sent again.
			return fmt.Errorf("the stream ended before the reply, and cannot be resumed: %w", r.describe(err))
		}
	}
}

// readReplies reads a little past the last response, since a stream that is
// read to its end frees the connection for the next request.
func (r *remote) readReplies(events *eventReader, p *post, stream io.ReadCloser) error {
	defer stream.Close()
	return events.each(stream, func(e event) {
		if m := r.messageOf(e); m != nil {
			m.http.related = p.message.ID
			if r.receive(p, m); len(p.open) == 0 {
				time.AfterFunc(lingerTime, func() { stream.Close() })
			}
		}
	})
}

func (r *remote) receive(p *post, m *Message) {
	for _, part := range m.Parts() {
		if request := p.open[Key(part.ID)]; request != nil && part.IsResponse() {
			delete(p.open, Key(part.ID))
			if request.Method == "tools/list" && request.Version() != "" {
				r.mirrors.learn(part)
			}
		}
	}
	p.deliver(m)
}

// messageOf returns an event's message, or nil if it has none.
func (r *remote) messageOf(e event) *Message {
	if e.name != "" && e.name != "message" {
		return nil
	}
	m, isRPC := parseReply(e.data)
	if !isRPC {
		warn(r.stderr, "%s sent an event that is not JSON-RPC: %.500q", r.url.Host, e.data)
		return nil
	}
	m.http.streamed = true
	return m
}

// do makes one HTTP request with the user's headers, signing in if it must.
// Any status but success is a *statusError.
func (r *remote) do(ctx context.Context, method, url string, header http.Header, body []byte) (*http.Response, error) {
	mayAuthorize := r.oauth != nil && method != http.MethodDelete
	for {
		request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
		if err != nil {
			return nil, err
		}
		maps.Copy(request.Header, r.header)
		maps.Copy(request.Header, header)
		request.Host = cmp.Or(r.header.Get("Host"), request.Host)
		token := ""
		if r.oauth != nil {
			token = r.oauth.token(ctx)
		}
		if token != "" {
			request.Header.Set("Authorization", "Bearer "+token)
		}
		response, err := r.client.Do(request)
		if err != nil || response.StatusCode/100 == 2 {
			return response, err
		}
		refused := refusal(response)
		if !mayAuthorize || !asksForToken(response) {
			return nil, refused
		}
		if err := r.oauth.replace(ctx, token, response); err != nil {
			return nil, fmt.Errorf("HTTP %s, and signing in failed: %w", response.Status, err)
		}
		mayAuthorize = false
	}
}

func mediaType(header http.Header) string {
	name, _, _ := mime.ParseMediaType(header.Get("Content-Type"))
	return name
}

// readAll reads a body that holds one message.
func readAll(body io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(body, MaxMessage+1))
	if len(data) > MaxMessage {
		return nil, errTooLarge
	}
	return data, err
}
