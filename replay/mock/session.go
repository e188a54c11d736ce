package mock

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/wire"
)

// A session plays a cassette to one client.
type session struct {
	*Cassette
	client wire.Conn
	onMiss func(explanation string)

	played       map[string]int // how often each key has been asked
	capabilities jsontree.Object
	asked        int
	paused       map[string][]*wire.Message // what follows a request to the client, by its id
}

// Play returns a Conn to a server that answers from the cassette. A request
// that was recorded several times gets those answers in turn, and then the last.
func (c *Cassette) Play(onMiss func(explanation string)) wire.Conn {
	server, client := wire.Pipe()
	s := &session{Cassette: c, client: client, onMiss: onMiss, played: map[string]int{}, paused: map[string][]*wire.Message{}}
	go func() {
		for m, err := client.Read(); err == nil; m, err = client.Read() {
			s.send(s.handle(m))
		}
	}()
	return server
}

// handle returns the messages that m calls for.
func (s *session) handle(m *wire.Message) []*wire.Message {
	switch {
	case m.Batch != nil:
		return s.handleBatch(m.Batch)
	case m.IsRequest():
		return s.answer(m)
	case m.IsResponse():
		rest := s.paused[wire.Key(m.ID)]
		delete(s.paused, wire.Key(m.ID))
		return rest
	case m.IsNotification():
		return nil
	case jsontext.Value(m.Raw).IsValid(jsontree.Lenient):
		return []*wire.Message{wire.NewError(nil, wire.CodeInvalidRequest, "not a JSON-RPC message")}
	default:
		return []*wire.Message{wire.NewError(nil, wire.CodeParse, "not valid JSON")}
	}
}

func (s *session) handleBatch(parts []*wire.Message) []*wire.Message {
	var responses []jsontext.Value
	for _, part := range parts {
		if messages := s.handle(part); len(messages) > 0 {
			responses = append(responses, messages[len(messages)-1].Raw)
		}
	}
	if len(responses) == 0 {
		return nil
	}
	batch, _ := wire.Parse(jsontree.Array(responses))
	return []*wire.Message{batch}
}

// send writes messages up to a request, and keeps the rest until the client has answered that.
func (s *session) send(messages []*wire.Message) {
	for i, m := range messages {
		if m.IsRequest() {
			s.asked++
			id := jsontext.Value(strconv.Itoa(s.asked))
			s.paused[wire.Key(id)], m = messages[i+1:], m.With(id, "id")
		}
		if s.client.Write(m) != nil || m.IsRequest() {
			return
		}
	}
}

func (s *session) answer(request *wire.Message) []*wire.Message {
	if request.Method == "initialize" {
		s.capabilities, _ = jsontree.ParseObject(request.Param("capabilities"))
	}
	if m := s.protocolReply(request); m != nil {
		return []*wire.Message{m}
	}
	e := s.match(request)
	if e == nil {
		return []*wire.Message{s.unrecorded(request)}
	}
	var messages []*wire.Message
	for _, m := range e.interim {
		if m = s.fitInterim(request, m); m != nil {
			messages = append(messages, m)
		}
	}
	return append(messages, fit(request, e.response))
}

func (s *session) match(request *wire.Message) *exchange {
	key := keyOf(request)
	recorded := s.byKey[key]
	if len(recorded) == 0 {
		return nil
	}
	e := recorded[min(s.played[key], len(recorded)-1)]
	s.played[key]++
	if request.Version() == "" && asksForInput(e) {
		return s.lastRound(e)
	}
	return e
}

func asksForInput(e *exchange) bool {
	result, _ := jsontree.ParseObject(e.response.Result)
	return result.Text("resultType") == "input_required"
}

// lastRound returns the retry that settled a request, for a legacy client,
// which knows no rounds.
func (c *Cassette) lastRound(first *exchange) *exchange {
	for _, e := range c.exchanges[slices.Index(c.exchanges, first):] {
		params, _ := jsontree.ParseObject(e.request.Params)
		original := e.request.With(params.Without("inputResponses").Without("requestState").JSON(), "params")
		if !asksForInput(e) && keyOf(original) == keyOf(first.request) {
			return e
		}
	}
	return nil
}

// fitInterim returns a recorded message as this client can take it, or nil.
func (s *session) fitInterim(request, m *wire.Message) *wire.Message {
	capability, _, _ := strings.Cut(m.Method, "/")
	switch token := progressToken(request); {
	case m.Method == "notifications/progress" && token != nil:
		return m.With(token, "params", "progressToken")
	case m.Method == "notifications/message" && (request.Version() == "" || request.Param("_meta", metaLogLevel) != nil):
		return m
	case m.IsRequest() && request.Version() == "" && s.capabilities.Get(capability) != nil:
		return m
	}
	return nil
}

func progressToken(request *wire.Message) jsontext.Value {
	return request.Param("_meta", "progressToken")
}
