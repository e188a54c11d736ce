package main

import (
	"bytes"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tare/tare/internal/home/hometest"
)

// A sandbox runs the real command in a home of its own.
type sandbox struct {
	*testing.T
	dir string
	env []string
}

func newSandbox(t *testing.T, env ...string) *sandbox {
	dir := t.TempDir()
	return &sandbox{t, dir, slices.Concat(os.Environ(), env, hometest.Env(dir))}
}

// command prepares a program, whose stderr is shown if the test fails.
func (s *sandbox) command(program string, args ...string) (*exec.Cmd, *transcript) {
	cmd, stderr := exec.Command(program, args...), &transcript{}
	cmd.Dir, cmd.Env, cmd.Stderr = s.dir, s.env, stderr
	s.Cleanup(func() {
		if s.Failed() {
			s.Logf("stderr of %s %v:\n%.2000s", program, args, stderr)
		}
	})
	return cmd, stderr
}

// background starts a program that lasts as long as the test.
func (s *sandbox) background(program string, args ...string) *transcript {
	cmd, stderr := s.command(program, args...)
	s.check(cmd.Start())
	s.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	return stderr
}

// listening starts a command of tare's with --listen, and returns its URL.
func (s *sandbox) listening(command string, args ...string) string {
	stderr := s.background("tare", append([]string{command, "--listen", "0"}, args...)...)
	announced := regexp.MustCompile(`listening at (\S+)\n`)
	s.eventually("tare listens", func() bool { return announced.MatchString(stderr.String()) })
	return announced.FindStringSubmatch(stderr.String())[1]
}

// connect starts a session of the SDK's client, in the newest era that the server has if version is "".
func (s *sandbox) connect(transport mcp.Transport, version string, options *mcp.ClientOptions) *mcp.ClientSession {
	s.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, options)
	session, err := client.Connect(s.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: version})
	s.check(err)
	s.Cleanup(func() { session.Close() })
	return session
}

// call returns the text of a tool's result.
func (s *sandbox) call(session *mcp.ClientSession, tool string, arguments map[string]any) string {
	s.Helper()
	result, err := session.CallTool(s.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	s.check(err)
	text := ""
	for _, block := range result.Content {
		text += block.(*mcp.TextContent).Text
	}
	return text
}

func (s *sandbox) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *sandbox) eventually(what string, holds func() bool) {
	s.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("waited in vain until %s", what)
		}
	}
}

// A transcript is output that can be read while it is being written.
type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(p)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}
