package wire

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"
)

// maxSessions bounds the servers that clients can have running. At the bound,
// a new session ends the one that has been unused the longest.
const maxSessions = 64

var (
	errNoSession = errors.New("the session is unknown or has ended; initialize again")
	errBusy      = fmt.Errorf("all %d sessions are in use", maxSessions)
)

// A sessionID has no name in the modern era. As it holds the identity, a
// session is unknown to everyone else.
type sessionID struct{ identity, name string }

// sessions sorts HTTP requests into sessions.
type sessions struct {
	open    func(identity string) (Conn, error)
	stderr  io.Writer
	running sync.WaitGroup

	mu     sync.Mutex
	byID   map[sessionID]*session
	closed bool
}

func (all *sessions) serve(w http.ResponseWriter, r *http.Request, identity string) {
	id := sessionID{identity, r.Header.Get(headerSession)}
	switch {
	case r.Method == http.MethodPost:
		all.servePost(w, r, id)
	case r.Method == http.MethodGet && id.name != "":
		all.with(w, id, false, func(s *session) { s.serveStream(w, r) })
	case r.Method == http.MethodDelete && id.name != "":
		all.with(w, id, false, func(s *session) {
			all.end(id, s)
			w.WriteHeader(http.StatusNoContent)
		})
	default:
		w.Header().Set("Allow", http.MethodPost)
		refuse(w, http.StatusMethodNotAllowed, "without a session, only POST is allowed")
	}
}

func (all *sessions) servePost(w http.ResponseWriter, r *http.Request, id sessionID) {
	m, ok := readPost(w, r)
	if !ok {
		return
	}
	isNew := false
	switch version := r.Header.Get(headerVersion); {
	case version >= ModernVersion || m.Version() != "":
		if refusal := checkModern(version, m); refusal != nil {
			writeJSON(w, http.StatusBadRequest, refusal)
			return
		}
		id.name, isNew = "", true
	case version != "" && !slices.Contains(LegacyVersions, version):
		refuse(w, http.StatusBadRequest, fmt.Sprintf("protocol version %.40q is unknown", version))
		return
	case id.name == "" && m.Method == "initialize":
		id.name, isNew = rand.Text(), true
		w.Header().Set(headerSession, id.name)
	case id.name == "":
		refuse(w, http.StatusBadRequest, "the "+headerSession+" header is missing; initialize first")
		return
	}
	all.with(w, id, isNew, func(s *session) { s.servePost(w, r, m) })
}

func readPost(w http.ResponseWriter, r *http.Request) (*Message, bool) {
	if mediaType(r.Header) != typeJSON {
		refuse(w, http.StatusUnsupportedMediaType, "the Content-Type must be "+typeJSON)
		return nil, false
	}
	body, err := []byte(nil), errTooLarge
	if r.ContentLength <= MaxMessage {
		body, err = readAll(r.Body)
	}
	if errors.Is(err, errTooLarge) {
		refuse(w, http.StatusRequestEntityTooLarge, err.Error())
		return nil, false
	}
	m, err := Parse(body)
	if err != nil {
		writeJSON(w, http.StatusBadRequest, NewError(nil, CodeParse, "tare: %v", err))
		return nil, false
	}
	if first := m.Parts()[0]; first.Method == "" && first.Result == nil && first.Error == nil {
		refuse(w, http.StatusBadRequest, "the body is not a JSON-RPC message")
		return nil, false
	}
	return m, true
}

// checkModern returns the refusal of a modern message that is at odds with its version header.
func checkModern(version string, m *Message) *Message {
	switch {
	case m.Batch != nil:
		return NewError(nil, CodeInvalidRequest, "tare: protocol version %s has no batches", version)
	case !m.IsRequest() || m.Version() == version:
		return nil
	case m.Version() == "":
		return NewError(m.ID, CodeInvalidParams, "tare: _meta lacks %s", MetaVersion)
	default:
		return NewError(m.ID, CodeHeaderMismatch, "tare: the %s header does not match the body", headerVersion)
	}
}

// with runs use on a session, which is kept alive meanwhile.
func (all *sessions) with(w http.ResponseWriter, id sessionID, mayStart bool, use func(*session)) {
	s, err := all.acquire(id, mayStart)
	switch {
	case errors.Is(err, errNoSession):
		refuse(w, http.StatusNotFound, err.Error())
	case err != nil:
		warn(all.stderr, "%v", err)
		w.Header().Del(headerSession)
		writeJSON(w, http.StatusServiceUnavailable, NewError(nil, CodeInternal, "tare: %v", err))
	default:
		defer all.release(s)
		use(s)
	}
}

func (all *sessions) acquire(id sessionID, mayStart bool) (s *session, err error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if s = all.byID[id]; s == nil && mayStart && !all.closed {
		if s, err = all.start(id); err != nil {
			return nil, err
		}
	}
	if s == nil {
		return nil, errNoSession
	}
	s.users++
	s.expiry.Stop()
	return s, nil
}

func (all *sessions) release(s *session) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if s.users--; s.users == 0 && !s.hasEnded {
		s.lastUse = time.Now()
		s.expiry.Reset(idleTime)
	}
}

// start is called with the lock held.
func (all *sessions) start(id sessionID) (*session, error) {
	if len(all.byID) >= maxSessions && !all.evict() {
		return nil, errBusy
	}
	server, err := all.open(id.identity)
	if err != nil {
		return nil, err
	}
	s := newSession(server, id.name == "")
	s.expiry = time.AfterFunc(idleTime, func() { all.end(id, s) })
	all.byID[id] = s
	all.running.Go(func() {
		err := s.routeAll()
		if !errors.Is(err, io.EOF) {
			warn(all.stderr, "%v", err)
		}
		all.end(id, s)
		s.failAll(err)
	})
	return s, nil
}

func (all *sessions) evict() bool {
	var oldest *session
	var oldestID sessionID
	for id, s := range all.byID {
		if s.users == 0 && (oldest == nil || s.lastUse.Before(oldest.lastUse)) {
			oldest, oldestID = s, id
		}
	}
	if oldest != nil {
		all.remove(oldestID, oldest)
	}
	return oldest != nil
}

func (all *sessions) end(id sessionID, s *session) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.remove(id, s)
}

// remove is called with the lock held.
func (all *sessions) remove(id sessionID, s *session) {
	if !s.hasEnded {
		s.hasEnded = true
		s.expiry.Stop()
		delete(all.byID, id)
		all.running.Go(func() { s.server.Close() })
	}
}

func (all *sessions) close() {
	all.mu.Lock()
	all.closed = true
	for id, s := range all.byID {
		all.remove(id, s)
	}
	all.mu.Unlock()
	all.running.Wait()
}
