package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"go.yaml.in/yaml/v3"
)

func init() { scriptCommands["action"] = action }

// action writes the last step of the GitHub Action to a file, and puts this
// tare where the step before would build it: action FILE.
func action(ts *testscript.TestScript, _ bool, args []string) {
	text, err := os.ReadFile("../../action.yml")
	ts.Check(err)
	var metadata struct {
		Runs struct{ Steps []struct{ Run string } }
	}
	ts.Check(yaml.Unmarshal(text, &metadata))
	script := ""
	for _, step := range metadata.Runs.Steps {
		if script = step.Run; strings.Contains(script, "${{") {
			ts.Fatalf("an expression is pasted into a script:\n%s", script)
		}
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(script), 0o600))

	self, err := os.Executable()
	ts.Check(err)
	ts.Setenv("RUNNER_TEMP", ts.MkAbs("runner"))
	ts.Check(os.MkdirAll(ts.MkAbs("runner/tare-bin"), 0o700))
	ts.Check(os.Symlink(self, filepath.Join(ts.MkAbs("runner/tare-bin"), "tare")))
}
