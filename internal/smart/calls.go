package smart

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/strategies"
	"github.com/tare/tare/strategies/discovery"
)

// longestComplaint is the size past which a result is no complaint about arguments.
const longestComplaint = 8 << 10

func (s *session) groups(m *wire.Message, c *catalog) error {
	return s.reply(m, strategies.TextResult(c.finder.Groups()))
}

func (s *session) find(m *wire.Message, c *catalog) error {
	arguments, _ := jsontree.ParseObject(m.Param("arguments"))
	query, group := arguments.Text("query"), arguments.Text("group")
	if query == "" && group == "" {
		return s.refuse(m, "query is required: say in a few words what you need done.")
	}
	limit, _ := strconv.ParseFloat(strings.Trim(string(arguments.Get("limit")), `"`), 64) // or else the default
	text, _, err := c.finder.Find(query, group, int(min(limit, discovery.MaxLimit)))
	if err != nil {
		return s.refuse(m, "%v", err)
	}
	return s.reply(m, strategies.TextResult(text))
}

func (s *session) call(m *wire.Message, c *catalog) error {
	given, _ := jsontree.ParseObject(m.Param("arguments"))
	name, entry := given.Text("name"), c.lookUp(m)
	switch {
	case name == "":
		return s.refuse(m, "name is required: get one from %s.", discovery.FindTool)
	case entry == nil && slices.ContainsFunc(c.visible, func(tool strategies.Tool) bool { return tool.Name == name }):
		return s.refuse(m, "%s is in your tool list: call it directly.", name)
	case entry == nil:
		return s.refuse(m, "There is no such tool. The nearest are: %s. Or search with %s.", strings.Join(c.finder.Nearest(name), ", "), discovery.FindTool)
	case s.harmless.Load() && !entry.Tool.ReadOnly():
		// A host may let a read-only tool run without asking the user.
		return s.refuse(m, "%s may change things, and is newer than the tool list that marks %s as read-only. The host must list the tools again.", entry.Name, discovery.CallTool)
	}
	arguments, err := argumentsOf(given, entry.Tool)
	lookingFor := given.Get(strategies.LookingFor)
	if inner := arguments.Get(strategies.LookingFor); inner != nil && c.listens[entry.Tool.Name] {
		lookingFor, arguments = inner, arguments.Without(strategies.LookingFor)
	}
	if err == nil {
		err = discovery.Check(entry.Tool, arguments.JSON())
	}
	if err != nil {
		return s.refuse(m, "Not called: %v. %s", err, schemaNote(entry))
	}
	if lookingFor != nil && c.listens[entry.Tool.Name] {
		arguments = arguments.With(strategies.LookingFor, lookingFor)
	}
	request := m.With(jsontree.Quote(entry.Tool.Name), "params", "name").With(arguments.JSON(), "params", "arguments")
	return s.send(request, func(response *wire.Message) { _ = s.out.Write(explained(m, response, entry)) })
}

// argumentsOf returns the arguments meant for a tool, which models also send
// as a string of JSON.
func argumentsOf(given jsontree.Object, tool strategies.Tool) (jsontree.Object, error) {
	for _, member := range given {
		if !slices.Contains([]string{"name", "arguments", strategies.LookingFor}, member.Name) && (tool.Takes(member.Name) || given.Get("arguments") == nil) {
			return nil, fmt.Errorf("%.64q is outside arguments", member.Name)
		}
	}
	value := given.Get("arguments")
	if value.Kind() == '"' {
		value = jsontext.Value(jsontree.Unquote(value))
	}
	if len(value) == 0 || string(value) == "null" {
		return nil, nil
	}
	arguments, err := jsontree.ParseObject(value)
	if err != nil {
		return nil, fmt.Errorf("arguments: %w", err)
	}
	return arguments, nil
}

func schemaNote(entry *discovery.Entry) string {
	return fmt.Sprintf("The schema of the arguments of %s is: %s", entry.Name, discovery.Trim(entry.Tool).InputSchema)
}

// explained adds the schema to a server's complaint about arguments. The model
// has never seen it, and hosts do not all show it a protocol error.
func explained(request, response *wire.Message, entry *discovery.Entry) *wire.Message {
	if failure := response.Failure(); failure != nil && failure.Code == wire.CodeInvalidParams {
		return request.Answer(strategies.ErrorResult(failure.Message + "\n" + schemaNote(entry)).JSON())
	}
	if len(response.Result) > longestComplaint || !bytes.Contains(response.Result, []byte(`"isError"`)) {
		return response
	}
	result, err := strategies.ParseResult(response.Result)
	complaint := strings.ToLower(result.Text())
	if err != nil || !result.IsError || !slices.ContainsFunc([]string{"validat", "argument", "param"}, func(word string) bool { return strings.Contains(complaint, word) }) {
		return response
	}
	result.Blocks = append(result.Blocks, strategies.TextResult(schemaNote(entry)).Blocks...)
	return response.With(result.JSON(), "result")
}

func (s *session) refuse(m *wire.Message, format string, args ...any) error {
	return s.reply(m, strategies.ErrorResult(fmt.Sprintf(format, args...)))
}

func (s *session) reply(m *wire.Message, result strategies.Result) error {
	return s.out.Write(m.Answer(result.JSON()))
}
