package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tare/tare/internal/usage"
	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/strategies/gates"
)

func usageCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "usage",
		Short: "Let an agent see its Claude subscription limit",
		Long: `Let an agent see its Claude subscription limit.

Readings come from 'tare statusline'. The gate is advice: it enforces no budget.`,
		Example: "  tare usage status\n  tare usage protocol >> CLAUDE.md",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return usagef("name a command: serve, status, protocol or oauth")
		},
	}
	cmd.AddCommand(usageServeCommand(), usageStatusCommand(), usageProtocolCommand(), usageOAuthCommand())
	return cmd
}

// gateFlags choose the gate, by name or through a policy.
type gateFlags struct{ gate, policy string }

func (f *gateFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.gate, "gate", "", "the `gate`: none, fixed or calibrated (default: the policy's, or fixed)")
	cmd.Flags().StringVar(&f.policy, "policy", "default", "take the gate from this policy `file`")
}

func (f *gateFlags) service() (*usage.Service, error) {
	policy, err := loadPolicy(f.policy)
	if err != nil {
		return nil, err
	}
	if f.gate != "" {
		if _, err := gates.New(f.gate); err != nil {
			return nil, usageError{err}
		}
		policy.Gate = f.gate
	}
	return usage.NewService(usage.Options{Gate: policy.Gate, Version: version()})
}

func usageServeCommand() *cobra.Command {
	var (
		flags  gateFlags
		listen listenFlags
	)
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Serve the usage tools over MCP",
		Example: "  claude mcp add tare-usage -- tare usage serve --gate calibrated",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			service, err := flags.service()
			if err != nil {
				return err
			}
			server := service.Server()
			return listen.serve(cmd, func(string) (wire.Conn, error) { return wire.InProcess(server) })
		},
	}
	listen.register(cmd)
	flags.register(cmd)
	return cmd
}

func usageStatusCommand() *cobra.Command {
	var (
		flags  gateFlags
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Print the usage, the forecast and the gate's advice",
		Example: "  tare usage status\n  tare usage status --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			service, err := flags.service()
			if err != nil {
				return err
			}
			overview, err := service.Overview(cmd.Context())
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd, overview)
			}
			return overview.Print(cmd.OutOrStdout())
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func usageProtocolCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "protocol",
		Short:   "Print the instructions for CLAUDE.md",
		Example: "  tare usage protocol >> CLAUDE.md",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprint(cmd.OutOrStdout(), usage.Protocol())
			return err
		},
	}
}

func usageOAuthCommand() *cobra.Command {
	var accept bool
	cmd := &cobra.Command{
		Use:       "oauth (on | off)",
		Short:     "Switch the unofficial OAuth usage endpoint on or off",
		Long:      usage.OAuthPolicy,
		Example:   "  tare usage oauth on --accept\n  tare usage oauth off",
		ValidArgs: []string{"on", "off"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			on := args[0] == "on"
			if on {
				fmt.Fprint(cmd.OutOrStdout(), usage.OAuthPolicy)
				if !accept {
					return usagef("nothing changed: add --accept to switch it on at your own risk")
				}
			}
			if err := usage.SwitchOAuth(on); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "The OAuth source is %s.\n", args[0])
			return nil
		},
	}
	cmd.Flags().BoolVar(&accept, "accept", false, "confirm that you have read the vendor's policy")
	return cmd
}
