package proxy

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/tokens"
	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/strategies"
)

// answerBytes is what an answer of tare's own counts for against workBytes.
const answerBytes = 256 << 10

// A call is a tools/call that the server is working on.
type call struct {
	name       string // as the Conn below knows the tool
	params     jsontree.Object
	lookingFor string
}

func (s *session) writeCall(m *wire.Message) error {
	params, _ := jsontree.ParseObject(m.Params)
	name := params.Text("name")
	if s.owns(name) {
		s.background(answerBytes, func() { s.answer(m, name, params) })
		return nil
	}
	if own, isAlias := strings.CutPrefix(name, aliasPrefix); isAlias && s.owns(own) && s.serverHas(own, params) {
		name, m = own, m.With(jsontree.Quote(own), "params", "name")
	}
	return s.forward(m, name, params)
}

func (s *session) serverHas(name string, params jsontree.Object) bool {
	s.lookUp(name, params)
	_, listed, _ := s.catalog.find(name)
	return listed
}

func (s *session) forward(m *wire.Message, name string, params jsontree.Object) error {
	s.saver.preload.Do(func() { go tokens.Load() }) // while the server works on the first call
	c := &call{name: name, params: params}
	if arguments := params.Get("arguments"); bytes.Contains(arguments, []byte(`"`+strategies.LookingFor+`"`)) {
		server, tool := s.lookUp(name, params)
		if tool.InputSchema == nil {
			// Only a listing through tare can have told the model of the argument.
			tool.InputSchema = jsontext.Value(`{"type":"object"}`)
		}
		read := strategies.NewCall(s.saver.Strategy(s.caller(params)), server, tool, arguments)
		if !bytes.Equal(read.Arguments, arguments) {
			c.lookingFor, c.params = read.LookingFor, params.With("arguments", read.Arguments)
			m = m.With(read.Arguments, "params", "arguments")
		}
	}
	s.await(m, func(response *wire.Message) { s.deliver(c, inResponse(response)) })
	return s.server.Write(m)
}

// answer runs one of tare's own tools.
func (s *session) answer(m *wire.Message, name string, params jsontree.Object) {
	if name != strategies.ExpandTool {
		s.send(m.Answer(s.extra.call(name, params.Get("arguments"))))
		return
	}
	caller, arguments := s.caller(params), params.Get("arguments")
	s.cores <- struct{}{}
	expanded := s.saver.expand(caller, arguments)
	<-s.cores
	// The server's results speak of its expand_content by that name.
	if expanded.Server == "" && s.serverHas(name, params) {
		_ = s.forward(m, name, params) // a failure shows where the server is read
		return
	}
	s.saver.ledger.addExpansion(caller, arguments, expanded)
	s.send(m.Answer(expanded.Result.JSON()))
}
