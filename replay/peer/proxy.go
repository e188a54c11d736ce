package peer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/recorder"
	"github.com/tare/tare/strategies"
)

// patience is how long one reply may take. It leaves npx time to install.
const patience = time.Minute

// A proxy is the peer's process in front of one server.
type proxy struct {
	conn    wire.Conn
	client  *wire.Client
	shaped  map[string]strategies.Tool // the server's own tools, by name
	added   []strategies.Tool
	failure error // the first; nothing is asked after it

	takes, left int            // how many answers are staged for each call, and remain for the last
	last        jsontext.Value // its params
}

func startProxy(ctx context.Context, stage Stage, server, dir string) (*proxy, error) {
	cassette, err := writeCassette(stage, server, dir)
	if err != nil {
		return nil, err
	}
	line := stage.Command
	if !strings.Contains(line, "$@") && !strings.Contains(line, "$*") {
		line += ` "$@"`
	}
	conn, err := wire.Endpoint{
		Command: slices.Concat([]string{"sh", "-c", line, "sh"}, stage.Mock, []string{cassette}),
		// A peer that is tare must not book these calls in the user's ledger.
		Env: []string{"TARE_HOME=" + dir, "TARE_SERVER=" + server},
	}.Dial()
	if err != nil {
		return nil, err
	}
	p := &proxy{conn: conn, takes: stage.Takes, shaped: map[string]strategies.Tool{}}
	p.client = wire.NewClient(conn, func(m *wire.Message) {
		if m.IsRequest() {
			_ = conn.Write(wire.NewResponse(m.ID, jsontext.Value("{}"))) // a dead proxy fails the next call
		}
	})
	if err := p.greet(ctx, stage.Host, stage.Tools[server]); err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

// writeCassette stages one server's tools and calls.
func writeCassette(stage Stage, server, dir string) (string, error) {
	f, err := os.CreateTemp(dir, "*.jsonl")
	if err != nil {
		return "", err
	}
	// The lines are not redacted again, as the proxy must get what other strategies get.
	encoder := jsontext.NewEncoder(f, jsontree.Lenient, jsontext.PreserveRawStrings(true))
	err = json.MarshalEncode(encoder, recorder.Header{Version: recorder.Version, Name: server})
	exchanges := 0
	exchange := func(method string, params, result jsontext.Value) {
		exchanges++
		id := jsontext.Value(strconv.Itoa(exchanges))
		err = errors.Join(err,
			json.MarshalEncode(encoder, recorder.Line{Server: server, From: recorder.FromClient, Msg: wire.NewRequest(id, method, params).Raw}),
			json.MarshalEncode(encoder, recorder.Line{Server: server, From: recorder.FromServer, Msg: wire.NewResponse(id, result).Raw}))
	}
	exchange("tools/list", jsontext.Value("{}"), jsontree.Object{}.With("tools", strategies.ToolsJSON(stage.Tools[server])).JSON())
	for _, call := range stage.Calls {
		for take := 0; take < stage.Takes && call.Server == server; take++ {
			exchange("tools/call", callParams(call.Tool.Name, call.Arguments), call.Result.JSON())
		}
	}
	return f.Name(), errors.Join(err, f.Close())
}

// greet starts the session as the host would, and reads the proxy's tool list.
func (p *proxy) greet(ctx context.Context, host strategies.Host, own []strategies.Tool) error {
	hello := fmt.Sprintf(`{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":%q,"version":"1"}}`, host)
	if _, err := p.ask(ctx, "initialize", jsontext.Value(hello)); err != nil {
		return err
	}
	if err := p.conn.Write(wire.NewNotification("notifications/initialized", nil)); err != nil {
		return err
	}
	list, err := p.ask(ctx, "tools/list", jsontext.Value("{}"))
	if err != nil {
		return err
	}
	members, _ := jsontree.ParseObject(list)
	tools, err := strategies.ParseTools(members.Get("tools"))
	for _, tool := range tools {
		if slices.ContainsFunc(own, func(t strategies.Tool) bool { return t.Name == tool.Name }) {
			p.shaped[tool.Name] = tool
		} else {
			p.added = append(p.added, tool)
		}
	}
	return err
}

func (p *proxy) ask(ctx context.Context, method string, params jsontext.Value) (jsontext.Value, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("no reply in %v", patience))
	defer cancel()
	result, err := p.client.Call(ctx, method, params)
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", method, err)
	}
	return result, nil
}

// take makes a staged call. The mock gives equal requests their answers in
// turn, so a new call first uses up those that remain of the last.
func (p *proxy) take(ctx context.Context, params jsontext.Value, isNew bool) strategies.Result {
	if isNew {
		for ; p.left > 0; p.left-- {
			p.call(ctx, p.last)
		}
		p.last, p.left = params, p.takes
	}
	p.left--
	return p.call(ctx, params)
}

// call returns a tool's result, or a refusal as the model would read it.
func (p *proxy) call(ctx context.Context, params jsontext.Value) (result strategies.Result) {
	if p.failure != nil {
		return result
	}
	data, err := p.ask(ctx, "tools/call", params)
	if refusal, ok := errors.AsType[*wire.Error](err); ok {
		return strategies.ErrorResult(refusal.Message)
	}
	if p.failure = err; err == nil {
		result, p.failure = strategies.ParseResult(data)
	}
	return result
}

// close ends the process. How it exits has no bearing on what it answered.
func (p *proxy) close() {
	_ = p.conn.Close()
	_ = p.client.Wait()
}
