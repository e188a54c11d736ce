// Package home locates tare's data directory, and writes private files there.
package home

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/tare/tare/internal/textfile"
)

// What tare keeps is for its user alone.
const (
	DirMode  = 0o700
	FileMode = 0o600
)

// Path returns a place in the data directory, without creating anything.
func Path(elem ...string) (string, error) {
	dir, err := root()
	if err != nil {
		return "", fmt.Errorf("no data directory (set TARE_HOME): %w", err)
	}
	return filepath.Join(dir, filepath.Join(elem...)), nil
}

// Write replaces a private file whole, and makes its folder if need be.
func Write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), DirMode); err != nil {
		return err
	}
	return textfile.Replace(path, data, FileMode)
}

func root() (string, error) {
	if dir := os.Getenv("TARE_HOME"); dir != "" {
		return dir, nil
	}
	user, err := os.UserHomeDir()
	switch runtime.GOOS {
	case "windows":
		return filepath.Join(cmp.Or(os.Getenv("LocalAppData"), filepath.Join(user, "AppData", "Local")), "tare"), err
	case "darwin":
		return filepath.Join(user, "Library", "Application Support", "tare"), err
	default:
		return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(user, ".local", "share")), "tare"), err
	}
}

// Claude returns a place in Claude Code's configuration directory.
func Claude(elem ...string) (string, error) {
	dir := os.Getenv("CLAUDE_CONFIG_DIR")
	if dir == "" {
		user, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		dir = filepath.Join(user, ".claude")
	}
	return filepath.Join(dir, filepath.Join(elem...)), nil
}
