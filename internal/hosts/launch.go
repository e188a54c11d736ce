package hosts

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tare/tare/internal/jsonc"
)

// A Server is how the host would start one of its servers through tare.
type Server struct {
	Name      string
	File      string
	Installed bool   // whether the config has tare in front of it, or would only after an install
	Skipped   string // why it is not to be started, if so

	Command []string
	Env     []string // all of it, as NAME=value
	Dir     string
	Unset   []string // variables that its config names, and that have no value here
}

// Servers lists the host's servers. Those without tare get program in front of them.
func (h Host) Servers(scope Scope, program string) ([]Server, error) {
	o := Options{Scope: scope, Program: program, Mode: "proxy"}
	p, err := h.plan(o)
	if err != nil {
		return nil, err
	}
	var servers []Server
	for _, f := range p.configs {
		before := f.entries()
		if err := h.wrap(p, f, o); err != nil {
			return nil, err
		}
		for i, e := range f.entries() {
			s := h.launch(e)
			s.File, s.Installed = f.path, before[i].runsTare()
			if !e.runsTare() {
				s.Skipped = p.reasons[before[i].Node]
			}
			servers = append(servers, s)
		}
	}
	return servers, nil
}

// Trusted reports whether the user has run install on this project's config.
// Until then its commands may be a stranger's, from a repository just cloned.
func (h Host) Trusted(scope Scope) bool {
	if scope == User {
		return true
	}
	f, err := open(h.projectFile)
	return err == nil && (len(f.receipt.Servers) > 0 || f.receipt.Usage)
}

func (h Host) launch(e entry) Server {
	s := Server{Name: e.Key}
	expand := h.expander(&s)
	for _, word := range append([]string{e.Get("command").String()}, e.args()...) {
		s.Command = append(s.Command, expand(word))
	}
	s.Dir = cmp.Or(expand(first(e.Node, "cwd", "workingDirectory").String()), e.project)
	s.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return h.inherits != nil && !h.inherits(name) && !slices.Contains(e.Get("env_vars").Strings(), name)
	})
	for _, variable := range e.Get("env").Of(jsonc.Object) {
		s.Env = append(s.Env, variable.Key+"="+expand(variable.Text))
	}
	_, missing := os.Stat(e.project)
	switch {
	case e.Get("enabled").String() == "false" || e.Get("disabled").String() == "true":
		s.Skipped = "it is switched off"
	case e.Get("envFile") != nil:
		s.Skipped = "only the host reads its envFile"
	case e.project != "" && missing != nil:
		s.Skipped = fmt.Sprintf("its project, %s, is gone", e.project)
	}
	return s
}

// expander returns what replaces variables as the host does, and notes in s those that it cannot.
func (h Host) expander(s *Server) func(string) string {
	if h.variable == "" {
		return func(text string) string { return text }
	}
	pattern := regexp.MustCompile(h.variable)
	replace := func(match string) string {
		groups := pattern.FindStringSubmatch(match)
		name := strings.TrimPrefix(groups[1], "env:")
		value, isSet := os.LookupEnv(name)
		switch {
		case strings.HasPrefix(match, "$$"):
			return match[1:]
		case name == "userHome":
			value, _ = os.UserHomeDir() // the config was found through it
		case name == "workspaceFolder":
			value, _ = filepath.Abs(".")
		case strings.HasPrefix(name, "input:"):
			s.Skipped = "only the host can ask for " + match
		case value == "" && strings.Contains(match, ":-"):
			return groups[2]
		case !isSet:
			s.Unset = append(s.Unset, name)
			return match
		}
		return value
	}
	return func(text string) string { return pattern.ReplaceAllStringFunc(text, replace) }
}
