// Package peer makes a strategy out of any MCP proxy, so that replay can score
// savers that are not tare's own.
//
//  1. The calls of each server in a session are staged as a cassette.
//  2. The proxy is started in front of a mock server that plays it.
//  3. What the proxy lists and returns is taken as the strategy's answer.
package peer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/recorder"
	"github.com/tare/tare/strategies"
)

// A Stage is what a proxy will be asked in one session.
type Stage struct {
	Command string   // a line for sh; the mock's command follows it, unless it places "$@" or "$*" itself
	Mock    []string // the command that serves the cassette named after it
	Host    strategies.Host
	Tools   map[string][]strategies.Tool // by server
	Calls   []*recorder.Call
	// Takes is how often a call may be made: once plain, and then with each looking_for.
	Takes int
}

// A Peer is a proxy running in front of each MCP server of a session. Unlike
// other strategies it serves one caller, who makes the staged calls in order.
type Peer struct {
	ctx     context.Context
	dir     string
	proxies map[string]*proxy
	current *proxy // made the last call, so it holds the handles
}

// Start stages a session and starts the proxies. The caller must close the Peer.
func Start(ctx context.Context, stage Stage) (*Peer, error) {
	dir, err := os.MkdirTemp("", "tare-peer-")
	if err != nil {
		return nil, err
	}
	p := &Peer{ctx: ctx, dir: dir, proxies: map[string]*proxy{}}
	for server := range stage.Tools {
		if server == recorder.Builtin {
			continue
		}
		if p.proxies[server], err = startProxy(ctx, stage, server, dir); err != nil {
			delete(p.proxies, server)
			return nil, errors.Join(err, p.Close())
		}
	}
	return p, nil
}

// ShapeTools implements [strategies.Strategy].
func (p *Peer) ShapeTools(server string, tools []strategies.Tool) (shaped, added []strategies.Tool) {
	proxy := p.proxies[server]
	if proxy == nil {
		return tools, nil
	}
	shaped = slices.Clone(tools)
	for i, tool := range tools {
		if listed, ok := proxy.shaped[tool.Name]; ok {
			shaped[i] = listed
		}
	}
	return shaped, proxy.added
}

// ShapeResult implements [strategies.Strategy].
func (p *Peer) ShapeResult(call strategies.Call, result strategies.Result) strategies.Shaped {
	if p.current = p.proxies[call.Server]; p.current == nil {
		return strategies.Shaped{Result: result}
	}
	arguments := call.Arguments
	if call.LookingFor != "" {
		members, _ := jsontree.ParseObject(orEmpty(arguments))
		arguments = members.With(strategies.LookingFor, jsontree.Quote(call.LookingFor)).JSON()
	}
	return strategies.Shaped{Result: p.current.take(p.ctx, callParams(call.Tool.Name, arguments), call.LookingFor == ""), Changed: true}
}

// Expand implements [strategies.Strategy].
func (p *Peer) Expand(ctx context.Context, arguments jsontext.Value) strategies.Expanded {
	return strategies.Expanded{Result: p.current.call(ctx, callParams(strategies.ExpandTool, arguments))}
}

// Close ends the proxies, and reports any that failed.
func (p *Peer) Close() (err error) {
	for server, proxy := range p.proxies {
		proxy.close()
		if proxy.failure != nil {
			err = errors.Join(err, fmt.Errorf("server %q: %w", server, proxy.failure))
		}
	}
	return errors.Join(err, os.RemoveAll(p.dir))
}

func callParams(tool string, arguments jsontext.Value) jsontext.Value {
	return jsontree.Object{}.With("name", jsontree.Quote(tool)).With("arguments", orEmpty(arguments)).JSON()
}

func orEmpty(object jsontext.Value) jsontext.Value {
	if object == nil {
		return jsontext.Value("{}")
	}
	return object
}
