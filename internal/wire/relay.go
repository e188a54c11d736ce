package wire

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

// Many servers drop their work at the end of input, so that is held back while
// replies are due. Each further one is awaited for this long.
const (
	drainTime = 5 * time.Second // for a host, which ends its input to leave
	// scriptTime is for a script, which ends its input before it has had any reply.
	scriptTime = time.Minute
)

// Relay copies messages both ways until the server's side ends, which it
// brings about when the client's side or ctx ends. It closes both, and
// returns nil after a clean end.
//
// Each direction reads only after its last write, so a peer that stops
// reading slows the other down, and nothing piles up.
func Relay(ctx context.Context, client, server Conn) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer client.Close()
	open := &openRequests{ids: map[string]bool{}, settled: make(chan struct{}, 1)}

	go func() {
		for {
			m, err := client.Read()
			if err != nil {
				open.await()
				stop()
				return
			}
			open.sent(m)
			// A failed write is left to the other direction, which learns the cause.
			_ = server.Write(m)
		}
	}()

	var cause error
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer stop()
		for {
			var m *Message
			if m, cause = server.Read(); cause != nil {
				return
			}
			open.writing.Store(true)
			if client.Write(m) != nil {
				stop()
			}
			open.answered(m)
			open.writing.Store(false)
		}
	}()

	<-ctx.Done()
	server.Close()
	if !within(exitGrace, ended) || errors.Is(cause, io.EOF) {
		return nil
	}
	return cause
}

// openRequests are the client's requests that are still to be answered.
type openRequests struct {
	writing atomic.Bool // the client, not the server, is what they wait for

	mu      sync.Mutex
	ids     map[string]bool
	heard   bool          // the client has had a reply
	settled chan struct{} // signalled at each answer
}

func (o *openRequests) sent(m *Message) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, part := range m.Parts() {
		if part.IsRequest() && part.Method != "subscriptions/listen" {
			o.ids[Key(part.ID)] = true
		} else if id := part.Cancels(); id != nil {
			delete(o.ids, Key(id))
		}
	}
}

func (o *openRequests) answered(m *Message) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, part := range m.Parts() {
		if part.IsResponse() {
			delete(o.ids, Key(part.ID))
			o.heard = true
			select {
			case o.settled <- struct{}{}:
			default:
			}
		}
	}
}

// await returns when none is open, or the server has stopped answering.
func (o *openRequests) await() {
	o.mu.Lock()
	defer o.mu.Unlock()
	patience := scriptTime
	if o.heard {
		patience = drainTime
	}
	for answering := true; answering && len(o.ids) > 0; {
		o.mu.Unlock()
		// A write may end just as the time does, and has then left its signal.
		answering = within(patience, o.settled) || o.writing.Load() || len(o.settled) > 0
		o.mu.Lock()
	}
}
