package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/tare/tare/internal/proxy"
	"github.com/tare/tare/internal/store"
	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/strategies"
)

func init() { commands = append(commands, proxyCommand) }

type proxyFlags struct {
	upstream upstreamFlags
	listen   listenFlags
	policy   string
	record   string
}

func proxyCommand() *cobra.Command {
	var f proxyFlags
	cmd := &cobra.Command{
		Use:   "proxy [flags] (-- COMMAND... | --url URL | --config FILE)",
		Short: "Shorten an MCP server's results as they pass, and keep the originals",
		Long: `Stand between an agent and an MCP server, and shorten tool results by a policy.

Whatever is left out stays behind a handle, which the agent opens with the tool
expand_content. With --config, tare is one gateway to many servers.`,
		Example: `  tare proxy -- npx -y @playwright/mcp
  tare proxy --policy report/policy.yaml --url https://example.com/mcp
  tare proxy --config servers.json --smart`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.policy, "policy", "default", "a strategy's `name`, or a policy file")
	flags.StringVar(&f.record, "record", "", "also add the servers' own replies to this cassette `file`")
	f.upstream.register(cmd)
	f.listen.register(cmd)
	return cmd
}

func (f *proxyFlags) run(cmd *cobra.Command, args []string) error {
	policy, err := loadPolicy(f.policy)
	if err != nil {
		return err
	}
	name, endpoint, err := f.upstream.server(args)
	if err != nil {
		return err
	}
	saver, err := newSaver(cmd, policy)
	if err != nil {
		return err
	}
	defer saver.Close()
	dial := func(_ string, endpoint wire.Endpoint) (wire.Conn, error) { return endpoint.Dial() }
	if f.record != "" {
		dial = newRecording(cmd, f.record).Dial
	}
	return f.listen.serve(cmd, func(identity string) (wire.Conn, error) {
		server, err := dial(name, endpoint)
		if err != nil {
			return nil, err
		}
		return saver.Wrap(server, proxy.Options{Identity: identity, Server: name})
	})
}

// newSaver runs a policy on the user's store.
func newSaver(cmd *cobra.Command, policy strategies.Policy) (*proxy.Saver, error) {
	kept, err := store.Default()
	if err != nil {
		return nil, err
	}
	saver, err := proxy.NewSaver(policy, kept, func(err error) { warn(cmd.ErrOrStderr(), "%v", err) })
	if errors.Is(err, proxy.ErrTruncate) {
		return nil, usageError{err}
	}
	return saver, err
}
