package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/wire"
)

const (
	tools = demo + "/tools"
	code  = demo + "/work/tare"
)

// A studio is tare and the servers, ready to record.
type studio struct {
	servers map[string][]string // each one's command
	env     []string
}

func newStudio(ctx context.Context, modules string) (*studio, error) {
	err := errors.Join(put("tools/package.json", embedded("package.json")), put("tools/code.bundle", embedded("testdata/code.bundle")))
	if err != nil {
		return nil, err
	}
	if modules == "" {
		modules = tools + "/node_modules"
		if _, err := run(ctx, "npm", "install", "--prefix", tools, "--omit=optional", "--ignore-scripts"); err != nil {
			return nil, err
		}
	}
	if _, err := run(ctx, "go", "build", "-o", tools+"/tare", "./cmd/tare"); err != nil {
		return nil, err
	}
	caches, err := run(ctx, "go", "env", "GOCACHE", "GOMODCACHE")
	if err != nil {
		return nil, err
	}
	builds, downloads, _ := strings.Cut(strings.TrimSpace(caches), "\n")
	chromium, err := exec.LookPath("chromium")
	bin := func(name string) string { return filepath.Join(modules, ".bin", name) }
	return &studio{
		// The servers get a home of their own, so that no result shows the user's.
		env: []string{"HOME=" + tools, "TARE_HOME=" + tools, "CLAUDE_CONFIG_DIR=" + tools, "TZ=UTC", "GOCACHE=" + builds, "GOMODCACHE=" + downloads},
		servers: map[string][]string{
			"fs":    {bin("mcp-server-filesystem"), demo + "/work"},
			"shell": {bin("mcp-server-commands")},
			"git":   {bin("git-mcp-server")},
			"db":    {bin("dbhub"), "--transport", "stdio", "--dsn", "sqlite://" + database},
			"playwright": {
				bin("playwright-mcp"), "--headless", "--isolated", "--no-sandbox", "--executable-path", chromium,
				"--allowed-origins", "http://" + address,
			},
		},
	}, err
}

// A connection is a session with one server, through `tare record`.
type connection struct {
	*wire.Client
	conn wire.Conn
}

func (s *studio) connect(ctx context.Context, server, cassette string) (*connection, error) {
	if s.servers[server] == nil {
		return nil, fmt.Errorf("no server %q", server)
	}
	command := append([]string{tools + "/tare", "record", "-o", cassette, "--name", server, "--"}, s.servers[server]...)
	conn, err := wire.Endpoint{Command: command, Env: s.env, Dir: demo + "/work", Stderr: io.Discard}.Dial()
	if err != nil {
		return nil, err
	}
	c := &connection{wire.NewClient(conn, nil), conn}
	const hello = `{"protocolVersion":"` + wire.LegacyVersion + `","capabilities":{},"clientInfo":{"name":"corpus-recorder","version":"1"}}`
	if _, err = c.Call(ctx, "initialize", jsontext.Value(hello)); err == nil {
		err = conn.Write(wire.NewNotification("notifications/initialized", nil))
	}
	if err == nil {
		_, err = c.Call(ctx, "tools/list", nil)
	}
	if err != nil {
		c.close()
		return nil, fmt.Errorf("starting %s: %w", server, err)
	}
	return c, nil
}

func (c *connection) close() {
	// Every answered call is in the cassette already, however the server ends.
	_, _ = c.conn.Close(), c.Wait()
}

// freshCode clones the code that sessions read, and lets a script prepare it.
func freshCode(ctx context.Context, setup string) error {
	if err := os.RemoveAll(code); err != nil {
		return err
	}
	_, err := run(ctx, "sh", "-ec", fmt.Sprintf("git clone -q %s/code.bundle %s; cd %[2]s\n%s", tools, code, setup))
	return err
}
