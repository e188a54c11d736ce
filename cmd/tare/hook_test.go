package main

import (
	"regexp"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { scriptCommands["takehandle"] = takeHandle }

// takeHandle sets $HANDLE to the first handle that the last command printed.
func takeHandle(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Setenv("HANDLE", regexp.MustCompile(`h_[0-9a-f]{10}`).FindString(ts.ReadFile("stdout")))
}
