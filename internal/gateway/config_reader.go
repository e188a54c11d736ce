package gateway

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/tare/tare/internal/jsonc"
)

// A reader goes through a config file and keeps its first fault.
type reader struct {
	path, absolute, text string
	config               Config
	err                  error
}

func parse(path, absolute, text string) (*Config, error) {
	root, err := jsonc.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s:%w", path, err)
	}
	r := &reader{path: path, absolute: absolute, text: text}
	var servers []*jsonc.Node
	var shared filter
	for _, member := range r.members(root) {
		switch member.Key {
		case "mcpServers", "servers":
			servers = append(servers, r.children(member, jsonc.Object)...)
		case "downstream_servers":
			servers = append(servers, r.children(member, jsonc.Array)...)
		case "lazy":
			r.config.Lazy = r.boolean(member)
		default:
			r.readShared(member, &shared)
		}
	}
	if len(servers) == 0 {
		r.fail(root, `no servers: want an "mcpServers" object or a "downstream_servers" array`)
	}
	for _, node := range servers {
		r.readServer(node, shared)
	}
	if r.err == nil && len(r.config.Servers) == 0 && len(r.config.Warnings) > 0 {
		return nil, r.config.Warnings[len(r.config.Warnings)-1]
	}
	if r.err != nil {
		return nil, r.err
	}
	return &r.config, nil
}

// readShared takes a list or a setting for every server.
func (r *reader) readShared(member *jsonc.Node, shared *filter) {
	if r.readFilter(member, shared) || member.Key == "tools" {
		return
	}
	// Any other key may be the host's, so one that looks like a guard is only warned of.
	if rule, known := r.readRule(member); known {
		r.config.rule = rule.Over(r.config.rule)
	} else if isGuard(member.Key) {
		r.warn(member, "unknown key %q is ignored %s", member.Key, guardHint)
	}
}

func (r *reader) at(n *jsonc.Node, format string, args ...any) error {
	return fmt.Errorf("%s:%w", r.path, jsonc.ErrorAt(r.text, n.KeySpan.Start, format, args...))
}

func (r *reader) fail(n *jsonc.Node, format string, args ...any) {
	if r.err == nil {
		r.err = r.at(n, format, args...)
	}
}

func (r *reader) warn(n *jsonc.Node, format string, args ...any) {
	const most = 100 // finding a line takes a pass over the text
	if len(r.config.Warnings) < most {
		r.config.Warnings = append(r.config.Warnings, r.at(n, format, args...))
	}
}

func (r *reader) want(n *jsonc.Node, ok bool, what string) {
	if !ok {
		r.fail(n, "%s must be %s", cmp.Or(n.Key, "this"), what)
	}
}

func (r *reader) children(n *jsonc.Node, kind jsonc.Kind) []*jsonc.Node {
	if kind == jsonc.Object {
		return r.members(n)
	}
	r.want(n, n.Is(jsonc.Array), "an array")
	return n.Of(jsonc.Array)
}

// members returns an object's members, less those that are null.
func (r *reader) members(n *jsonc.Node) (members []*jsonc.Node) {
	r.want(n, n.Is(jsonc.Object), "an object")
	seen := map[string]bool{}
	for _, member := range n.Of(jsonc.Object) {
		if seen[member.Key] {
			r.fail(member, "%q is given twice", member.Key)
		}
		if seen[member.Key] = true; !member.Is(jsonc.Literal) || member.Text != "null" {
			members = append(members, member)
		}
	}
	return members
}

// scalar takes a number as its digits, since a port is often written so.
func (r *reader) scalar(n *jsonc.Node) string {
	r.want(n, n.Is(jsonc.String) || n.Is(jsonc.Literal) && n.Text != "null", "a string")
	return n.String()
}

func (r *reader) boolean(n *jsonc.Node) bool {
	r.want(n, n.Is(jsonc.Literal) && (n.Text == "true" || n.Text == "false"), "true or false")
	return n.Text == "true"
}

// threshold reads 0, which a policy takes for unset, as the least there is.
func (r *reader) threshold(n *jsonc.Node) int {
	number, err := strconv.Atoi(n.String())
	r.want(n, err == nil && number >= 0, "a whole number of 0 or more")
	return max(number, 1)
}
