package wire

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"
)

// A server gets this long to leave once its input has ended, and again after SIGTERM.
const exitGrace = 1500 * time.Millisecond

// An ExitError is a server's own failing exit status; 128+N for signal N.
type ExitError struct{ Status int }

func (e *ExitError) Error() string { return fmt.Sprintf("the server exited with status %d", e.Status) }

// A child is a server process, with all the processes that it starts.
type child struct {
	*lines
	stdin  io.Closer
	stdout *os.File
	tree   *tree

	exited  chan struct{}
	status  int           // set before exited is closed
	stopped chan struct{} // closed when tare had to signal it, so its status says nothing
	silent  chan struct{} // closed at the end of its output
	silence func()
	closing sync.Once
}

func startChild(e Endpoint) (Conn, error) {
	cmd := exec.Command(e.Command[0], e.Command[1:]...)
	cmd.Dir, cmd.Stderr = e.Dir, e.Stderr
	cmd.Env = append(cmd.Environ(), e.Env...)
	cmd.WaitDelay = exitGrace // a descendant may hold stderr open

	// Not StdoutPipe, which Wait would close with the last replies unread.
	stdout, childOut, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childOut.Close()
	cmd.Stdout = childOut
	c := &child{stdout: stdout, exited: make(chan struct{}), stopped: make(chan struct{}), silent: make(chan struct{})}
	c.silence = sync.OnceFunc(func() { close(c.silent) })
	stdin, err := cmd.StdinPipe()
	if err == nil {
		c.tree, err = startTree(cmd)
	}
	if err != nil {
		stdout.Close()
		return nil, fmt.Errorf("cannot start the server: %w", err)
	}
	c.stdin, c.lines = stdin, newLines(leftovers{stdout}, stdin, e.Stderr)
	go c.wait(cmd)
	return c, nil
}

func (c *child) wait(cmd *exec.Cmd) {
	_ = cmd.Wait() // the status tells
	c.status = cmd.ProcessState.ExitCode()
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		c.status = 128 + int(status.Signal())
	}
	close(c.exited)
	c.Close()
}

func (c *child) Read() (*Message, error) {
	for {
		line, err := c.next()
		if err != nil {
			return nil, c.end(err)
		}
		if m, isRPC := parseReply(line); isRPC {
			return m, nil
		}
		warn(c.stderr, "the server wrote a line that is not JSON-RPC to stdout: %.500q", bytes.TrimSpace(line))
	}
}

// end returns why the server's output is over.
func (c *child) end(err error) error {
	c.silence()
	c.Close()
	c.stdout.Close()
	select {
	case <-c.stopped:
		return io.EOF
	default:
	}
	if c.status != 0 {
		return &ExitError{c.status}
	}
	return err
}

// Close ends the server's input, then signals whatever does not leave.
func (c *child) Close() error {
	c.closing.Do(func() {
		c.stdin.Close()
		if !within(exitGrace, c.exited) {
			close(c.stopped)
		}
		// A launcher such as npx may leave before the server that it runs.
		c.tree.terminate()
		if within(exitGrace, c.exited) {
			within(exitGrace, c.silent)
		}
		c.tree.kill()
		<-c.exited
		_ = c.stdout.SetReadDeadline(time.Now()) // wakes a Read that a daemon's copy of the pipe would block
	})
	return nil
}

// within reports whether done is closed in time.
func within(limit time.Duration, done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}

// leftovers reads a pipe. Once its deadline has passed, it still yields what
// the pipe holds, however slow the client is, but no longer waits for more.
type leftovers struct{ pipe *os.File }

func (l leftovers) Read(p []byte) (int, error) {
	n, err := l.pipe.Read(p)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		_ = l.pipe.SetReadDeadline(time.Now().Add(exitGrace / 4))
		if n, err = l.pipe.Read(p); errors.Is(err, os.ErrDeadlineExceeded) {
			err = io.EOF
		}
	}
	return n, err
}
