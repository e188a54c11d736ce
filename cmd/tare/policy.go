package main

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tare/tare/internal/proxy"
	"github.com/tare/tare/internal/store"
	"github.com/tare/tare/internal/textfile"
	"github.com/tare/tare/strategies"
)

// loadPolicy reads the value of a --policy flag: a strategy's name or a file.
func loadPolicy(nameOrFile string) (strategies.Policy, error) {
	if slices.Contains(strategies.Names(), nameOrFile) {
		return strategies.Named(nameOrFile), nil
	}
	text, err := textfile.Read(nameOrFile)
	if errors.Is(err, fs.ErrNotExist) {
		return strategies.Policy{}, usagef("policy %q is neither a file nor one of %s",
			nameOrFile, strings.Join(strategies.Names(), ", "))
	}
	if err != nil {
		return strategies.Policy{}, err
	}
	policy, err := strategies.ParsePolicy(text)
	if err != nil {
		return strategies.Policy{}, fmt.Errorf("%s:%w", nameOrFile, err)
	}
	return policy, nil
}

// newSaver runs a policy on the user's store.
func newSaver(cmd *cobra.Command, policy strategies.Policy) (*proxy.Saver, error) {
	kept, err := store.Default()
	if err != nil {
		return nil, err
	}
	saver, err := proxy.NewSaver(policy, kept, warner(cmd))
	if errors.Is(err, proxy.ErrTruncate) {
		return nil, usageError{err}
	}
	return saver, err
}
