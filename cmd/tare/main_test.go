package main

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// programs are what scripts can exec. Other test files add their peers.
var programs = map[string]func(){"tare": main}

// scriptCommands are the scripts' own verbs. Other test files add theirs.
var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){"exits": exits}

func TestMain(m *testing.M) {
	testscript.Main(m, programs)
}

func TestScripts(t *testing.T) {
	testscript.Run(t, scriptsIn("testdata"))
}

// scriptsIn gives each script of a folder a home of its own.
func scriptsIn(dir string) testscript.Params {
	return testscript.Params{
		Dir:  dir,
		Cmds: scriptCommands,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Setenv("HOME", home)
			env.Setenv("USERPROFILE", home)
			env.Setenv("TARE_HOME", filepath.Join(home, "tare"))
			env.Setenv("CLAUDE_CONFIG_DIR", filepath.Join(home, ".claude"))
			return nil
		},
	}
}

// exits runs a program and checks its exit code: exits 2 tare nonsense.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	err = ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("exit code %d, want %d", got, want)
	}
}
