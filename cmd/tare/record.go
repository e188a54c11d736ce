package main

import (
	"github.com/spf13/cobra"

	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/recorder"
)

func recordCommand() *cobra.Command {
	var (
		upstream upstreamFlags
		listen   listenFlags
		output   string
	)
	cmd := &cobra.Command{
		Use:   "record [flags] (-- COMMAND... | --url URL)",
		Short: "Relay an MCP server unchanged, and write a cassette",
		Long: `Relay an MCP server unchanged, and write what passes to a cassette.

Put it in front of the server in your agent's configuration. Credentials are
redacted in the cassette; the client gets every message as it was sent.`,
		Example: `  tare record -- npx -y @modelcontextprotocol/server-filesystem .
  tare record -o docs.jsonl --url https://example.com/mcp --header 'Authorization: Bearer ${DOCS_TOKEN}'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			name, endpoint, err := upstream.server(args)
			if err != nil {
				return err
			}
			recording := &recorder.Recording{Path: output, Warn: warner(cmd)}
			return listen.serve(cmd, func(string) (wire.Conn, error) { return recording.Dial(name, endpoint) })
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "add to this cassette `file`: .jsonl, .gz or .zst (default: a new one in the data directory)")
	upstream.register(cmd)
	listen.register(cmd)
	return cmd
}
