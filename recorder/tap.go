package recorder

import (
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/recorder/redact"
)

// A Recording writes live sessions to cassettes. It is safe for concurrent use.
type Recording struct {
	// Path is the cassette that all sessions are added to. If it is empty,
	// each gets a new one in the data directory.
	Path string
	// Warn is told once if the disk fails, and once if a message cannot be recorded.
	Warn func(error)

	creating          sync.Mutex
	ofDisk, ofMessage sync.Once
}

// Dial starts a session with a server, and records it under a name. A disk
// that fails costs the recording, never the session; but a Path that holds
// something other than a cassette is refused.
func (r *Recording) Dial(name string, endpoint wire.Endpoint) (wire.Conn, error) {
	t := &tap{name: name, warn: r.warn}
	endpoint.OnToken = t.hide
	server, err := endpoint.Dial()
	if err != nil {
		return nil, err
	}
	t.Conn = server
	if t.cassette, err = r.create(name, RedactorFor(endpoint)); err == nil {
		return t, nil
	}
	if _, isForeign := errors.AsType[*PlaceError](err); isForeign {
		server.Close()
		return nil, err
	}
	r.warn(err)
	return server, nil
}

func (r *Recording) create(name string, redactor redact.Redactor) (_ *Writer, err error) {
	r.creating.Lock()
	defer r.creating.Unlock()
	path := r.Path
	if path == "" {
		if path, err = newPath(name, time.Now()); err != nil {
			return nil, err
		}
	}
	return Create(path, Header{}, redactor)
}

func (r *Recording) warn(err error) {
	warning := &r.ofMessage
	if _, isDisk := errors.AsType[*fs.PathError](err); isDisk {
		warning = &r.ofDisk
	}
	warning.Do(func() { r.Warn(fmt.Errorf("the session goes on, but is not fully recorded: %w", err)) })
}

// A tap writes each message to the cassette before it passes it on, so
// whatever the client has been told is on disk, even if tare is killed.
type tap struct {
	wire.Conn
	name     string
	cassette *Writer
	warn     func(error)
	tokens   atomic.Pointer[redact.Redactor] // those that OAuth has yielded since the start
	ended    atomic.Bool
}

func (t *tap) Write(m *wire.Message) error {
	t.record(FromClient, m)
	return t.Conn.Write(m)
}

func (t *tap) Read() (*wire.Message, error) {
	m, err := t.Conn.Read()
	if err != nil {
		t.ended.Store(true)
		t.cassette.Close()
		return nil, err
	}
	t.record(FromServer, m)
	return m, nil
}

func (t *tap) record(from Speaker, m *wire.Message) {
	line := Line{Time: time.Now(), Server: t.name, From: from, Msg: m.Raw}
	if tokens := t.tokens.Load(); tokens != nil {
		line.Msg = tokens.JSON(line.Msg)
	}
	if err := t.cassette.Write(line); err != nil && !t.ended.Load() {
		t.warn(err)
	}
}

func (t *tap) hide(token string) {
	var known redact.Redactor
	if tokens := t.tokens.Load(); tokens != nil {
		known = *tokens
	}
	t.tokens.Store(new(known.With(token)))
}
