package wire

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/tare/tare/internal/jsontree"
)

const (
	reconnectDelay    = time.Second // unless the server names one
	maxReconnectDelay = time.Minute
	// streamHeadStart is how long the handshake waits for the session's own
	// stream, without which the server's first request would be lost.
	streamHeadStart = 250 * time.Millisecond
)

// A remoteSession is what a legacy server keeps for a client. It does not
// change once initialize has been answered.
type remoteSession struct {
	initialize *Message
	id         string
	version    string
	postURL    string // set for an HTTP+SSE server, which replies on its one stream
}

func (s *remoteSession) isStarting() bool {
	return s.initialize != nil && s.version == "" && s.postURL == ""
}

func (s *remoteSession) header() http.Header {
	header := http.Header{}
	if s.id != "" {
		header.Set(headerSession, s.id)
	}
	if s.version != "" {
		header.Set(headerVersion, s.version)
	}
	return header
}

// initialize starts a legacy session, and delivers the server's response.
func (r *remote) initialize(request *Message, deliver func(*Message)) error {
	s := &remoteSession{initialize: request}
	err := r.post(r.ctx, s, newPost(request, func(m *Message) {
		if m.IsResponse() && s.isStarting() {
			result, _ := jsontree.ParseObject(m.Result)
			s.version = result.Text("protocolVersion")
		}
		deliver(m)
	}))
	if hasStatus(err, http.StatusBadRequest) || hasStatus(err, http.StatusNotFound) || hasStatus(err, http.StatusMethodNotAllowed) {
		if postURL := r.connectSSE(); postURL != "" {
			s.postURL = postURL
			err = r.post(r.ctx, s, newPost(request, deliver))
		}
	}
	if err != nil || s.isStarting() {
		return err
	}
	r.session.Store(s)
	if s.postURL == "" {
		opened, signal := context.WithCancel(r.ctx)
		go r.listen(s, signal)
		pause(opened, streamHeadStart)
	}
	return nil
}

// renew repeats the client's handshake, as a client on stdio cannot be told to.
func (r *remote) renew(expired *remoteSession) error {
	r.renewing.Lock()
	defer r.renewing.Unlock()
	if r.session.Load() != expired {
		return nil
	}
	warn(r.stderr, "%s has ended the session; starting a new one", r.url.Host)
	if err := r.initialize(expired.initialize, func(*Message) {}); err != nil {
		return err
	}
	return r.post(r.ctx, r.session.Load(), newPost(NewNotification("notifications/initialized", nil), r.deliver))
}

func (r *remote) endSession() {
	if s := r.session.Load(); s.id != "" {
		ctx, cancel := context.WithTimeout(context.Background(), exitGrace)
		defer cancel()
		if response, err := r.do(ctx, http.MethodDelete, r.url.String(), s.header(), nil); err == nil {
			response.Body.Close()
		}
	}
}

// listen keeps the session's own stream open, if the server offers one.
func (r *remote) listen(s *remoteSession, opened func()) {
	events := eventReader{retry: reconnectDelay}
	for backoff := time.Duration(0); r.session.Load() == s; {
		stream, err := r.openStream(r.ctx, s, events.lastID)
		opened()
		refused, isRefused := errors.AsType[*statusError](err)
		switch {
		case err == nil:
			backoff = 0
			_ = events.each(stream, r.deliverEvent) // however it ends, it is opened again
			stream.Close()
		case errors.Is(err, errNoStream), isRefused && refused.status < 500 && refused.status != http.StatusConflict:
			return
		default:
			backoff = min(2*backoff+reconnectDelay, maxReconnectDelay)
		}
		if !pause(r.ctx, max(events.retry, lingerTime)+backoff) {
			return
		}
	}
}

func (r *remote) deliverEvent(e event) {
	if m := r.messageOf(e); m != nil {
		r.deliver(m)
	}
}

var errNoStream = errors.New("the reply is not an event stream")

func (r *remote) openStream(ctx context.Context, s *remoteSession, lastID string) (io.ReadCloser, error) {
	header := s.header()
	header.Set("Accept", typeEvents)
	if lastID != "" {
		header.Set("Last-Event-ID", lastID)
	}
	response, err := r.do(ctx, http.MethodGet, r.url.String(), header, nil)
	if err != nil {
		return nil, err
	}
	if mediaType(response.Header) != typeEvents {
		response.Body.Close()
		return nil, errNoStream
	}
	return response.Body, nil
}

// connectSSE tries the HTTP+SSE transport of 2024-11-05, and returns where to
// post, or "" if the server does not speak it. The session lasts as long as the stream.
func (r *remote) connectSSE() string {
	stream, err := r.openStream(r.ctx, &remoteSession{}, "")
	if err != nil {
		return ""
	}
	named := make(chan string, 1)
	impatience := time.AfterFunc(drainTime, func() { stream.Close() })
	go func() {
		defer stream.Close()
		defer close(named)
		connected := false
		err := new(eventReader).each(stream, func(e event) {
			if connected {
				r.deliverEvent(e)
			} else if u, err := r.url.Parse(string(e.data)); e.name == "endpoint" && err == nil && sameOrigin(u, r.url) {
				impatience.Stop()
				connected = true
				named <- u.String()
			} else if e.name == "endpoint" {
				warn(r.stderr, "%s asks for messages to be posted to another origin, which tare refuses", r.url.Host)
				stream.Close()
			}
		})
		if connected {
			r.inbox.End(r.describe(fmt.Errorf("the event stream ended: %w", err)))
		}
	}()
	return <-named
}
