package wire

import (
	"io"
	"sync"
)

// A Queue hands messages from any number of goroutines to one reader. It is
// the reading half of a Conn that has several sources, or replies of its own.
type Queue struct {
	messages chan *Message
	ended    chan struct{}
	once     sync.Once
	cause    error
}

// queueLength lets a burst through, yet keeps a stalled reader's backlog small.
const queueLength = 16

// NewQueue returns an empty queue.
func NewQueue() *Queue {
	return &Queue{messages: make(chan *Message, queueLength), ended: make(chan struct{})}
}

// Write adds a message, and blocks while the queue is full.
func (q *Queue) Write(m *Message) error {
	select {
	case <-q.ended:
		return io.ErrClosedPipe
	default:
	}
	select {
	case q.messages <- m:
		return nil
	case <-q.ended:
		return io.ErrClosedPipe
	}
}

// Read returns the next message, and after the last one the cause of the end.
func (q *Queue) Read() (*Message, error) {
	select {
	case m := <-q.messages:
		return m, nil
	case <-q.ended:
	}
	select {
	case m := <-q.messages:
		return m, nil
	default:
		return nil, q.cause
	}
}

// End refuses further messages. The first cause is what Read ends with.
func (q *Queue) End(cause error) {
	q.once.Do(func() {
		q.cause = cause
		close(q.ended)
	})
}

// Close ends the queue with io.EOF.
func (q *Queue) Close() error {
	q.End(io.EOF)
	return nil
}

// Pipe returns the two sides of a session in memory.
func Pipe() (Conn, Conn) {
	a, b := NewQueue(), NewQueue()
	return pipe{a, b}, pipe{b, a}
}

type pipe struct{ in, out *Queue }

func (p pipe) Read() (*Message, error) { return p.in.Read() }
func (p pipe) Write(m *Message) error  { return p.out.Write(m) }

func (p pipe) Close() error {
	p.in.End(io.EOF)
	return p.out.Close()
}
