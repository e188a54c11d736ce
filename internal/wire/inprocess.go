package wire

import (
	"cmp"
	"context"
	"io"
	"net"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// InProcess starts a session with a server that runs in this process.
func InProcess(server *mcp.Server) (Conn, error) {
	near, far := net.Pipe()
	session, err := server.Connect(context.Background(), &mcp.IOTransport{Reader: far, Writer: far}, nil)
	if err != nil {
		return nil, err
	}
	return inProcess{Stdio(near, near, io.Discard), session}, nil
}

type inProcess struct {
	Conn
	session *mcp.ServerSession
}

// Read gives the server's own reason for ending the session, if it had one.
func (c inProcess) Read() (*Message, error) {
	m, err := c.Conn.Read()
	if err != nil {
		return nil, cmp.Or(c.session.Wait(), io.EOF)
	}
	return m, nil
}
