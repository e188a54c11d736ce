package wire

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tare/tare/internal/jsontree"
)

// The SDK rounds an id of more digits, so it gets that as a string with a prefix.
const exactDigits, longID = 15, "tare-number:"

// InProcess starts a session with a server that runs in this process.
func InProcess(server *mcp.Server) (Conn, error) {
	near, far := net.Pipe()
	session, err := server.Connect(context.Background(), &mcp.IOTransport{Reader: far, Writer: far}, nil)
	if err != nil {
		return nil, err
	}
	c := inProcess{Stdio(near, near, io.Discard), NewQueue()}
	go func() {
		for m, err := c.Conn.Read(); err == nil; m, err = c.Conn.Read() {
			if digits, ok := strings.CutPrefix(jsontree.Unquote(m.ID), longID); ok {
				m = m.With([]byte(digits), "id")
			}
			_ = c.replies.Write(m) // the queue is ended only after this loop
		}
		c.replies.End(cmp.Or(session.Wait(), io.EOF)) // the server's own reason, if it had one
	}()
	return c, nil
}

type inProcess struct {
	Conn
	replies *Queue
}

// Write keeps back a line that is no message, and spacing around one, either
// of which would end the SDK's session.
func (c inProcess) Write(m *Message) error {
	if first := m.Parts()[0]; first.members.Text("jsonrpc") != "2.0" || first.Method == "" && first.ID == nil {
		return c.replies.Write(NewError(first.ID, CodeInvalidRequest, "not a JSON-RPC 2.0 message"))
	}
	if m.IsRequest() && m.ID.Kind() == '0' && len(m.ID) > exactDigits {
		m = m.With(jsontree.Quote(longID+string(m.ID)), "id")
	}
	return c.Conn.Write(&Message{Raw: bytes.TrimSpace(m.Raw)})
}

func (c inProcess) Read() (*Message, error) { return c.replies.Read() }
