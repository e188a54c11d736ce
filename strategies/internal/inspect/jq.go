package inspect

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/itchyny/gojq"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/strategies/internal/lines"
	"github.com/tare/tare/strategies/internal/profile"
	"github.com/tare/tare/strategies/internal/records"
)

const mostOutput = 1 << 20 // bytes

// JQ runs a program on a text and returns its outputs, one a line. JSON Lines
// come as an array, CSV as an array of objects, and other text as an array of lines.
func JQ(ctx context.Context, text, program string) (string, error) {
	parsed, err := gojq.Parse(program)
	if err != nil {
		return "", fmt.Errorf("jq: %w", err)
	}
	code, err := gojq.Compile(parsed)
	if err != nil {
		return "", fmt.Errorf("jq: %w", err)
	}
	data, caveat := input(strings.TrimPrefix(text, "\ufeff"))
	var out strings.Builder
	for outputs := code.RunWithContext(ctx, data); ; {
		output, ok := outputs.Next()
		if !ok {
			break
		}
		if err, failed := output.(error); failed {
			return "", explain(err)
		}
		if room := mostOutput - out.Len(); !within(output, &room) {
			return "", fmt.Errorf("jq gave over %d MB: select less, or count with length", mostOutput>>20)
		}
		line, _ := gojq.Marshal(output) // it never fails
		out.Write(append(line, '\n'))
	}
	if out.Len() == 0 {
		return "[jq gave no output]" + caveat, nil
	}
	return strings.TrimSuffix(out.String(), "\n") + caveat, nil
}

func explain(err error) error {
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		return errors.New("jq ran out of time: try a simpler program")
	}
	return fmt.Errorf("jq: %.500s", err.Error()) // it may quote a whole value
}

// within takes a value's size from room. Values share parts, so one that is
// small in memory may be vast when written.
func within(value any, room *int) bool {
	*room -= 2
	switch value := value.(type) {
	case string:
		*room -= len(value)
	case []any:
		for _, item := range value {
			if *room < 0 || !within(item, room) {
				return false
			}
		}
	case map[string]any:
		for name, item := range value {
			if *room -= len(name); *room < 0 || !within(item, room) {
				return false
			}
		}
	}
	return *room >= 0
}

// input returns what a program runs on, and a line for the model if that is not all of the data.
func input(text string) (data any, caveat string) {
	if found, ok := records.Find(text); ok {
		if found.IsPartial() {
			caveat = "\n[jq read only part of the JSON: the rest is cut off, malformed or set apart by text. grep reads all]"
		}
		return plain(&found.Root), caveat
	}
	if lines.Detect(text) == lines.Table {
		if rows, err := lines.Records(text); err == nil {
			return objects(rows[0], rows[1:]), ""
		}
	}
	items := []any{}
	for line := range strings.Lines(text) {
		items = append(items, strings.TrimRight(line, "\r\n"))
	}
	return items, ""
}

func objects(columns []string, rows [][]string) []any {
	items := make([]any, len(rows))
	for r, row := range rows {
		item := map[string]any{}
		for c, cell := range row {
			item[columns[c]] = cell
			if _, number := profile.Number(cell); number && json.Valid([]byte(cell)) { // 007 stays a string
				item[columns[c]] = json.Number(cell)
			}
		}
		items[r] = item
	}
	return items
}

// plain converts to the untyped values that gojq works on. Numbers keep their digits.
func plain(node *jsontree.Node) any {
	switch node.Kind {
	case '{':
		object := make(map[string]any, len(node.Children))
		for i := range node.Children {
			object[node.Children[i].Key] = plain(&node.Children[i])
		}
		return object
	case '[':
		items := make([]any, len(node.Children))
		for i := range items {
			items[i] = plain(&node.Children[i])
		}
		return items
	case '"':
		return node.Text
	case '0':
		return json.Number(node.Text)
	case 'n':
		return nil
	default:
		return node.Kind == 't'
	}
}
