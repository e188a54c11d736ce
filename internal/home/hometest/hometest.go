// Package hometest keeps tests away from the user's own files.
package hometest

import "testing"

// folders are the variables that lead to tare's data or to a host's config.
var folders = []string{"HOME", "USERPROFILE", "AppData", "XDG_CONFIG_HOME", "TARE_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"}

// openClawConfig names a file. When it is empty, the file is under HOME.
const openClawConfig = "OPENCLAW_CONFIG_PATH"

// Use gives a test an empty folder for each.
func Use(t testing.TB) {
	t.Setenv(openClawConfig, "")
	for _, name := range folders {
		t.Setenv(name, t.TempDir())
	}
}

// Env returns the variables, as NAME=value, that give a child process dir for all.
func Env(dir string) []string {
	env := []string{openClawConfig + "="}
	for _, name := range folders {
		env = append(env, name+"="+dir)
	}
	return env
}
