package wire

import (
	"bytes"
	"context"
	"fmt"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// A Client makes calls over a Conn, of which it is the only reader.
// It is safe for concurrent use.
type Client struct {
	conn  Conn
	ended chan struct{}
	cause error

	mu      sync.Mutex
	lastID  int64
	waiting map[string]chan *Message
}

// NewClient starts reading conn. The peer's requests and notifications go to
// handle, in order, on the reading goroutine; a nil handle drops them.
func NewClient(conn Conn, handle func(*Message)) *Client {
	c := &Client{conn: conn, ended: make(chan struct{}), waiting: map[string]chan *Message{}}
	go func() {
		defer close(c.ended)
		for {
			m, err := conn.Read()
			if err != nil {
				c.cause = err
				return
			}
			for _, part := range m.Parts() {
				if part.IsResponse() {
					c.deliver(part)
				} else if handle != nil {
					handle(part)
				}
			}
		}
	}()
	return c
}

// Call sends a request and returns its result. An error response is an [*Error].
func (c *Client) Call(ctx context.Context, method string, params jsontext.Value) (jsontext.Value, error) {
	response, err := c.Do(ctx, NewNotification(method, params))
	if err != nil {
		return nil, err
	}
	if failure := response.Failure(); failure != nil {
		return nil, failure
	}
	return response.Result, nil
}

// Do sends a request under a new id, and returns the response, which bears
// that id. If ctx ends first, the peer is told that the request is cancelled.
func (c *Client) Do(ctx context.Context, request *Message) (*Message, error) {
	return c.Send(request)(ctx)
}

// Send is the first half of [Client.Do], for callers who must send requests in
// order. The function that it returns is the second, and must be called.
func (c *Client) Send(request *Message) func(context.Context) (*Message, error) {
	reply := make(chan *Message, 1)
	c.mu.Lock()
	c.lastID++
	id := jsontext.Value(strconv.FormatInt(c.lastID, 10))
	c.waiting[Key(id)] = reply
	c.mu.Unlock()

	err := c.conn.Write(request.With(id, "id"))
	return func(ctx context.Context) (*Message, error) {
		defer c.take(id)
		if err != nil {
			return nil, err
		}
		select {
		case response := <-reply:
			return response, nil
		case <-ctx.Done():
			go c.conn.Write(newCancellation(id)) //nolint:errcheck // a peer that is gone needs no telling
			return nil, context.Cause(ctx)
		case <-c.ended:
			if len(reply) > 0 {
				return <-reply, nil
			}
			return nil, fmt.Errorf("the session ended before the reply: %w", c.cause)
		}
	}
}

// Wait blocks until the session has ended, and returns the error that Read gave.
func (c *Client) Wait() error {
	<-c.ended
	return c.cause
}

func (c *Client) deliver(response *Message) {
	// Some servers give the id 7 back as "7" or 7.0, which hosts accept.
	id := bytes.TrimSuffix(bytes.Trim(response.ID, `"`), []byte(".0"))
	if reply := c.take(id); reply != nil {
		reply <- response
	}
}

func (c *Client) take(id jsontext.Value) chan *Message {
	c.mu.Lock()
	defer c.mu.Unlock()
	reply := c.waiting[Key(id)]
	delete(c.waiting, Key(id))
	return reply
}
