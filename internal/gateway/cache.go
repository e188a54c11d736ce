package gateway

import (
	"crypto/sha256"
	"fmt"
	"os"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/home"
	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/strategies"
)

const (
	cacheVersion = 1
	// cacheAge is how long a server that nothing needs goes without being started.
	cacheAge = 7 * 24 * time.Hour
)

// An offer is what a server has, as it last said. It is kept between sessions.
type offer struct {
	Version      int                         `json:"server_cache"`
	Capabilities jsontext.Value              `json:"capabilities,omitzero"`
	Instructions string                      `json:"instructions,omitzero"`
	Lists        map[string][]jsontext.Value `json:"lists"` // by the member of the result that holds them
}

func (o *offer) has(capability string, deeper ...string) bool {
	capabilities, _ := jsontree.ParseObject(o.Capabilities)
	kind := capabilities.Get(capability, deeper...).Kind()
	return kind == '{' || kind == 't'
}

// cacheKey differs wherever the server might, and gives no secret away.
func cacheKey(config string, e wire.Endpoint) string {
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q%q%q%q%q%q", config, e.Command, e.Env, e.Dir, e.URL, e.Header)))
}

func (s *ServerConfig) cachePath() (string, error) { return home.Path("servers", s.cacheKey+".json") }

// cached returns the server's last offer. One that is missing, old, damaged or
// of another version only means that the server is asked again.
func (s *ServerConfig) cached() (o offer, ok bool) {
	path, _ := s.cachePath()
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) < cacheAge {
		data, _ := os.ReadFile(path)
		if json.Unmarshal(data, &o, jsontree.Lenient) == nil && o.Version == cacheVersion && o.Lists != nil {
			return o, true
		}
	}
	return offer{Version: cacheVersion, Lists: map[string][]jsontext.Value{}}, false
}

// cache keeps an offer if it can, for the same reason.
func (s *ServerConfig) cache(o offer) {
	path, err := s.cachePath()
	if err != nil {
		return
	}
	if data, err := json.Marshal(o, jsontree.Lenient, json.Deterministic(true)); err == nil {
		_ = home.Write(path, data)
	}
}

// CachedTools returns the tools that a gateway of this config last listed,
// under their listed names. It starts no server.
func (c *Config) CachedTools() []strategies.Tool {
	var listed []strategies.Tool
	for _, server := range c.Servers {
		o, _ := server.cached()
		for _, item := range o.Lists[tools.member] {
			if tool, err := strategies.ParseTool(item); err == nil && server.offers(tool.Name) {
				tool.Name = server.prefix + tool.Name
				listed = append(listed, tool)
			}
		}
	}
	return listed
}
