package wire

import (
	"context"
	"io"
	"os"
)

// ServeStdio is [Listener.Serve] for the one client on this process's stdin and stdout.
func ServeStdio(ctx context.Context, open func(identity string) (Conn, error)) error {
	server, err := open("")
	if err != nil {
		return err
	}
	ctx, gone := context.WithCancel(ctx)
	defer gone()
	onHangup(os.Stdout, gone)
	return Relay(ctx, Stdio(os.Stdin, os.Stdout, os.Stderr), server)
}

// Stdio returns the Conn to a client that writes to in and reads from out.
// Every line is passed on, so that the server answers a malformed one itself.
func Stdio(in io.ReadCloser, out, stderr io.Writer) Conn {
	return stdio{newLines(in, out, stderr), in}
}

type stdio struct {
	*lines
	io.Closer
}

func (s stdio) Read() (*Message, error) {
	line, err := s.next()
	if err != nil {
		return nil, err
	}
	m, _ := Parse(line)
	return m, nil
}
