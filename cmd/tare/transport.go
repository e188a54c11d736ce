package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/tare/tare/internal/wire"
)

// upstreamFlags say which server a command stands in front of.
type upstreamFlags struct {
	name    string
	url     string
	headers []string
}

func (f *upstreamFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.name, "name", "", "the server's `name` in cassettes and policies (default: from the command or URL)")
	flags.StringVar(&f.url, "url", "", "reach the server at this `URL` instead of running a command")
	flags.StringArrayVar(&f.headers, "header", nil, "send `'Name: value'` to --url; ${VAR} comes from the environment (repeatable)")
}

// server returns the name and endpoint of the server, given the arguments after "--".
func (f *upstreamFlags) server(command []string) (string, wire.Endpoint, error) {
	endpoint := wire.Endpoint{Command: command, URL: f.url}
	if (len(command) == 0) == (f.url == "") {
		return "", endpoint, usagef("name one server: a command after --, or --url")
	}
	if f.name != "" {
		return f.name, endpoint, nil
	}
	return endpoint.Name(), endpoint, nil
}

// listenFlags say how clients reach a command: over stdio, or over HTTP.
type listenFlags struct {
	address string
}

func (f *listenFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.address, "listen", "", "serve Streamable HTTP at this `address` (PORT or HOST:PORT) instead of stdio")
}

// serve relays each client to a Conn from open, until the client or a signal
// ends it. The identity is "" for the local user.
func (f *listenFlags) serve(cmd *cobra.Command, open func(identity string) (wire.Conn, error)) error {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A closed stdout or stderr must fail the write, not kill tare before it has tidied up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return serveStdio(ctx, open)
}

func serveStdio(ctx context.Context, open func(identity string) (wire.Conn, error)) error {
	server, err := open("")
	if err != nil {
		return err
	}
	ctx, gone := context.WithCancel(ctx)
	wire.OnHangup(os.Stdout, gone)
	err = wire.Relay(ctx, wire.Stdio(os.Stdin, os.Stdout, os.Stderr), server)
	if exit, ok := errors.AsType[*wire.ExitError](err); ok {
		return exitStatus(exit.Status)
	}
	return err
}
