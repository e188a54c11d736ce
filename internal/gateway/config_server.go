package gateway

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/tare/tare/internal/jsonc"
	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/strategies"
)

// A ServerConfig is one server of a [Config].
type ServerConfig struct {
	Name     string
	Endpoint wire.Endpoint

	prefix      string // of its tools and prompts, with the separator
	cacheKey    string
	rule        strategies.ServerRule
	own, shared filter // the second is the whole file's
}

// hostKeys are what hosts keep in a server's entry for their own use.
var hostKeys = []string{
	"type", "transport", "description", "timeout", "trust", "autoApprove", "alwaysAllow", "alwaysLoad", "dev", "gallery", "version",
}

func (r *reader) readServer(node *jsonc.Node, shared filter) {
	s := &ServerConfig{Name: node.Key, shared: shared}
	members := r.members(node)
	if name := node.Get("name"); name != nil && s.Name == "" {
		s.Name = r.scalar(name)
	}
	var place *jsonc.Node // of the first variable that has no value
	var unset error
	expandText := func(n *jsonc.Node, text string) string {
		text, err := expandVariables(text)
		if err != nil && unset == nil {
			place, unset = n, err
		}
		return text
	}
	expand := func(n *jsonc.Node) string { return expandText(n, r.scalar(n)) }
	expandValue := func(n *jsonc.Node) string { return expandText(n, braced(r.scalar(n))) }
	var args []string
	enabled := true
	for _, member := range members {
		switch member.Key {
		case "name":
		case "command":
			s.Endpoint.Command = []string{expand(member)}
		case "args":
			for _, arg := range r.children(member, jsonc.Array) {
				args = append(args, expand(arg))
			}
		case "env":
			for _, variable := range r.members(member) {
				s.Endpoint.Env = append(s.Endpoint.Env, variable.Key+"="+expandValue(variable))
			}
		case "cwd":
			s.Endpoint.Dir = expand(member)
		case "url", "httpUrl", "serverUrl":
			s.Endpoint.URL = expand(member)
		case "headers":
			for _, header := range r.members(member) {
				if err := s.Endpoint.AddHeader(header.Key, expandValue(header)); err != nil {
					r.fail(header, "%v", err)
				}
			}
		case "disabled", "enabled":
			enabled = enabled && r.boolean(member) == (member.Key == "enabled")
		case "tools":
			if member.Is(jsonc.Array) { // Copilot CLI's allow list
				r.readPatterns(member, &s.own.allow, "")
			} else {
				r.readSetting(member, s)
			}
		case "settings":
			for _, setting := range r.members(member) {
				r.readSetting(setting, s)
			}
		default:
			r.readSetting(member, s)
		}
	}
	switch {
	case !enabled:
	case unset != nil:
		r.warn(place, "server %s is left out: %v", s.Name, unset)
	default:
		r.addServer(node, s, args)
	}
}

func (r *reader) addServer(node *jsonc.Node, s *ServerConfig, args []string) {
	hasCommand := len(s.Endpoint.Command) > 0 && s.Endpoint.Command[0] != ""
	switch {
	case s.Name == "":
		r.fail(node, "a server needs a name")
	case hasCommand == (s.Endpoint.URL != ""):
		r.fail(node, `server %s needs either a "command" or a "url"`, s.Name)
	case hasCommand:
		s.Endpoint.Command = append(s.Endpoint.Command, args...)
	default:
		s.Endpoint.Command = nil
		if err := s.Endpoint.Check(); err != nil {
			r.fail(node, "server %s: %v", s.Name, err)
		}
	}
	s.prefix = strings.Map(func(c rune) rune {
		if c == '-' || c <= unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c)) {
			return c
		}
		return '_'
	}, s.Name) + separator
	for _, other := range r.config.Servers {
		if strings.HasPrefix(s.prefix, other.prefix) || strings.HasPrefix(other.prefix, s.prefix) {
			r.fail(node, "the tools of servers %q and %q could not be told apart; rename one", other.Name, s.Name)
		}
	}
	const most = 1000
	if len(r.config.Servers) == most {
		r.fail(node, "a config has at most %d servers", most)
	}
	if r.err == nil {
		s.cacheKey = cacheKey(r.absolute, s.Endpoint)
		s.Endpoint.Env = append(s.Endpoint.Env, parentsVariable+"="+os.Getenv(parentsVariable)+string(filepath.ListSeparator)+r.absolute)
		r.config.Servers = append(r.config.Servers, s)
	}
}

func (r *reader) readSetting(member *jsonc.Node, s *ServerConfig) {
	if r.readFilter(member, &s.own) || slices.Contains(hostKeys, member.Key) {
		return
	}
	switch rule, known := r.readRule(member); {
	case known:
		if s.rule.Rule = rule.Over(s.rule.Rule); rule.Tools != nil {
			s.rule.Tools = rule.Tools
		}
	case isGuard(member.Key):
		r.fail(member, "unknown key %q in server %s %s", member.Key, s.Name, guardHint)
	default:
		r.warn(member, "unknown key %q in server %s is ignored", member.Key, s.Name)
	}
}

// readRule reads one key of a policy's server rule, if the member is one.
func (r *reader) readRule(member *jsonc.Node) (rule strategies.ServerRule, known bool) {
	if member.Key == "compression_threshold_tokens" {
		rule.Threshold = r.threshold(member)
		return rule, true
	}
	// JSON is YAML, so a policy's own reader can judge the key and its value.
	value, _ := jsonc.Standardize([]byte(jsonc.Source(r.text).Raw(member.Span))) // it has been parsed once
	policy, err := strategies.ParsePolicy(fmt.Appendf(nil, `{"servers":{"s":{%s:%s}}}`, jsontree.Quote(member.Key), jsontree.Compact(value)))
	if err != nil {
		_, cause, _ := strings.Cut(err.Error(), ": ")
		if strings.HasPrefix(cause, "unknown key") && member.Key != "tools" {
			return rule, false
		}
		r.fail(member, "%s", cause)
	}
	return policy.Servers["s"], true
}

const guardHint = `(did you mean "allow", "deny" or "redact"?)`

// isGuard reports whether an unknown key may have been meant to keep something back.
func isGuard(key string) bool {
	return slices.ContainsFunc([]string{"allow", "alow", "den", "block", "clude", "tool", "disab", "redac"}, func(part string) bool {
		return strings.Contains(strings.ToLower(key), part)
	})
}

// braced writes a last word $NAME, as Gemini CLI spells a variable, as ${NAME}.
// One that is not set may be a password, and stays.
func braced(text string) string {
	at := strings.LastIndexByte(text, ' ') + 1
	if name, ok := strings.CutPrefix(text[at:], "$"); ok && os.Getenv(name) != "" {
		return text[:at] + "${" + name + "}"
	}
	return text
}

// expandVariables also takes the spellings of Cursor and VS Code.
func expandVariables(text string) (string, error) {
	user, _ := os.UserHomeDir()
	workspace, _ := os.Getwd()
	return wire.Expand(strings.NewReplacer("${env:", "${", "${userHome}", user, "${workspaceFolder}", workspace).Replace(text))
}
