package hosts

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tare/tare/internal/jsonc"
)

const (
	maxFileSize = 256 << 20 // old versions of Claude Code kept pasted images in ~/.claude.json
	maxIncludes = 10        // OpenClaw's own limit, which also ends a cycle
)

// A file is one config on its way from what was read to what will be written.
type file struct {
	*document
	path        string
	exists      bool
	original    *document
	serverPaths [][]string
	receipt     receipt
}

// open reads a config, and the receipt for it. A missing file reads as empty.
func open(path string) (*file, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	f := &file{path: path}
	text, err := read(path)
	if f.exists = err == nil; err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if f.original, err = parse(path, text); err != nil {
		return nil, fmt.Errorf("%s:%w", path, err)
	}
	f.document = f.original
	f.receipt, err = loadReceipt(path)
	return f, err
}

func read(path string) (string, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxFileSize {
		return "", fmt.Errorf("%s is larger than %d MiB", path, maxFileSize>>20)
	}
	data, err := os.ReadFile(path)
	return string(data), err
}

// edit applies edits, and refuses a result that the host could not read.
func (f *file) edit(edits ...jsonc.Edit) error {
	if len(edits) == 0 {
		return nil
	}
	edited, err := parse(f.path, string(f.Apply(edits)))
	if err != nil {
		return fmt.Errorf("%s: tare cannot edit this layout, and changed nothing: %w", f.path, err)
	}
	f.document = edited
	return nil
}

func (f *file) errorAt(n *jsonc.Node, format string, args ...any) error {
	return fmt.Errorf("%s:%w", f.path, jsonc.ErrorAt(string(f.Source), n.KeySpan.Start, format, args...))
}

// configs opens the host's files, and those that they include.
func (h Host) configs(scope Scope) ([]*file, error) {
	paths, err := h.files(scope)
	if err != nil {
		return nil, err
	}
	var files []*file
	for _, path := range paths {
		if files, err = h.include(files, path, h.serverPaths, 0); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (h Host) include(files []*file, path string, serverPaths [][]string, depth int) ([]*file, error) {
	f, err := open(path)
	if err != nil || slices.ContainsFunc(files, func(other *file) bool { return other.path == f.path }) {
		return files, err
	}
	f.serverPaths, files = serverPaths, append(files, f)
	for _, path := range serverPaths {
		for i := range len(path) + 1 {
			n := f.root.Get(path[:i]...)
			if n != nil && n.Kind != jsonc.Object && n.Text != "null" {
				return nil, f.errorAt(n, "%s should be an object", n.Key)
			}
			directive := n.Get("$include")
			if !h.includes || directive == nil {
				continue
			}
			if depth == maxIncludes {
				return nil, f.errorAt(directive, "includes go deeper than %d files", maxIncludes)
			}
			names := directive.Strings()
			if directive.Is(jsonc.String) {
				names = []string{directive.Text}
			}
			for _, name := range names {
				if !filepath.IsAbs(name) {
					name = filepath.Join(filepath.Dir(f.path), name)
				}
				if files, err = h.include(files, name, [][]string{path[i:]}, depth+1); err != nil {
					return nil, err
				}
			}
		}
	}
	return files, nil
}
