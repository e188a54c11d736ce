package wire

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// maxBacklog is how many messages a session keeps while its client has no stream open.
const maxBacklog = 64

// A session is one Conn to a server, shared by HTTP requests. It decides in
// which HTTP response each of the server's messages belongs.
//
// A modern session serves many clients, whose ids and progress tokens may
// collide, so the server sees numbers of the session's own in their place.
type session struct {
	server   Conn
	isModern bool
	mirrors  mirrors

	// Guarded by the lock of sessions.
	users    int
	lastUse  time.Time
	expiry   *time.Timer
	hasEnded bool

	mu       sync.Mutex
	count    int64
	calls    map[string]*call // by the Key of the id that the server sees
	stream   *Queue           // the client's GET, if it has one open
	backlog  []*Message
	finished bool
}

// A call is a client's request that the server has yet to answer.
type call struct {
	request  *Message
	number   int64
	id       jsontext.Value // as the server sees it
	progress string         // the Key of its progress token, likewise
	replies  *Queue         // shared by the requests of a batch
}

var errDuplicateID = errors.New("a request with this id is still open")

func newSession(server Conn, isModern bool) *session {
	return &session{server: server, isModern: isModern, calls: map[string]*call{}}
}

// begin notes the requests in m, and returns m as the server is to see it.
func (s *session) begin(m *Message, replies *Queue) (*Message, []*call, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.finished {
		return nil, nil, errNoSession
	}
	var calls []*call
	for _, request := range m.requests() {
		s.count++
		c := &call{request: request, number: s.count, id: request.ID, replies: replies}
		token := request.Param("_meta", "progressToken")
		if s.isModern {
			c.id = jsontext.Value(strconv.FormatInt(c.number, 10))
			if m = m.With(c.id, "id"); token != nil {
				m, token = m.With(c.id, "params", "_meta", "progressToken"), c.id
			}
		}
		if s.calls[Key(c.id)] != nil {
			return nil, nil, errDuplicateID
		}
		c.progress = Key(token)
		calls = append(calls, c)
	}
	for _, c := range calls {
		s.calls[Key(c.id)] = c
	}
	return m, calls, nil
}

// forget removes the call with that id, and returns it if it was open.
func (s *session) forget(id jsontext.Value) *call {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.calls[Key(id)]
	delete(s.calls, Key(id))
	return c
}

// abandon removes a call whose client has gone, and reports whether it was open.
func (s *session) abandon(c *call) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	isOpen := s.calls[Key(c.id)] == c
	if isOpen {
		delete(s.calls, Key(c.id))
	}
	return isOpen
}

// routeAll passes on the server's messages until it ends.
func (s *session) routeAll() error {
	for {
		m, err := s.server.Read()
		if err != nil {
			return err
		}
		// A stream whose client has gone refuses the message, which nobody wants any more.
		if to, m := s.route(m); to != nil {
			_ = to.Write(m)
		}
	}
}

// route returns the stream for a message, and the message as the client is to see it.
func (s *session) route(m *Message) (*Queue, *Message) {
	var answered *call
	for _, part := range m.Parts() {
		if part.IsResponse() {
			answered = cmp.Or(s.forget(part.ID), answered)
		}
	}
	switch {
	case answered != nil:
		return answered.replies, s.restore(answered, m)
	case m.IsResponse():
		return nil, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if c := s.causeOf(m); c != nil {
		return c.replies, s.restore(c, m)
	}
	if s.stream == nil && !s.isModern && len(s.backlog) < maxBacklog {
		s.backlog = append(s.backlog, m)
	}
	return s.stream, m
}

// causeOf finds the open call that a request or notification belongs to.
func (s *session) causeOf(m *Message) *call {
	if id := m.Param("_meta", MetaSubscription); id != nil {
		return s.calls[Key(id)]
	}
	if m.http.related != nil {
		if c := s.calls[Key(m.http.related)]; c != nil {
			return c
		}
	}
	if id := m.Cancels(); id != nil && s.isModern {
		return s.calls[Key(id)]
	}
	token := Key(m.Param("progressToken"))
	var candidates []*call
	for _, c := range s.calls {
		if c.request.Method != "subscriptions/listen" && (token == "" || token == c.progress) {
			candidates = append(candidates, c)
		}
	}
	// Stdio does not say what a message is about. Any stream of a legacy
	// session reaches the same client, while a modern one must be beyond doubt.
	isNews := m.http.streamed || strings.HasSuffix(m.Method, "/list_changed") || strings.HasSuffix(m.Method, "/updated")
	if len(candidates) == 0 || s.isModern && (isNews || len(candidates) > 1) || isNews && s.stream != nil {
		return nil
	}
	return slices.MaxFunc(candidates, func(a, b *call) int { return cmp.Compare(a.number, b.number) })
}

// restore puts the client's own id and progress token back.
func (s *session) restore(c *call, m *Message) *Message {
	if !s.isModern || m.members == nil {
		return m
	}
	id := c.request.ID
	if m.IsResponse() {
		if c.request.Method == "tools/list" {
			s.mirrors.learn(m)
		}
		if c.request.Method == "subscriptions/listen" && m.members.Get("result", "_meta", MetaSubscription) != nil {
			m = m.With(id, "result", "_meta", MetaSubscription)
		}
		return m.With(id, "id")
	}
	if m.Param("_meta", MetaSubscription) != nil {
		m = m.With(id, "params", "_meta", MetaSubscription)
	}
	if m.Cancels() != nil {
		m = m.With(id, "params", "requestId")
	}
	if c.progress != "" && m.Param("progressToken") != nil {
		m = m.With(c.request.Param("_meta", "progressToken"), "params", "progressToken")
	}
	return m
}

// attach makes stream the session's own, in place of any other, and returns
// the messages that have waited for one.
func (s *session) attach(stream *Queue) (backlog []*Message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stream != nil {
		s.stream.Close()
	}
	if s.finished {
		stream.Close()
	}
	s.stream, s.backlog, backlog = stream, nil, s.backlog
	return backlog
}

func (s *session) detach(stream *Queue) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stream == stream {
		s.stream = nil
	}
}

// failAll answers the open calls of a server that has ended.
func (s *session) failAll(cause error) {
	if errors.Is(cause, io.EOF) {
		cause = errors.New("the session has ended")
	}
	s.mu.Lock()
	calls := s.calls
	s.calls, s.finished = nil, true
	if s.stream != nil {
		s.stream.Close()
	}
	s.mu.Unlock()
	for _, c := range calls {
		_ = c.replies.Write(NewError(c.request.ID, CodeInternal, "tare: %v", cause)) // as in routeAll
	}
}
