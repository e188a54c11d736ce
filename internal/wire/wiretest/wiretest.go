// Package wiretest lets a test play one side of an MCP session, message by message.
package wiretest

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tare/tare/internal/wire"
)

// Modern is the _meta member of a modern client's requests.
const Modern = `"_meta":{"` + wire.MetaVersion + `":"` + wire.ModernVersion + `","` + wire.MetaCapabilities + `":{"elicitation":{}}}`

// A Peer is a client or a server whose every step the test takes.
type Peer struct {
	wire.Conn
	t testing.TB
}

// New returns the peer that speaks on conn, until the test ends.
func New(t testing.TB, conn wire.Conn) *Peer {
	t.Cleanup(func() { conn.Close() })
	return &Peer{conn, t}
}

// Send writes a message as it is formatted.
func (p *Peer) Send(format string, args ...any) {
	p.t.Helper()
	m, _ := wire.Parse(fmt.Appendf(nil, format, args...))
	if err := p.Write(m); err != nil {
		p.t.Fatal(err)
	}
}

// Ask sends a request, with the members of its parameters as they are formatted.
func (p *Peer) Ask(id int, method, format string, args ...any) {
	p.t.Helper()
	p.Send(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{%s}}`, id, method, fmt.Sprintf(format, args...))
}

// Tell sends a notification likewise.
func (p *Peer) Tell(method, format string, args ...any) {
	p.t.Helper()
	p.Send(`{"jsonrpc":"2.0","method":"notifications/%s","params":{%s}}`, method, fmt.Sprintf(format, args...))
}

// Reply answers a request, with the members of its result as they are formatted.
func (p *Peer) Reply(request *wire.Message, format string, args ...any) {
	p.t.Helper()
	p.Send(`{"jsonrpc":"2.0","id":%s,"result":{%s}}`, request.ID, fmt.Sprintf(format, args...))
}

// Refuse answers that a request's method is unknown.
func (p *Peer) Refuse(request *wire.Message) {
	p.t.Helper()
	p.Send("%s", wire.NewError(request.ID, wire.CodeMethodNotFound, "no such method").Raw)
}

// Expect returns the next message, which must hold each of the texts, or must
// not if the text starts with "!".
func (p *Peer) Expect(texts ...string) *wire.Message {
	p.t.Helper()
	giveUp := time.AfterFunc(time.Minute, func() { p.Close() })
	defer giveUp.Stop()
	m, err := p.Read()
	if err != nil {
		p.t.Fatalf("waiting for %q: %v", texts, err)
	}
	for _, text := range texts {
		if part, unwanted := strings.CutPrefix(text, "!"); strings.Contains(string(m.Raw), part) == unwanted {
			p.t.Fatalf("want %s in\n%.3000s", text, m.Raw)
		}
	}
	return m
}
