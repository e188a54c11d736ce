package gateway

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/strategies"
)

// The eras differ most in how a server asks the client something. A legacy
// server sends a request while its own stays open. A modern one answers with
// input_required, and the client repeats its request with the answers.

const (
	metaLogLevel = "io.modelcontextprotocol/logLevel"
	// maxRounds ends a modern server that never has enough input.
	maxRounds = 64
	// parkTime is how long a legacy server's question waits for a modern client's answer.
	parkTime = 15 * time.Minute
)

// introduce returns the client's capabilities and name, for a server. Tasks
// that the client runs itself are not routed, so they are not offered.
func (g *Gateway) introduce(c client) (capabilities, info jsontext.Value) {
	members, _ := jsontree.ParseObject(c.capabilities)
	if info = c.info; info.Kind() != '{' {
		info = g.info()
	}
	return members.Without("tasks").JSON(), info
}

// modernParams adds to parameters what a legacy client said once for all.
func (g *Gateway) modernParams(params jsontree.Object) jsontext.Value {
	c := g.whoAsks()
	capabilities, info := g.introduce(c)
	meta, _ := jsontree.ParseObject(params.Get("_meta"))
	meta = meta.With(wire.MetaVersion, jsontree.Quote(wire.ModernVersion)).With(wire.MetaCapabilities, capabilities).With(wire.MetaClientInfo, info)
	if c.logLevel != nil {
		meta = meta.With(metaLogLevel, c.logLevel)
	}
	return params.With("_meta", meta.JSON()).JSON()
}

// inEra adds to a response what the era of its request requires.
func inEra(request, response *wire.Message) *wire.Message {
	if response.Result == nil || request.Version() == "" {
		return response
	}
	result, _ := jsontree.ParseObject(response.Result)
	if result.Get("resultType") == nil {
		result = result.With("resultType", jsontree.Quote("complete"))
	}
	isCacheable := strings.HasSuffix(request.Method, "/list") || request.Method == "server/discover" || request.Method == "resources/read"
	if isCacheable && result.Text("resultType") == "complete" && result.Get("ttlMs") == nil {
		result = result.With("ttlMs", jsontext.Value("0")).With("cacheScope", jsontree.Quote("private"))
	}
	return response.With(result.JSON(), "result")
}

// toModern makes a legacy client's request of a modern server.
func (e *exchange) toModern(ctx context.Context, m *wire.Message, t turn) *wire.Message {
	g := e.link.g
	original, _ := jsontree.ParseObject(m.Params)
	original = original.Without("task")
	params := original
	for range maxRounds {
		response := e.roundTrip(ctx, m, g.modernParams(params), t)
		result, err := jsontree.ParseObject(response.Result)
		if err != nil {
			return response
		}
		if result.Text("resultType") != "input_required" {
			return response.With(legacyResult(result), "result")
		}
		requests, _ := jsontree.ParseObject(result.Get("inputRequests"))
		for i, request := range requests {
			members, _ := jsontree.ParseObject(request.Value)
			answer, err := g.ask(ctx, members.Text("method"), members.Get("params"))
			if err != nil {
				return failed(m, fmt.Errorf("server %s needs an answer to %s, and the client gave none: %w", e.link.Name, members.Text("method"), err))
			}
			requests[i].Value = answer
		}
		if params = original; len(requests) > 0 {
			params = params.With("inputResponses", requests.JSON())
		}
		if state := result.Get("requestState"); state != nil {
			params = params.With("requestState", state)
		}
	}
	return failed(m, fmt.Errorf("server %s still wanted input after %d rounds", e.link.Name, maxRounds))
}

// legacyResult moves structured content that is no object into the text, as
// only the modern era allows it.
func legacyResult(result jsontree.Object) jsontext.Value {
	result = result.Without("resultType")
	structured := result.Get("structuredContent")
	if structured == nil || structured.Kind() == '{' {
		return result.JSON()
	}
	blocks, _ := jsontree.ParseArray(result.Get("content"))
	text := jsontree.Compact(structured)
	if parsed, _ := strategies.ParseResult(result.Without("structuredContent").JSON()); jsontree.Compact([]byte(parsed.Text())) != text {
		blocks = append(blocks, strategies.Block{Type: "text", Text: text}.JSON())
	}
	return result.Without("structuredContent").With("content", jsontree.Array(blocks)).JSON()
}

// A question is a legacy server's request to a modern client.
type question struct {
	request *wire.Message
	answer  chan jsontext.Value
}

// toLegacy makes a modern client's request of a legacy server. The server's
// side of it outlives this round if the server has a question.
func (e *exchange) toLegacy(ctx context.Context, m *wire.Message, t turn) *wire.Message {
	params, _ := jsontree.ParseObject(m.Params)
	meta, _ := jsontree.ParseObject(params.Get("_meta"))
	meta = slices.DeleteFunc(meta, func(member jsontree.Member) bool {
		return slices.Contains([]string{wire.MetaVersion, wire.MetaCapabilities, wire.MetaClientInfo, metaLogLevel}, member.Name)
	})
	if params = params.With("_meta", meta.JSON()); len(meta) == 0 {
		params = params.Without("_meta")
	}
	if params.Get("requestState") != nil {
		return wire.NewError(m.ID, wire.CodeInvalidParams, "tare: the requestState is unknown or has expired")
	}
	if slices.Contains([]string{"tools/call", "prompts/get", "resources/read"}, m.Method) {
		e.questions = make(chan *question)
	}
	var whole context.Context
	whole, e.cancel = context.WithCancel(e.link.g.ctx)
	e.response, e.over = make(chan *wire.Message, 1), whole.Done()
	go func() {
		defer e.cancel()
		e.response <- e.roundTrip(whole, m, params.JSON(), t)
	}()
	return e.resume(ctx, m)
}

// resume gives the server the answer that m carries, if it is waiting for
// one, and returns its response or its next question.
func (e *exchange) resume(ctx context.Context, m *wire.Message) *wire.Message {
	const key = "input"
	g := e.link.g
	if e.asked != nil {
		e.asked.answer <- m.Param("inputResponses", key)
	}
	select {
	case response := <-e.response:
		return response
	case <-ctx.Done():
		e.cancel()
		return failed(m, ctx.Err())
	case e.asked = <-e.questions:
	}
	state := "tare-" + rand.Text()
	request := jsontree.Object{{Name: "method", Value: jsontree.Quote(e.asked.request.Method)}, {Name: "params", Value: jsontext.Value("{}")}}
	if params := e.asked.request.Params; params != nil {
		request = request.With("params", params)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.parked[state], e.request = e, nil
	time.AfterFunc(parkTime, func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		if e := g.parked[state]; e != nil {
			delete(g.parked, state)
			e.asked.answer <- nil
			e.cancel()
		}
	})
	return wire.NewResponse(m.ID, fmt.Appendf(nil, `{"resultType":"input_required","inputRequests":{%q:%s},"requestState":%q}`, key, request.JSON(), state))
}

// unpark returns the exchange that a request continues, or nil.
func (s *server) unpark(m *wire.Message) *exchange {
	state := jsontree.Unquote(m.Param("requestState"))
	s.g.mu.Lock()
	defer s.g.mu.Unlock()
	e := s.g.parked[state]
	if e == nil || e.link.server != s {
		return nil
	}
	delete(s.g.parked, state)
	e.request = m
	return e
}
