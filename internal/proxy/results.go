package proxy

import (
	"bytes"
	"cmp"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/recorder/redact"
	"github.com/tare/tare/strategies"
)

// smallBytes is the size up to which a message is shaped in its turn, which
// costs less than handing it to another goroutine.
const smallBytes = 1 << 10

// A delivery is a message with the place in it where a call's result may stand.
type delivery struct {
	*wire.Message
	result jsontext.Value
	path   []string
}

func inResponse(m *wire.Message) delivery { return delivery{m, m.Result, []string{"result"}} }

// inTask looks for the result inside the state of a modern task.
func inTask(m *wire.Message, state jsontext.Value, member string) delivery {
	members, _ := jsontree.ParseObject(state)
	return delivery{m, members.Get("result"), []string{member, "result"}}
}

func (s *session) deliver(c *call, d delivery) {
	if c == nil { // a task that began before this session, whose tool nobody knows
		s.send(unshaped(d.Message, s.someRedact, s.Secrets.of(s.Server)))
		return
	}
	_, _, sure := s.locate(c.name)
	if len(d.Raw) <= smallBytes && (sure || !bytes.Contains(d.result, []byte(`"structuredContent"`))) {
		s.send(s.shape(c, d))
		return
	}
	s.background(len(d.Raw), func() {
		s.lookUp(c.name, c.params)
		s.cores <- struct{}{}
		shaped := s.shape(c, d)
		<-s.cores
		s.send(shaped)
	})
}

func (s *session) shape(c *call, d delivery) *wire.Message {
	server, tool, _ := s.locate(c.name)
	redacts := s.saver.policy.For(server, tool.Name).Redacts()
	var secrets redact.Redactor
	if redacts {
		secrets = s.Secrets.of(server)
	}
	isExpansion := tool.Name == strategies.ExpandTool && !redacts
	result, err := strategies.ParseResult(d.result)
	if err != nil || isExpansion || !s.isComplete(c, d.result) {
		return unshaped(d.Message, redacts, secrets)
	}
	shaped := s.saver.Shape(s.caller(c.params), strategies.Call{
		Server: server, Tool: tool, Arguments: c.params.Get("arguments"), LookingFor: c.lookingFor, Secrets: secrets,
	}, result)
	if !shaped.Changed {
		return d.Message
	}
	return d.With(shaped.Result.JSON(), d.path[0], d.path[1:]...)
}

// isComplete tells a result from a request for input and from a task, which
// it remembers.
func (s *session) isComplete(c *call, result jsontext.Value) bool {
	if !bytes.Contains(result, []byte(`"resultType"`)) && c.params.Get("task") == nil {
		return true
	}
	members, _ := jsontree.ParseObject(result)
	if task := cmp.Or(members.Text("taskId"), members.Text("task", "taskId")); task != "" {
		s.tasks.put(task, c)
		return false
	}
	return cmp.Or(members.Text("resultType"), "complete") == "complete"
}

// unshaped returns a message that no strategy sees, such as an error. Where
// the policy redacts, it still gives away no credential.
func unshaped(m *wire.Message, redacts bool, secrets redact.Redactor) *wire.Message {
	if !redacts {
		return m
	}
	name, body := "params", m.Params
	if m.Failure() != nil {
		name, body = "error", m.Error
	} else if m.IsResponse() {
		name, body = "result", m.Result
	}
	members, err := jsontree.ParseObject(body)
	if err != nil {
		return wire.NewError(m.ID, wire.CodeInternal, "tare withheld a malformed reply, which could not be checked for credentials")
	}
	for i, member := range members {
		// The client must give these back as they are.
		if member.Name != "requestState" && member.Name != "taskId" && member.Name != "task" {
			members[i].Value = secrets.JSON(member.Value)
		}
	}
	return m.With(members.JSON(), name)
}
