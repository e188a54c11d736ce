package gateway

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// A server is a configured server over all its lives.
type server struct {
	*ServerConfig
	g       *Gateway
	caching sync.Mutex

	// Each is closed once the first attempt to start has got so far, or failed.
	firstHello, firstTools chan struct{}
	endHello, endTools     func()

	started  bool
	link     *link         // nil unless it is running
	changed  chan struct{} // closed and replaced when it comes up or goes down
	failures int           // of attempts to start
	fault    error         // why it is down
	retryAt  time.Time

	offer    offer
	isCached bool
	index    map[*list]map[string]jsontext.Value // the items of offer.Lists by their keys
	fetches  map[*list]*fetches
	lastTurn <-chan struct{} // closed once the latest request has been sent
}

func newServer(g *Gateway, config *ServerConfig) *server {
	s := &server{
		ServerConfig: config, g: g, firstHello: make(chan struct{}), firstTools: make(chan struct{}), changed: make(chan struct{}),
		index: map[*list]map[string]jsontext.Value{}, fetches: map[*list]*fetches{},
	}
	s.endHello, s.endTools = sync.OnceFunc(func() { close(s.firstHello) }), sync.OnceFunc(func() { close(s.firstTools) })
	s.offer, s.isCached = config.cached()
	for _, l := range lists {
		s.fetches[l] = &fetches{}
		s.hold(l, s.offer.Lists[l.member])
	}
	return s
}

func (s *server) isLazy() bool { return s.g.Smart || s.g.config.Lazy }

// start has the server run from now on. It is called with the lock held.
func (s *server) start() {
	if !s.started && s.g.ctx.Err() == nil {
		s.started, s.g.progress = true, time.Now()
		s.g.running.Go(s.run)
	}
}

// run keeps the server running until the gateway closes.
func (s *server) run() {
	g, pause, reported := s.g, s.g.times.minPause, ""
	checkOnce := sync.OnceFunc(s.check)
	for {
		l, err := s.connect()
		if err == nil {
			began := time.Now()
			checkOnce()
			s.become(l, nil, 0)
			if err = l.client.Wait(); errors.Is(err, io.EOF) {
				err = errors.New("the server ended")
			}
			l.close()
			if time.Since(began) > g.times.maxPause/2 {
				pause, reported = g.times.minPause, ""
			}
		} else {
			err = startError{err}
		}
		if g.ctx.Err() != nil {
			return
		}
		if err.Error() != reported {
			reported = err.Error()
			g.Warn(fmt.Errorf("%s: %w; it will be started again", s.Name, err))
		}
		s.become(nil, err, pause)
		select {
		case <-time.After(pause):
			pause = min(2*pause, g.times.maxPause)
		case <-g.ctx.Done():
			return
		}
	}
}

func (s *server) check() {
	s.g.mu.Lock()
	names := slices.Collect(maps.Keys(s.index[tools]))
	s.g.mu.Unlock()
	if err := s.checkDenials(names); err != nil {
		s.g.Warn(err)
	}
}

type startError struct{ error }

func (e startError) Error() string { return "failed to start: " + e.error.Error() }

// become records that the server is up on a link, or down for a cause and a pause.
func (s *server) become(l *link, fault error, pause time.Duration) {
	s.g.mu.Lock()
	defer s.g.mu.Unlock()
	s.link, s.fault, s.retryAt = l, fault, time.Now().Add(pause)
	if _, failed := errors.AsType[startError](fault); failed {
		s.failures++
	}
	if !isClosed(s.firstTools) {
		s.g.progress = time.Now()
	}
	close(s.changed)
	s.changed = make(chan struct{})
	s.endHello()
	s.endTools()
	if l != nil {
		l.catchUp()
	}
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

// up returns the server's link. It starts the server if need be, and waits
// for one attempt, if that is due soon.
func (s *server) up(ctx context.Context) (*link, error) {
	s.g.mu.Lock()
	defer s.g.mu.Unlock()
	s.start()
	for failures := s.failures; s.link == nil || s.link.ctx.Err() != nil; {
		if due := time.Until(s.retryAt); s.failures > failures || due > s.g.times.patience {
			return nil, fmt.Errorf("server %s is down (%w), so nothing was sent to it; it is started again in %v",
				s.Name, s.fault, max(time.Second, due.Round(time.Second)))
		}
		changed := s.changed
		s.g.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		}
		if s.g.mu.Lock(); ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return s.link, nil
}

// awaitFirst waits for a step of the server's first start, for as long as any
// server is seen to make progress. A lazy server's cache answers for it.
func (s *server) awaitFirst(ctx context.Context, step <-chan struct{}) {
	for {
		s.g.mu.Lock()
		left := s.g.times.patience - time.Since(s.g.progress)
		// With no tool to show, there is nobody whom the wait could harm.
		if !slices.ContainsFunc(s.g.servers, func(s *server) bool { return len(s.index[tools]) > 0 }) {
			left += 5 * s.g.times.patience
		}
		s.g.mu.Unlock()
		if left <= 0 || s.isLazy() && s.isCached {
			return
		}
		select {
		case <-step:
			return
		case <-ctx.Done():
			return
		case <-time.After(min(left, s.g.times.patience)):
		}
	}
}

// eachRunning runs do for all running servers at once, and waits until they
// are done or ctx is.
func (g *Gateway) eachRunning(ctx context.Context, do func(*link)) {
	var group sync.WaitGroup
	g.mu.Lock()
	for _, s := range g.servers {
		if l := s.link; l != nil {
			group.Go(func() { do(l) })
		}
	}
	g.mu.Unlock()
	wait(ctx, group.Wait)
}

// wait runs work, but gives up waiting for it when ctx ends.
func wait(ctx context.Context, work func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	select {
	case <-done:
	case <-ctx.Done():
	}
}
