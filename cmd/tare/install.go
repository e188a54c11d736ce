package main

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tare/tare/internal/hosts"
	"github.com/tare/tare/strategies"
)

func installCommand() *cobra.Command {
	var f hostFlags
	cmd := &cobra.Command{
		Use:   "install HOST",
		Short: "Put tare in front of a host's MCP servers",
		Long: `Put tare in front of the MCP servers that a host already has. Their names stay,
so permissions still apply. tare shows the diff and keeps a backup.

Hosts: ` + strings.Join(hosts.Names(), ", "),
		Example: `  tare install claude-code --dry-run
  tare install claude-code --usage --hooks
  tare install cursor --mode record --project`,
		RunE: func(cmd *cobra.Command, args []string) error {
			host, err := f.host(args[0])
			if err != nil {
				return err
			}
			if err := f.resolve(cmd, host); err != nil {
				return err
			}
			plan, err := host.Install(f.Options)
			if err != nil {
				return err
			}
			return plan.Run(cmd.OutOrStdout(), f.dryRun)
		},
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.Mode, "mode", "proxy", "what tare does there: `proxy` shortens results, record writes cassettes")
	completeFlag(cmd, "mode", "proxy", "record")
	flags.StringVar(&f.Policy, "policy", "", "the policy's `name or file`, if not the default")
	flags.BoolVar(&f.Usage, "usage", false, "also add the usage server and the status line that feeds it (claude-code)")
	flags.BoolVar(&f.Hooks, "hooks", false, "also add tare's hooks (claude-code)")
	return cmd
}

func uninstallCommand() *cobra.Command {
	var f hostFlags
	cmd := &cobra.Command{
		Use:   "uninstall HOST",
		Short: "Undo what install changed, and keep your own edits",
		Long: `Undo what 'tare install' changed in a host's config. Edits made since are kept.

Hosts: ` + strings.Join(hosts.Names(), ", "),
		Example: `  tare uninstall claude-code
  tare uninstall codex --server github --dry-run`,
		RunE: func(cmd *cobra.Command, args []string) error {
			host, err := f.host(args[0])
			if err != nil {
				return err
			}
			plan, err := host.Uninstall(f.Options)
			if err != nil {
				return err
			}
			return plan.Run(cmd.OutOrStdout(), f.dryRun)
		},
	}
	f.register(cmd)
	return cmd
}

// hostFlags say which of a host's servers a command edits, and how.
type hostFlags struct {
	hosts.Options
	dryRun bool
}

func (f *hostFlags) register(cmd *cobra.Command) {
	cmd.ValidArgs = hosts.Names()
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return usagef("name one host: %s", strings.Join(hosts.Names(), ", "))
		}
		return nil
	}
	flags := cmd.Flags()
	flags.BoolVar((*bool)(&f.Scope), "project", false, "edit the config of the project in this folder, not the user's")
	flags.StringArrayVar(&f.Servers, "server", nil, "only the server of this `name` (repeatable)")
	flags.BoolVar(&f.dryRun, "dry-run", false, "show the diff and write nothing")
}

func (f *hostFlags) host(name string) (hosts.Host, error) {
	host, err := hosts.Named(name)
	if err != nil {
		return host, usageError{err}
	}
	if f.Scope == hosts.Project && len(host.Scopes()) == 1 {
		return host, usagef("%s has no project config: leave out --project", host.Title)
	}
	return host, nil
}

// resolve checks the flags of install, and makes its paths work from wherever the host runs.
func (f *hostFlags) resolve(cmd *cobra.Command, host hosts.Host) error {
	switch {
	case f.Mode != "proxy" && f.Mode != "record":
		return usagef("--mode is proxy or record, not %q", f.Mode)
	case (f.Usage || f.Hooks) && host.Name != hosts.ClaudeCode:
		return usagef("--usage and --hooks are for %s alone", hosts.ClaudeCode)
	case f.Policy != "" && f.Mode == "record" && !f.Usage && !f.Hooks:
		return usagef("--mode record changes no result, so it takes no --policy")
	}
	// A policy that the proxy refuses would stop every server from starting.
	policy, err := loadPolicy(cmp.Or(f.Policy, "default"))
	if err != nil {
		return err
	}
	saver, err := newSaver(cmd, policy)
	if err != nil {
		return err
	}
	defer saver.Close()
	if f.Policy != "" && !slices.Contains(strategies.Names(), f.Policy) {
		if f.Policy, err = filepath.Abs(f.Policy); err != nil {
			return err
		}
	}
	f.Program, err = hosts.Program(f.Scope)
	return err
}
