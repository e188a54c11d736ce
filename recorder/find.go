package recorder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A File may be a cassette or a transcript.
type File struct {
	Path string
	Size int64
	// Named is set if the user named the file and not just its folder. Only
	// then is it an error for it to be of another kind.
	Named bool
}

// Find returns each named file, and the JSON Lines files under each named
// folder but for needs files, once each and in a fixed order.
func Find(paths ...string) ([]File, error) {
	var files []File
	seen := map[string]bool{}
	add := func(path string, named bool) error {
		info, err := os.Stat(path)
		switch {
		case !named && errors.Is(err, fs.ErrNotExist): // a dead link, or a log that its host has just deleted
			return nil
		case err != nil:
			return err
		case named && !info.Mode().IsRegular():
			return fmt.Errorf("%s is not a regular file; tare reads a file more than once, so save it first", path)
		}
		if absolute, _ := filepath.Abs(path); !seen[absolute] && info.Mode().IsRegular() {
			seen[absolute] = true
			files = append(files, File{path, info.Size(), named})
		}
		return nil
	}
	for _, root := range paths {
		info, err := os.Stat(root)
		switch {
		case err != nil:
		case !info.IsDir():
			err = add(root, true)
		default:
			// The separator makes the walk follow a root that is a link.
			err = filepath.WalkDir(root+string(filepath.Separator), func(path string, _ fs.DirEntry, err error) error {
				if name := unpackedName(path); err != nil || !strings.HasSuffix(name, ".jsonl") || strings.HasSuffix(name, needsSuffix) {
					return err
				}
				return add(path, false)
			})
		}
		if err != nil {
			return nil, err
		}
	}
	// A shell's *.jsonl names needs files along with their cassettes.
	needs := map[string]bool{}
	for _, file := range files {
		needs[NeedsPath(file.Path)] = true
	}
	return slices.DeleteFunc(files, func(file File) bool { return needs[filepath.Clean(file.Path)] }), nil
}

const needsSuffix = ".needs.jsonl"

// NeedsPath returns where a cassette's labelled needs would stand.
func NeedsPath(path string) string {
	return filepath.Join(filepath.Dir(path), Stem(path)+needsSuffix)
}

// Stem returns a file's name without its folder and endings.
func Stem(path string) string { return strings.TrimSuffix(unpackedName(path), ".jsonl") }

func unpackedName(path string) string {
	return strings.TrimSuffix(strings.TrimSuffix(filepath.Base(path), ".gz"), ".zst")
}
