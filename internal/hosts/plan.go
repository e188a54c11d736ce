package hosts

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tare/tare/internal/home"
	"github.com/tare/tare/internal/jsonc"
	"github.com/tare/tare/internal/textfile"
)

// A Plan is what an install or an uninstall would do. Making one writes nothing.
type Plan struct {
	host       Host
	installing bool
	servers    int
	left       []*jsonc.Node // the servers that stay as they are
	reasons    map[*jsonc.Node]string
	configs    []*file
	settings   *file // Claude Code's, if they are concerned
}

func (h Host) plan(o Options) (*Plan, error) {
	configs, err := h.configs(o.Scope)
	if err != nil {
		return nil, err
	}
	p := &Plan{host: h, configs: configs, reasons: map[*jsonc.Node]string{}}
	var names []string
	for _, f := range configs {
		for _, e := range f.entries() {
			names = append(names, e.Key)
		}
	}
	for _, name := range o.Servers {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("%s has no server %q, only %q", h.Title, name, names)
		}
	}
	if p.servers = len(names); o.Usage || o.Hooks {
		p.settings, err = openSettings(o.Scope)
	}
	return p, err
}

func (p *Plan) leave(e entry, reason error) {
	p.left, p.reasons[e.Node] = append(p.left, e.Node), reason.Error()
}

// mainConfig is the file that takes a new server.
func (p *Plan) mainConfig() *file {
	return p.configs[max(0, slices.IndexFunc(p.configs, func(f *file) bool { return f.exists }))]
}

func (p *Plan) files() []*file {
	if p.settings == nil {
		return p.configs
	}
	return append(slices.Clone(p.configs), p.settings)
}

// Run shows the plan and, unless this is a dry run, carries it out.
func (p *Plan) Run(w io.Writer, dryRun bool) error {
	changed := slices.DeleteFunc(slices.Clone(p.files()), func(f *file) bool { return f.Source == f.original.Source })
	for _, f := range changed {
		fmt.Fprintln(w, f.diff())
	}
	for _, server := range p.left {
		fmt.Fprintf(w, "Left alone: %s: %s\n", server.Key, p.reasons[server])
	}
	switch {
	case len(changed) == 0:
		fmt.Fprintln(w, "Nothing to change.")
		return nil
	case dryRun:
		fmt.Fprintln(w, "Dry run: nothing was written.")
		return nil
	}
	for _, f := range changed {
		backup, err := f.write(p.installing)
		if err != nil {
			return err
		}
		fmt.Fprintln(w, "Changed", f.path)
		if backup != "" {
			fmt.Fprintln(w, "  backup:", backup)
		}
	}
	fmt.Fprintf(w, "Restart %s to load the change. 'tare doctor' checks it.\n", p.host.Title)
	return nil
}

// write replaces the config, and returns where the old one is kept.
func (f *file) write(installing bool) (backup string, err error) {
	target, mode := f.path, fs.FileMode(home.FileMode)
	if f.exists {
		// A config kept among dotfiles stays behind its link.
		if target, err = filepath.EvalSymlinks(f.path); err != nil {
			return "", err
		}
		info, err := os.Stat(target)
		if err != nil {
			return "", err
		}
		if mode = info.Mode().Perm(); mode&0o200 == 0 {
			return "", fmt.Errorf("%s is read-only", target)
		}
		name := time.Now().UTC().Format("20060102T150405.000000-") + filepath.Base(f.path)
		if backup, err = keep(f.path, name, []byte(f.original.Source)); err != nil {
			return "", fmt.Errorf("no backup, so %s was not changed: %w", f.path, err)
		}
	}
	// Whenever tare is in the config, a receipt is on disk, even after a failure.
	if installing {
		if err := f.receipt.save(); err != nil {
			return "", err
		}
	}
	if err := f.replace(target, mode); err != nil {
		return "", err
	}
	return backup, f.receipt.save()
}

func (f *file) replace(target string, mode fs.FileMode) error {
	// A running host writes its config too.
	if now, _ := read(target); now != string(f.original.Source) {
		return fmt.Errorf("%s changed meanwhile: run the command again", f.path)
	}
	if f.Source == "" {
		return os.Remove(target)
	}
	return errors.Join(os.MkdirAll(filepath.Dir(target), home.DirMode), textfile.Replace(target, []byte(f.Source), mode))
}
