package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestEveryHelpHasAnExample(t *testing.T) {
	root := &cobra.Command{Use: "tare"}
	for _, command := range commands {
		root.AddCommand(command())
	}
	for pending := root.Commands(); len(pending) > 0; pending = append(pending[1:], pending[0].Commands()...) {
		if cmd := pending[0]; !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has no example of itself", cmd.CommandPath())
		}
	}
}
