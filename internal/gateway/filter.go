package gateway

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tare/tare/internal/jsonc"
)

// A filter holds lists of tools. An allow list that is nil allows all.
type filter struct{ allow, deny, pin []pattern }

// A pattern is a tool's name, in which * matches anything.
type pattern struct {
	text string
	*regexp.Regexp
}

// readFilter takes a list of tools, under tare's name for it or a host's.
func (r *reader) readFilter(member *jsonc.Node, f *filter) bool {
	switch member.Key {
	case "allow", "includeTools", "enabled_tools":
		r.readPatterns(member, &f.allow, "")
	case "deny", "excludeTools", "disabled_tools", "disabledTools":
		r.readPatterns(member, &f.deny, "(?i)") // in doubt, deny
	case "pin", "pinned":
		r.readPatterns(member, &f.pin, "")
	default:
		return false
	}
	return true
}

func (r *reader) readPatterns(member *jsonc.Node, list *[]pattern, flags string) {
	const maxPatternBytes = 1000
	if *list == nil {
		*list = []pattern{}
	}
	for _, item := range r.children(member, jsonc.Array) {
		text := strings.TrimSpace(r.scalar(item))
		compiled, err := regexp.Compile(flags + "(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(text), `\*`, ".*") + "$")
		r.want(item, err == nil && len(text) <= maxPatternBytes, "the name of a tool")
		*list = append(*list, pattern{text, compiled})
	}
}

func (s *ServerConfig) matches(list []pattern, tool string) bool {
	return slices.ContainsFunc(list, func(p pattern) bool { return p.MatchString(tool) || p.MatchString(s.prefix+tool) })
}

func (s *ServerConfig) offers(tool string) bool {
	return !slices.ContainsFunc([]filter{s.own, s.shared}, func(f filter) bool {
		return f.allow != nil && !s.matches(f.allow, tool) || s.matches(f.deny, tool)
	})
}

// Pinned reports whether a listed tool stays visible in smart mode.
func (c *Config) Pinned(name string) bool {
	i, tool := c.split(name)
	if i < 0 {
		return false
	}
	s := c.Servers[i]
	return s.matches(s.own.pin, tool) || s.matches(s.shared.pin, tool)
}

// checkDenials returns an error if a name on the server's deny list is none of
// its tools, since a misspelt one leaves the tool open.
func (s *ServerConfig) checkDenials(tools []string) error {
	ours := slices.DeleteFunc(slices.Clone(s.shared.deny), func(p pattern) bool { return !strings.HasPrefix(p.text, s.prefix) })
	var idle []string
	for _, p := range append(ours, s.own.deny...) {
		if !slices.ContainsFunc(tools, func(tool string) bool { return s.matches([]pattern{p}, tool) }) {
			idle = append(idle, p.text)
		}
	}
	if idle != nil {
		return fmt.Errorf("%s: %q on its deny list matches none of its tools", s.Name, idle)
	}
	return nil
}
