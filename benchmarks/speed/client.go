package main

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// A client times round trips. It parses no reply, which would only add the
// same time to both sides of a comparison.
type client struct {
	process *os.Process
	send    func(message string, answered bool) (reply []byte)
	close   func()
	id      int
}

// overStdio starts a command, and a session with it.
func (b *bench) overStdio(words []string) *client {
	cmd := b.command(words[0], words[1:]...)
	cmd.Stderr = os.Stderr
	in, out := must(cmd.StdinPipe()), bufio.NewReaderSize(must(cmd.StdoutPipe()), 1<<20)
	check(cmd.Start())
	c := &client{process: cmd.Process}
	c.send = func(message string, answered bool) []byte {
		must(io.WriteString(in, message+"\n"))
		if !answered {
			return nil
		}
		return must(out.ReadBytes('\n'))
	}
	c.close = func() { in.Close(); check(cmd.Wait()) }
	return c.initialize()
}

// overHTTP starts the command that listens on a port of the loopback, and a session with it.
func overHTTP(listening func(port string) *exec.Cmd) *client {
	free := must(net.Listen("tcp", "127.0.0.1:0")).(*net.TCPListener)
	address := free.Addr().(*net.TCPAddr)
	free.Close()
	cmd := listening(strconv.Itoa(address.Port))
	check(cmd.Start())
	awaitPort(address.String())
	c := &client{process: cmd.Process}
	var session string
	c.send = func(message string, _ bool) []byte {
		request := must(http.NewRequest(http.MethodPost, "http://"+address.String()+"/mcp", strings.NewReader(message)))
		request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
		if session != "" {
			request.Header.Set("Mcp-Session-Id", session)
		}
		response := must(http.DefaultClient.Do(request))
		defer response.Body.Close()
		session = cmp.Or(session, response.Header.Get("Mcp-Session-Id"))
		return must(io.ReadAll(response.Body))
	}
	c.close = func() { _, _ = cmd.Process.Kill(), cmd.Wait() } // its server ends with its input
	return c.initialize()
}

func awaitPort(address string) {
	conn, err := net.Dial("tcp", address)
	for deadline := time.Now().Add(time.Minute); err != nil && time.Now().Before(deadline); conn, err = net.Dial("tcp", address) {
		time.Sleep(20 * time.Millisecond)
	}
	check(err)
	conn.Close()
}

func (c *client) initialize() *client {
	c.request("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"speed","version":"1"}}`, `"serverInfo"`)
	c.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`, false)
	c.list()
	return c
}

// request times a request, whose reply must hold proof that the work was done.
func (c *client) request(method, params, proof string) time.Duration {
	c.id++
	message := fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, c.id, method, params)
	var reply []byte
	took := timed(func() { reply = c.send(message, true) })
	if !bytes.Contains(reply, []byte(proof)) {
		check(fmt.Errorf("the reply to %s lacks %s: %.300s", message, proof, reply))
	}
	return took
}

func (c *client) list() time.Duration { return c.request("tools/list", "{}", `"inputSchema"`) }

const queryParams = `{"name":"query","arguments":{"q":"latest"}}`

// call is the lane of a call to the server's tool.
func (c *client) call(int) time.Duration { return c.request("tools/call", queryParams, `"content"`) }

// shapedCall is like call, for a result that must come back behind a handle.
func (c *client) shapedCall(int) time.Duration {
	return c.request("tools/call", queryParams, "handle=")
}
