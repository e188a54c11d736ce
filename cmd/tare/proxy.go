package main

import (
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/tare/tare/internal/gateway"
	"github.com/tare/tare/internal/proxy"
	"github.com/tare/tare/internal/smart"
	"github.com/tare/tare/internal/tokens"
	"github.com/tare/tare/internal/usage"
	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/recorder"
	"github.com/tare/tare/strategies"
	"github.com/tare/tare/strategies/discovery"
)

type proxyFlags struct {
	upstream upstreamFlags
	listen   listenFlags
	policy   string
	record   string
	config   string
	smart    bool
	usage    bool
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
	flags.StringVar(&f.config, "config", "", "be a gateway to the servers in this JSON `file`")
	flags.BoolVar(&f.smart, "smart", false, "show tools that find and call the others, in place of the full list")
	flags.BoolVar(&f.usage, "usage", false, "also offer the tools of 'tare usage serve'")
	f.upstream.register(cmd)
	f.listen.register(cmd)
	for _, ofOneServer := range []string{"name", "url", "url-env", "header", "header-env"} {
		cmd.MarkFlagsMutuallyExclusive("config", ofOneServer)
	}
	return cmd
}

func (f *proxyFlags) run(cmd *cobra.Command, args []string) error {
	policy, err := loadPolicy(f.policy)
	if err != nil {
		return err
	}
	if f.smart {
		policy.Discovery = discovery.Smart
	}
	secrets, recording := new(proxy.Secrets), &recorder.Recording{Path: f.record, Warn: warner(cmd)}
	dial := func(name string, endpoint wire.Endpoint) (wire.Conn, error) {
		if secrets.Note(name, endpoint); f.record == "" {
			return endpoint.Dial()
		}
		return recording.Dial(name, endpoint)
	}
	newBackend := f.oneServer
	if f.config != "" {
		newBackend = f.gateway
	}
	open, err := newBackend(cmd, args, &policy, dial)
	if err != nil {
		return err
	}
	var extra *mcp.Server
	if f.usage {
		service, err := usage.NewService(usage.Options{Gate: policy.Gate, Version: version()})
		if err != nil {
			return err
		}
		extra = service.Server()
	}
	tokens.LoadApart()
	saver, err := newSaver(cmd, policy)
	if err != nil {
		return err
	}
	defer saver.Close()
	return f.listen.serve(cmd, func(identity string) (wire.Conn, error) {
		server, shown, err := open()
		if err != nil {
			return nil, err
		}
		options := proxy.Options{Identity: identity, Server: shown.Server, Locate: shown.Locate, Secrets: secrets, Extra: extra}
		switch policy.Discovery {
		case discovery.Smart:
			options.Discovery = func(below wire.Conn) wire.Conn { return smart.Wrap(below, shown) }
		case discovery.Trimmed:
			options.Discovery = smart.Trim
		}
		return saver.Wrap(server, options)
	})
}

// A backend starts a session with what stands behind the proxy, and says whose its tools are.
type backend func() (wire.Conn, smart.Options, error)

func (f *proxyFlags) oneServer(_ *cobra.Command, args []string, _ *strategies.Policy, dial gateway.Dialer) (backend, error) {
	name, endpoint, err := f.upstream.server(args)
	return func() (wire.Conn, smart.Options, error) {
		server, err := dial(name, endpoint)
		return server, smart.Options{Server: name}, err
	}, err
}

// gateway lays the config's settings over the policy.
func (f *proxyFlags) gateway(cmd *cobra.Command, args []string, policy *strategies.Policy, dial gateway.Dialer) (backend, error) {
	if len(args) > 0 {
		return nil, usagef("--config names the servers, so it takes no command")
	}
	config, err := gateway.Load(f.config)
	if err != nil {
		return nil, err
	}
	warnAll(cmd, config.Warnings)
	*policy = config.Apply(*policy)
	return func() (wire.Conn, smart.Options, error) {
		g := gateway.New(config, gateway.Options{Dial: dial, Warn: warner(cmd), Version: version(), Smart: policy.Discovery == discovery.Smart})
		return g, smart.Options{Server: "tare", Locate: g.Locate, Pinned: config.Pinned}, nil
	}, nil
}
