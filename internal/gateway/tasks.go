package gateway

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/jsontree"
)

const (
	tasksExtension = "io.modelcontextprotocol/tasks"
	metaTask       = "io.modelcontextprotocol/related-task"
)

// showTasks puts the server's prefix on the task ids in a result or in parameters.
func (s *server) showTasks(body jsontext.Value) jsontext.Value {
	for _, path := range [][]string{{"taskId"}, {"task", "taskId"}, {"_meta", metaTask, "taskId"}} {
		body = rename(body, path, func(id string) string { return s.prefix + id })
	}
	return body
}

// ownTasks takes the prefix off the id of the task that a message is related to.
func (s *server) ownTasks(body jsontext.Value) jsontext.Value {
	return rename(body, []string{"_meta", metaTask, "taskId"}, func(id string) string { return strings.TrimPrefix(id, s.prefix) })
}

// rename changes the string at a path of names, if there is one. An array on
// the way stands for each of its elements.
func rename(value jsontext.Value, path []string, change func(string) string) jsontext.Value {
	switch {
	case len(path) == 0 && value.Kind() == '"':
		return jsontree.Quote(change(jsontree.Unquote(value)))
	case len(path) == 0 || !bytes.Contains(value, []byte(`"`+path[len(path)-1]+`"`)):
		return value
	}
	if elements, err := jsontree.ParseArray(value); err == nil {
		for i, element := range elements {
			elements[i] = rename(element, path, change)
		}
		return jsontree.Array(elements)
	}
	members, _ := jsontree.ParseObject(value)
	if members.Get(path[0]) == nil {
		return value
	}
	return members.With(path[0], rename(members.Get(path[0]), path[1:], change)).JSON()
}
