package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tare/tare/internal/hook"
	"github.com/tare/tare/internal/proxy"
	"github.com/tare/tare/strategies"
)

func hookCommand() *cobra.Command {
	var (
		h      hook.Hook
		policy string
	)
	// Claude Code takes exit code 2 as an order to block the prompt, so even a wrong flag exits 0.
	failOpen := func(cmd *cobra.Command, err error) error {
		if err != nil {
			warn(cmd.ErrOrStderr(), "hook: %v", err)
		}
		return nil
	}
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Answer a Claude Code hook event from standard input",
		Long: `Answer a Claude Code hook event from standard input.

  UserPromptSubmit  adds a [claude-usage] line
  PostToolUse       applies the policy to the output of Bash, Grep and WebFetch
  SessionStart      after a compaction, adds the session's fact cards

It always exits 0: on a fault it warns, and the session goes on unchanged.`,
		Example: `  tare install claude-code --hooks
  echo '{"hook_event_name":"UserPromptSubmit","prompt":"hi"}' | tare hook --directives`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			h.Policy = func() (strategies.Policy, error) { return loadPolicy(policy) }
			h.NewSaver = func(policy strategies.Policy) (*proxy.Saver, error) { return newSaver(cmd, policy) }
			answer, err := h.Answer(cmd.InOrStdin())
			fmt.Fprint(cmd.OutOrStdout(), answer)
			return failOpen(cmd, err)
		},
	}
	cmd.SetFlagErrorFunc(failOpen)
	cmd.Flags().StringVar(&policy, "policy", "default", "a strategy's `name`, or a policy file; built-in tools are its server \"builtin\"")
	cmd.Flags().BoolVar(&h.Directives, "directives", false, "tell the model to economise at 60, 80 and 95% usage")
	cmd.Flags().StringVar(&h.Gateway, "config", "", "name the tools of this gateway `file` that fit each prompt")
	return cmd
}
