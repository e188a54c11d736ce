package strategies

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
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
	if err := checkKeys(root.Content[0], reflect.TypeFor[Policy]()); err != nil {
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

// checkKeys refuses unknown keys and values, which decoding would let pass or
// report in terms of Go types. Anchors are checked where they are defined.
func checkKeys(node *yaml.Node, t reflect.Type) error {
	if node.ShortTag() == "!!null" || node.Kind == yaml.AliasNode {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf("%d: expected keys with values, such as \"strategy: default\"", node.Line)
	}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		var err error
		if t.Kind() == reflect.Map {
			err = checkKeys(value, t.Elem())
		} else if key.ShortTag() != "!!merge" {
			err = checkField(key, value, keysOf(t))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func checkField(key, value *yaml.Node, fields map[string]reflect.Type) error {
	field, known := fields[key.Value]
	switch {
	case !known:
		return fmt.Errorf("%d: unknown key %q (known here: %s)", key.Line, key.Value, strings.Join(slices.Sorted(maps.Keys(fields)), ", "))
	case field.Kind() == reflect.Map:
		return checkKeys(value, field)
	case value.Kind == yaml.AliasNode:
		value = value.Alias
	}
	wanted := ""
	switch field.Kind() {
	case reflect.String:
		if !slices.Contains(choices(key.Value), value.Value) {
			wanted = "one of " + strings.Join(choices(key.Value), ", ")
		}
	case reflect.Int:
		var tokens int
		if value.Decode(&tokens) != nil || tokens < 1 || strings.Trim(value.Value, "0123456789_") != "" || value.Value[0] == '0' {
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
		return []string{"none", "fixed", "calibrated"}
	default:
		return Names()
	}
}
