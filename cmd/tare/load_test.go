package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"github.com/tare/tare/internal/store"
	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/strategies"
)

// crowd is how many proxies share a store; the peers tag raises it.
var crowd = 3

// A rawClient is a client of a tare process that costs little beside it.
type rawClient struct {
	*wire.Client
	process *exec.Cmd
	stderr  *transcript
	leave   func() error
}

func (s *sandbox) rawProxy(args ...string) *rawClient {
	cmd, stderr := s.command("tare", append([]string{"proxy"}, args...)...)
	stdin, err := cmd.StdinPipe()
	s.check(err)
	stdout, err := cmd.StdoutPipe()
	s.check(err)
	s.check(cmd.Start())
	c := &rawClient{wire.NewClient(wire.Stdio(stdout, stdin, os.Stderr), nil), cmd, stderr, func() error {
		stdin.Close()
		return cmd.Wait()
	}}
	s.Cleanup(func() { _ = c.leave() })
	_, err = c.Call(s.Context(), "initialize", []byte(`{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}`))
	s.check(err)
	_, err = c.Call(s.Context(), "tools/list", nil)
	s.check(err)
	return c
}

func (c *rawClient) text(ctx context.Context, tool string, arguments map[string]string) (string, error) {
	encoded, _ := json.Marshal(arguments)
	data, err := c.Call(ctx, "tools/call", fmt.Appendf(nil, `{"name":%q,"arguments":%s}`, tool, encoded))
	if err != nil {
		return "", err
	}
	result, err := strategies.ParseResult(data)
	return result.Text(), err
}

// echo makes sure that a text comes back whole, at once or through its handle.
func (c *rawClient) echo(ctx context.Context, tool, text string) error {
	got, err := c.text(ctx, tool, map[string]string{"text": text})
	if handle := handlePattern.FindString(got); handle != "" {
		got, err = c.text(ctx, strategies.ExpandTool, map[string]string{"handle": handle})
	}
	if err == nil && got != text {
		err = fmt.Errorf("%.40q came back as %.200q", text, got)
	}
	return err
}

var handlePattern = regexp.MustCompile(`h_[0-9a-f]{10}`)

func TestManyProxiesShareOneStore(t *testing.T) {
	const inFlight = 64
	s := newSandbox(t)
	var proxies []*rawClient
	for range crowd {
		proxies = append(proxies, s.rawProxy("--policy", "preview", "--", "sdkserver"))
	}
	var calls errgroup.Group
	for p, proxy := range proxies {
		for i := range inFlight {
			calls.Go(func() error { return proxy.echo(t.Context(), "echo", fmt.Sprint("small ", p, i)) })
			calls.Go(func() error { return proxy.echo(t.Context(), "echo", strings.Repeat(fmt.Sprintln("large", p, i), 300)) })
		}
	}
	s.check(calls.Wait())
	for _, proxy := range proxies {
		s.check(proxy.leave()) // the race detector shows in the exit status
		if warning := proxy.stderr.String(); warning != "" {
			t.Log(warning)
		}
	}
	kept := store.New(filepath.Join(s.dir, "tare.db"), store.DefaultLimits)
	defer kept.Close()
	s.check(kept.Check())
}
