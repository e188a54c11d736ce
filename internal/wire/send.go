package wire

import (
	"context"
	"fmt"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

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
			go c.conn.Write(NewCancellation(id)) //nolint:errcheck // a peer that is gone needs no telling
			return nil, context.Cause(ctx)
		case <-c.ended:
			if len(reply) > 0 {
				return <-reply, nil
			}
			return nil, fmt.Errorf("the session ended before the reply: %w", c.cause)
		}
	}
}
