package main

import (
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"
)

// printJSON writes the answer to a --json flag.
func printJSON[T any](cmd *cobra.Command, answer T) error {
	text, err := json.Marshal(answer, json.Deterministic(true), jsontext.WithIndent("  "))
	if err == nil {
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n", text)
	}
	return err
}

// warn prints a diagnostic: prefixed, lowercase, with no final period.
func warn(w io.Writer, format string, args ...any) {
	fmt.Fprintf(w, "tare: "+format+"\n", args...)
}

// warner returns what prints a fault that the command goes on from.
func warner(cmd *cobra.Command) func(error) {
	return func(fault error) { warn(cmd.ErrOrStderr(), "%v", fault) }
}

func warnAll(cmd *cobra.Command, faults []error) {
	for _, fault := range faults {
		warner(cmd)(fault)
	}
}
