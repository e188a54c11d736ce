package wire

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

const (
	// keepAliveTime is how often a silent stream shows clients and proxies that it lives.
	keepAliveTime = 15 * time.Second
	// stallTime is how long a client may refuse to read before it loses its
	// stream, which holds up the rest of its session meanwhile.
	stallTime = time.Minute
	// largeEvent is well under the size at which clients' SDKs give up on an event.
	largeEvent = 1 << 20
)

// servePost sends a client's message to the server, and responds with what comes of it.
func (s *session) servePost(w http.ResponseWriter, r *http.Request, m *Message) {
	if len(m.requests()) == 0 {
		s.notify(m)
		w.WriteHeader(http.StatusAccepted)
		return
	}
	if s.isModern {
		if err := s.mirrors.check(r.Header, m); err != nil {
			writeJSON(w, http.StatusBadRequest, NewError(m.ID, CodeHeaderMismatch, "tare: %v", err))
			return
		}
		m.http.params = paramHeaders(r.Header)
	}
	replies := NewQueue()
	sent, calls, err := s.begin(m, replies)
	if err != nil {
		status := http.StatusBadRequest
		if errors.Is(err, errNoSession) {
			status = http.StatusNotFound
		}
		writeJSON(w, status, NewError(m.ID, CodeInvalidRequest, "tare: %v", err))
		return
	}
	_ = s.server.Write(sent) // if the server has gone, failAll answers
	s.respond(r.Context(), &eventStream{w: w, ofSession: !s.isModern}, replies, len(calls), strings.Contains(r.Header.Get("Accept"), typeEvents))
	replies.Close()
	for _, c := range calls {
		// Only in the modern era does hanging up cancel.
		if s.abandon(c) && s.isModern {
			_ = s.server.Write(newCancellation(c.id))
		}
	}
}

// notify passes on a message that awaits nothing.
func (s *session) notify(m *Message) {
	if id := m.Cancels(); id != nil {
		if s.isModern {
			return // the id could be any client's
		}
		if c := s.forget(id); c != nil {
			defer c.replies.Close()
		}
	}
	_ = s.server.Write(m)
}

// respond writes replies until that many responses are out: as events, unless
// the first settles everything and needs a status of its own or is very large.
func (s *session) respond(ctx context.Context, out *eventStream, replies *Queue, awaited int, takesEvents bool) {
	for awaited > 0 {
		m := out.await(ctx, replies, takesEvents)
		if m == nil {
			out.start()
			return
		}
		for _, part := range m.Parts() {
			if part.IsResponse() {
				awaited--
			}
		}
		status := s.statusOf(m)
		if !out.started && awaited <= 0 && (status != http.StatusOK || len(m.Raw) > largeEvent || !takesEvents) {
			out.allowTime()
			writeJSON(out.w, status, m)
			return
		}
		if (takesEvents || m.IsResponse()) && out.send(m) != nil {
			return
		}
	}
}

// statusOf returns the HTTP status that goes with a response.
func (s *session) statusOf(m *Message) int {
	if failure := m.Failure(); failure != nil && s.isModern {
		switch failure.Code {
		case CodeMethodNotFound:
			return http.StatusNotFound
		case CodeInvalidParams, CodeHeaderMismatch, CodeMissingCapability, CodeUnsupportedVersion:
			return http.StatusBadRequest
		}
	}
	return http.StatusOK
}

// serveStream answers a GET with the messages that belong to no request.
func (s *session) serveStream(w http.ResponseWriter, r *http.Request) {
	stream, out := NewQueue(), &eventStream{w: w, ofSession: true}
	defer stream.Close()
	defer s.detach(stream)
	backlog := s.attach(stream)
	err := out.keepAlive()
	for _, m := range backlog {
		err = out.send(m)
	}
	for err == nil {
		m := out.await(r.Context(), stream, true)
		if m == nil {
			return
		}
		err = out.send(m)
	}
}

// An eventStream is an HTTP response that becomes a stream with its first event.
type eventStream struct {
	w         http.ResponseWriter
	ofSession bool
	started   bool
}

// await returns the next message, or nil once the queue has ended or the client has gone.
func (e *eventStream) await(ctx context.Context, q *Queue, keepAlive bool) *Message {
	for {
		select {
		case m := <-q.messages:
			return m
		case <-q.ended:
			m, _ := q.Read()
			return m
		case <-ctx.Done():
			return nil
		case <-time.After(keepAliveTime):
			if keepAlive && e.keepAlive() != nil {
				return nil
			}
		}
	}
}

func (e *eventStream) allowTime() {
	_ = http.NewResponseController(e.w).SetWriteDeadline(time.Now().Add(stallTime)) // net/http supports it
}

func (e *eventStream) start() {
	e.allowTime()
	if !e.started {
		e.started = true
		e.w.Header().Set("Content-Type", typeEvents)
		e.w.Header().Set("Cache-Control", "no-cache, no-transform")
		if e.ofSession {
			// How soon to come back for the session's messages after a break.
			fmt.Fprintf(e.w, "retry: %d\n", reconnectDelay.Milliseconds())
		}
	}
}

func (e *eventStream) send(m *Message) error {
	e.start()
	if err := writeEvent(e.w, m); err != nil || m.IsResponse() {
		return err // the end of the stream follows, and goes out in the same packet
	}
	return http.NewResponseController(e.w).Flush()
}

func (e *eventStream) keepAlive() error {
	e.start()
	_, err := io.WriteString(e.w, ":\n\n")
	return errors.Join(err, http.NewResponseController(e.w).Flush())
}
