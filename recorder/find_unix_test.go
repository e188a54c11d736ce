//go:build unix

package recorder

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestFindTakesOnlyRegularFiles(t *testing.T) {
	dir := t.TempDir()
	pipe, log := filepath.Join(dir, "pipe.jsonl"), filepath.Join(dir, "log.jsonl")
	if err := errors.Join(syscall.Mkfifo(pipe, 0o600), os.Symlink("gone", filepath.Join(dir, "dead.jsonl")), os.WriteFile(log, nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	if files, err := Find(dir); err != nil || len(files) != 1 || files[0].Path != log {
		t.Errorf("found %v, %v", files, err)
	}
	if _, err := Find(pipe); err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Errorf("a pipe gave %v", err)
	}
}
