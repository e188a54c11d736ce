package gateway

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
