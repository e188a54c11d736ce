package gateway

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/wire"
)

// The gateway cannot wait to learn what its servers can do, so it offers all
// that it can route. A list that no server has is empty.
const (
	sharedCapabilities = `"tools":{"listChanged":true},"prompts":{"listChanged":true},` +
		`"resources":{"subscribe":true,"listChanged":true},"completions":{},"logging":{}`
	legacyCapabilities = `{` + sharedCapabilities + `,"tasks":{"list":{},"cancel":{},"requests":{"tools":{"call":{}}}}}`
	modernCapabilities = `{` + sharedCapabilities + `,"extensions":{"` + tasksExtension + `":{}}}`
)

// A client is what the client has said of itself.
type client struct {
	met          bool
	version      string
	capabilities jsontext.Value
	info         jsontext.Value
	logLevel     jsontext.Value
}

func (c client) modern() bool { return c.version == wire.ModernVersion }

func supportedVersions() jsontext.Value {
	encoded, _ := json.Marshal(append([]string{wire.ModernVersion}, wire.LegacyVersions...))
	return encoded
}

// meet learns who the client is, and starts the servers in its name. It
// returns the refusal of a request that no era allows.
func (g *Gateway) meet(m *wire.Message) *wire.Message {
	params, _ := jsontree.ParseObject(m.Params)
	meta, _ := jsontree.ParseObject(params.Get("_meta"))
	version := meta.Text(wire.MetaVersion)
	switch {
	case version != "" && version != wire.ModernVersion:
		return wire.NewError(m.ID, wire.CodeUnsupportedVersion, "unsupported protocol version").
			With(supportedVersions(), "error", "data", "supported").With(jsontree.Quote(version), "error", "data", "requested")
	case version != "" && meta.Get(wire.MetaCapabilities) == nil, version == "" && m.Method == "server/discover":
		return wire.NewError(m.ID, wire.CodeInvalidParams, "_meta needs %s and %s", wire.MetaVersion, wire.MetaCapabilities)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	first := !g.client.met
	switch {
	case m.Method == "initialize":
		if version = params.Text("protocolVersion"); !slices.Contains(wire.LegacyVersions, version) {
			version = wire.LegacyVersion
		}
		g.client = client{version: version, capabilities: params.Get("capabilities"), info: params.Get("clientInfo")}
	case first && version != "":
		g.client = client{version: version, capabilities: meta.Get(wire.MetaCapabilities), info: meta.Get(wire.MetaClientInfo)}
	}
	if g.client.met = true; m.Method != "initialize" && m.Method != "server/discover" && m.Method != "ping" {
		g.greet()
	}
	for _, s := range g.servers {
		if first && (!s.isLazy() || !s.isCached) {
			s.start()
		}
	}
	return nil
}

// hello answers initialize and server/discover.
func (g *Gateway) hello(ctx context.Context, m *wire.Message) *wire.Message {
	var instructions []string
	if !g.Smart {
		ctx, cancel := context.WithTimeout(ctx, g.times.hello)
		defer cancel()
		for _, s := range g.servers {
			s.awaitFirst(ctx, s.firstHello)
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, s := range g.servers {
		if s.offer.Instructions != "" && !g.Smart {
			instructions = append(instructions, fmt.Sprintf("For the tools named %s*:\n%s", s.prefix, s.offer.Instructions))
		}
	}
	result := fmt.Appendf(nil, `{"protocolVersion":%q,"capabilities":%s,"serverInfo":%s}`, g.client.version, legacyCapabilities, g.info())
	if m.Method != "initialize" {
		result = fmt.Appendf(nil, `{"supportedVersions":%s,"capabilities":%s,"_meta":{%q:%s}}`,
			supportedVersions(), modernCapabilities, wire.MetaServerInfo, g.info())
	}
	response := wire.NewResponse(m.ID, result)
	if instructions != nil {
		response = response.With(jsontree.Quote(strings.Join(instructions, "\n\n")), "result", "instructions")
	}
	return response
}

func (g *Gateway) info() jsontext.Value {
	return fmt.Appendf(nil, `{"name":"tare","version":%s}`, jsontree.Quote(cmp.Or(g.Version, "unknown")))
}

// setLevel sets the level of logging, for servers that start later too.
func (g *Gateway) setLevel(ctx context.Context, m *wire.Message) *wire.Message {
	level := m.Param("level")
	g.mu.Lock()
	g.client.logLevel = level
	g.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, g.times.answer)
	defer cancel()
	g.eachRunning(ctx, func(l *link) { l.setLevel(level) })
	return empty(m)
}

func empty(m *wire.Message) *wire.Message { return wire.NewResponse(m.ID, jsontext.Value("{}")) }
