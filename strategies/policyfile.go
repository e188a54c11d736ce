package strategies

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/tare/tare/strategies/gates"
)

// maxPolicyBytes is far above a rule for each of ten thousand tools.
const maxPolicyBytes = 4 << 20

// ParsePolicy reads a policy in YAML or JSON. An error starts with the line,
// so that it can follow "FILE:".
func ParsePolicy(text []byte) (Policy, error) {
	if len(text) > maxPolicyBytes {
		return Policy{}, fmt.Errorf("1: a policy is at most %d MB", maxPolicyBytes>>20)
	}
	var root, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
		return Policy{}, nil
	} else if err != nil {
		return Policy{}, located(err)
	}
	if err := decoder.Decode(&second); err == nil && second.Content[0].ShortTag() != "!!null" {
		return Policy{}, fmt.Errorf("%d: a policy is one YAML document, and a second starts here", second.Line)
	} else if err != nil && !errors.Is(err, io.EOF) {
		return Policy{}, located(err)
	}
	if err := (checker{}).keys(root.Content[0], reflect.TypeFor[Policy]()); err != nil {
		return Policy{}, err
	}
	var policy Policy
	if err := root.Decode(&policy); err != nil {
		return Policy{}, located(err)
	}
	return policy, nil
}

// located turns the YAML library's "yaml: line 3: cause" into "3: cause".
func located(err error) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if typed, ok := errors.AsType[*yaml.TypeError](err); ok {
		message = typed.Errors[0]
	}
	if rest, ok := strings.CutPrefix(message, "line "); ok {
		return errors.New(rest)
	}
	return errors.New("1: " + message)
}

// A checker refuses unknown keys and values, which decoding would let pass or
// report in terms of Go types. It remembers what it has seen, as aliases repeat.
type checker map[checked]bool

type checked struct {
	node *yaml.Node
	as   reflect.Type
}

func (c checker) keys(node *yaml.Node, t reflect.Type) error {
	node = cmp.Or(node.Alias, node)
	if node.ShortTag() == "!!null" || c[checked{node, t}] {
		return nil
	}
	c[checked{node, t}] = true
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf("%d: expected keys with values, such as \"strategy: default\"", node.Line)
	}
	for pair := range slices.Chunk(node.Content, 2) {
		var err error
		switch key, value := pair[0], pair[1]; {
		case key.ShortTag() == "!!merge":
			err = c.keys(value, t)
		case t.Kind() == reflect.Map:
			err = c.keys(value, t.Elem())
		default:
			err = c.field(key, cmp.Or(value.Alias, value), keysOf(t))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c checker) field(key, value *yaml.Node, fields map[string]reflect.Type) error {
	field, known := fields[key.Value]
	if !known {
		return fmt.Errorf("%d: unknown key %q (known here: %s)", key.Line, key.Value, strings.Join(slices.Sorted(maps.Keys(fields)), ", "))
	}
	wanted := ""
	switch field.Kind() {
	case reflect.Map:
		return c.keys(value, field)
	case reflect.String:
		if !slices.Contains(choices(key.Value), value.Value) {
			wanted = "one of " + strings.Join(choices(key.Value), ", ")
		}
	case reflect.Int:
		// YAML would read 0500 as octal, and 1.000 as one.
		if tokens, err := strconv.Atoi(value.Value); err != nil || tokens < 1 || value.Value[0] == '0' {
			wanted = "a whole number of tokens, 1 or more"
		}
	default:
		var on *bool
		if value.Decode(&on) != nil || on == nil {
			wanted = "true or false"
		}
	}
	if wanted != "" {
		return fmt.Errorf("%d: %s is %q, and must be %s", value.Line, key.Value, value.Value, wanted)
	}
	return nil
}

func keysOf(t reflect.Type) map[string]reflect.Type {
	keys := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); name != "" {
			keys[name] = field.Type
		}
	}
	return keys
}

func choices(key string) []string {
	switch key {
	case "structured_content":
		return []string{"fold", "keep"}
	case "discovery":
		return []string{"full", "trimmed", "smart"}
	case "gate":
		return gates.Names()
	default:
		return Names()
	}
}
