package wire

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"
)

// maxInFlight bounds the open requests to one server; further ones wait.
const maxInFlight = 256

// A remote is a server at a URL. Each message is a POST, and whatever keeps a
// request from being answered comes back as an error response to it.
type remote struct {
	url     *url.URL
	header  http.Header
	client  *http.Client
	oauth   *authorizer // nil if the user has given an Authorization header
	stderr  io.Writer
	mirrors mirrors

	ctx           context.Context
	stop          context.CancelFunc
	inbox, outbox *Queue
	sent          chan struct{} // closed once nothing more will be sent
	slots         chan struct{}
	calls         sync.Map // the Key of an open request to its *context.CancelFunc
	closing       sync.Once

	session  atomic.Pointer[remoteSession] // a zero one before initialize, and in the modern era
	renewing sync.Mutex
}

func dialRemote(e Endpoint) Conn {
	u, _ := url.Parse(e.URL) // Check has passed it
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = maxInFlight
	r := &remote{
		url: u, header: e.Header, stderr: e.Stderr,
		client: &http.Client{Transport: transport, CheckRedirect: stayAtOrigin},
		inbox:  NewQueue(), outbox: NewQueue(),
		sent: make(chan struct{}), slots: make(chan struct{}, maxInFlight),
	}
	if e.Header.Get("Authorization") == "" && u.User == nil {
		r.oauth = &authorizer{server: e}
	}
	r.ctx, r.stop = context.WithCancel(context.Background())
	r.session.Store(&remoteSession{})
	go r.sendAll()
	return r
}

// stayAtOrigin keeps the user's headers from following a redirect to a stranger.
func stayAtOrigin(next *http.Request, via []*http.Request) error {
	if !sameOrigin(next.URL, via[0].URL) {
		return fmt.Errorf("redirected to %s://%s; give that URL if you trust it", next.URL.Scheme, next.URL.Host)
	}
	if len(via) >= 10 {
		return errors.New("redirected in a circle")
	}
	return nil
}

func sameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && a.Host == b.Host }

func (r *remote) Read() (*Message, error) { return r.inbox.Read() }
func (r *remote) Write(m *Message) error  { return r.outbox.Write(m) }

func (r *remote) Close() error {
	r.closing.Do(func() {
		r.outbox.Close()
		within(exitGrace, r.sent)
		r.inbox.Close()
		r.stop()
		r.endSession()
		r.client.CloseIdleConnections()
	})
	return nil
}

// sendAll keeps order where it matters: nothing overtakes initialize or a
// notification, while requests run side by side.
func (r *remote) sendAll() {
	defer close(r.sent)
	for {
		m, err := r.outbox.Read()
		if err != nil {
			return
		}
		switch cancelled := m.Cancels(); {
		case m.Method == "initialize" && m.Version() == "":
			if err := r.initialize(m, r.deliver); err != nil {
				r.deliver(r.failure(m, err))
				r.inbox.End(r.describe(err))
				r.outbox.Close()
				return
			}
		case len(m.requests()) > 0:
			r.start(m)
		case cancelled != nil:
			// In the modern era, closing the stream is the cancellation.
			if r.session.Load().initialize != nil {
				r.send(r.ctx, m)
			}
			if cancel, ok := r.calls.Load(Key(cancelled)); ok {
				(*cancel.(*context.CancelFunc))()
			}
		default:
			r.send(r.ctx, m)
		}
	}
}

func (r *remote) start(m *Message) {
	r.slots <- struct{}{}
	ctx, cancel := context.WithCancel(r.ctx)
	r.calls.Store(Key(m.ID), &cancel)
	go func() {
		r.send(ctx, m)
		r.calls.CompareAndDelete(Key(m.ID), &cancel)
		cancel()
		<-r.slots
	}()
}

// send posts a message, and answers those of its requests that the server does not.
func (r *remote) send(ctx context.Context, m *Message) {
	session := r.session.Load()
	p := newPost(m, r.deliver)
	err := r.post(ctx, session, p)
	if session.id != "" && !m.IsResponse() && isForgotten(err) {
		if err = r.renew(session); err == nil {
			err = r.post(ctx, r.session.Load(), p)
		}
	}
	if err == nil || ctx.Err() != nil {
		return
	}
	// A refused probe for the modern era is how a legacy server says what it is.
	if m.Method != "server/discover" {
		warn(r.stderr, "%v", r.describe(err))
	}
	for _, request := range p.open {
		r.deliver(r.failure(request, err))
	}
}

func (r *remote) deliver(m *Message) { _ = r.inbox.Write(m) } // fails only after Close

func (r *remote) failure(request *Message, err error) *Message {
	if refused, ok := errors.AsType[*statusError](err); ok && refused.reply != nil {
		return refused.reply.With(request.ID, "id")
	}
	return NewError(request.ID, CodeInternal, "tare: %v", r.describe(err))
}

// describe names the server by its host alone, since a URL may hold a key.
// It does not wrap err, lest a broken connection's EOF pass for a clean end.
func (r *remote) describe(err error) error {
	if failed, ok := err.(*url.Error); ok { //nolint:errorlint // only the outermost names the server's URL
		err = failed.Err
	}
	return fmt.Errorf("%s: %s", r.url.Host, err.Error())
}

// pause reports whether ctx has lasted that long.
func pause(ctx context.Context, d time.Duration) bool { return !within(d, ctx.Done()) }
