package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/tare/tare/internal/wire"
	"github.com/tare/tare/replay/mock"
)

func mockCommand() *cobra.Command {
	var (
		listen listenFlags
		server string
	)
	cmd := &cobra.Command{
		Use:   "mock CASSETTE",
		Short: "Serve a cassette as an MCP server",
		Long: `Serve a cassette as an MCP server, to clients of any protocol revision.

A request gets the answer recorded for the same method and parameters. Any
other gets an error that says how it differs from the nearest recorded one.`,
		Example: `  tare mock session.jsonl
  tare mock session.jsonl --server filesystem --listen 8080`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			cassette, err := mock.Load(args[0], server)
			if errors.Is(err, mock.ErrSeveralServers) {
				return usagef("%w; choose one with --server", err)
			}
			if err != nil {
				return err
			}
			warnAll(cmd, cassette.Warnings)
			return listen.serve(cmd, func(string) (wire.Conn, error) {
				return cassette.Play(func(miss string) { warn(cmd.ErrOrStderr(), "%s", miss) }), nil
			})
		},
	}
	cmd.Flags().StringVar(&server, "server", "", "the `name` of the server to play, if the cassette has several")
	listen.register(cmd)
	return cmd
}
