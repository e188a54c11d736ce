package gateway

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tare/tare/internal/jsonc"
	"github.com/tare/tare/internal/textfile"
	"github.com/tare/tare/strategies"
	"github.com/tare/tare/strategies/discovery"
)

const (
	// separator stands between a server's prefix and its own name for a thing.
	separator = discovery.Separator
	// maxConfigBytes leaves room for a host's whole settings file.
	maxConfigBytes = 32 << 20
	// parentsVariable tells a server the configs of the gateways above it.
	parentsVariable = "TARE_GATEWAY_CONFIGS"
)

// A Config lists a gateway's servers, in the order of the file.
type Config struct {
	Servers []*ServerConfig
	// Lazy starts a server whose lists are cached only when it is first needed.
	Lazy bool
	// Warnings name what was left out, by file and line.
	Warnings []error

	rule strategies.Rule // for every server
}

// Load reads a config: JSON, with comments if need be.
func Load(path string) (*Config, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if slices.Contains(filepath.SplitList(os.Getenv(parentsVariable)), absolute) {
		return nil, fmt.Errorf("%s: a server in this config is the gateway of the same config, which would start itself without end", path)
	}
	if info, err := os.Stat(path); err == nil && info.Size() > maxConfigBytes {
		return nil, fmt.Errorf("%s: a config is at most %d MB", path, maxConfigBytes>>20)
	}
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	return parse(path, absolute, string(text))
}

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

// Apply returns a policy with the config's settings laid over it.
func (c *Config) Apply(policy strategies.Policy) strategies.Policy {
	policy.Rule = c.rule.Over(policy.Rule)
	servers := map[string]strategies.ServerRule{}
	maps.Copy(servers, policy.Servers)
	for _, server := range c.Servers {
		base := servers[server.Name]
		merged := strategies.ServerRule{Rule: server.rule.Over(base.Rule), Tools: map[string]strategies.Rule{}}
		maps.Copy(merged.Tools, base.Tools)
		for tool, rule := range server.rule.Tools {
			merged.Tools[tool] = rule.Over(base.Tools[tool])
		}
		servers[server.Name] = merged
	}
	policy.Servers = servers
	return policy
}

// split returns the index of the server that a listed name belongs to, or -1,
// and the server's own name for the thing.
func (c *Config) split(name string) (int, string) {
	for i, server := range c.Servers {
		if own, ok := strings.CutPrefix(name, server.prefix); ok {
			return i, own
		}
	}
	return -1, name
}
