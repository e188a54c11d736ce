package hosts

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tare/tare/internal/jsonc"
)

// Options say what to install.
type Options struct {
	Scope   Scope
	Program string   // how the host starts tare; see [Program]
	Mode    string   // the command in front of each server: proxy or record
	Policy  string   // a name or an absolute path, if not the default
	Servers []string // only these, if any
	Usage   bool     // the usage server and the status line
	Hooks   bool
}

// Program returns how a host should start this tare. A user's config gets an
// absolute path, as a desktop program has no shell's PATH. A project's config
// is shared, so it gets the bare name if that finds this tare.
func Program(scope Scope) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	// The name on PATH outlasts an upgrade that moves the file behind it.
	if found, err := exec.LookPath("tare"); err == nil && sameFile(found, self) {
		if scope == Project {
			return "tare", nil
		}
		return found, nil
	}
	if strings.Contains(filepath.ToSlash(self), "/go-build") {
		return "", errors.New("this tare is a temporary build of 'go run': use 'go install ./cmd/tare', and run that")
	}
	return self, nil
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

func (o Options) withPolicy(words ...string) []string {
	if o.Policy == "" {
		return words
	}
	return append(words, "--policy", o.Policy)
}

func (o Options) flags(server string) []string {
	if o.Mode == "record" {
		return []string{o.Mode, "--name", server}
	}
	return o.withPolicy(o.Mode, "--name", server)
}

func (o Options) selects(e entry) bool { return o.Servers == nil || slices.Contains(o.Servers, e.Key) }

// satisfies reports whether an entry already runs as asked. Flags that the user added don't count against it.
func (o Options) satisfies(e entry) bool {
	flags := e.flags()
	return e.Get("command").Text == o.Program && len(flags) > 0 && flags[0] == o.Mode &&
		(o.Policy == "" || o.Mode == "record" || slices.Contains(flags, o.Policy))
}

// Install plans to put tare in front of the host's servers.
func (h Host) Install(o Options) (*Plan, error) {
	p, err := h.plan(o)
	if err != nil {
		return nil, err
	}
	p.installing = true
	for _, f := range p.configs {
		if err := h.unwrap(p, f, func(e entry) bool { return o.selects(e) && !o.satisfies(e) }); err != nil {
			return nil, err
		}
		if err := h.wrap(p, f, o); err != nil {
			return nil, err
		}
	}
	if o.Usage {
		err = errors.Join(p.mainConfig().addUsageServer(o), p.settings.addStatusLine(o))
	}
	if o.Hooks {
		err = errors.Join(err, p.settings.addHooks(o))
	}
	if err == nil && p.servers == 0 && !o.Usage && !o.Hooks {
		err = fmt.Errorf("%s has no MCP servers in %s", h.Title, p.mainConfig().path)
		if o.Scope == User && h.projectFile != "" {
			err = fmt.Errorf("%w (--project edits %s)", err, h.projectFile)
		}
	}
	return p, err
}

// Uninstall plans to undo what Install did. It heeds the Scope and the Servers of o.
func (h Host) Uninstall(o Options) (*Plan, error) {
	o.Hooks = h.Name == ClaudeCode && o.Servers == nil
	p, err := h.plan(o)
	if err != nil {
		return nil, err
	}
	for _, f := range p.configs {
		for _, e := range f.entries() {
			if _, ours := f.receipt.Servers[e.receiptKey()]; ours || !e.runsTare() || !o.selects(e) || f.isUsageServer(e) {
				continue
			}
			if o.Servers != nil {
				f.receipt.Servers[e.receiptKey()] = wrapping{}
			} else {
				p.leave(e, fmt.Errorf("'tare install' has no receipt for it; to take tare out anyway, add --server %s", shellWord(e.Key)))
			}
		}
		if err := h.unwrap(p, f, o.selects); err != nil {
			return nil, err
		}
	}
	if o.Hooks {
		for _, f := range p.files() {
			err = errors.Join(err, f.removeExtras())
		}
	}
	return p, err
}

func (h Host) wrap(p *Plan, f *file, o Options) error {
	var all []jsonc.Edit
	for _, e := range f.entries() {
		if !o.selects(e) || f.isUsageServer(e) {
			continue
		}
		var w wrapping
		var edits []jsonc.Edit
		var reason error
		_, ours := f.receipt.Servers[e.receiptKey()]
		switch {
		case e.runsTare() && ours:
			continue
		case e.runsTare():
			reason = errors.New("it already runs tare")
		case e.Get("command") != nil:
			w, edits, reason = f.wrapCommand(e, o)
		case e.address().Is(jsonc.String):
			w, edits, reason = f.wrapURL(e, h.headersKey, o)
		default:
			reason = errors.New("it has neither a command nor a URL")
		}
		if reason != nil {
			p.leave(e, reason)
			continue
		}
		if allow := f.allowExpand(e); allow != nil && o.Mode == "proxy" {
			w.Allowed, edits = true, append(edits, allow...)
		}
		f.receipt.Servers[e.receiptKey()], all = w, append(all, edits...)
	}
	return f.edit(all...)
}

// unwrap takes tare out of the chosen entries, if install put it there.
func (h Host) unwrap(p *Plan, f *file, chosen func(entry) bool) error {
	var all []jsonc.Edit
	remaining := map[string]wrapping{}
	for _, e := range f.entries() {
		w, ours := f.receipt.Servers[e.receiptKey()]
		if !ours || !e.runsTare() {
			continue
		}
		var edits []jsonc.Edit
		var reason error
		switch {
		case !chosen(e):
		case w.URLKey != "":
			edits, reason = f.unwrapURL(e, h.headersKey, w)
		default:
			edits, reason = f.unwrapCommand(e, w)
		}
		if reason != nil {
			p.leave(e, reason)
		}
		if all = append(all, edits...); edits == nil {
			remaining[e.receiptKey()] = w
		} else if w.Allowed {
			all = append(all, f.disallowExpand(e)...)
		}
	}
	f.receipt.Servers = remaining
	return f.edit(all...)
}
