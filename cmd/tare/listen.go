package main

import (
	"errors"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/tare/tare/internal/wire"
)

// tokensVariable holds the bearer tokens that --listen accepts, one for each identity.
const tokensVariable = "TARE_LISTEN_TOKEN"

// listenFlags say how clients reach a command: over stdio, or over HTTP.
type listenFlags struct {
	address string
}

func (f *listenFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.address, "listen", "", "serve Streamable HTTP at this `address`, PORT or HOST:PORT; beyond loopback, set "+tokensVariable)
}

// serve relays each client to a Conn from open, until the client or a signal
// ends it. The identity is "" for the local user.
func (f *listenFlags) serve(cmd *cobra.Command, open func(identity string) (wire.Conn, error)) error {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A closed stdout or stderr must fail the write, not kill tare before it has tidied up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	thrifty := func(identity string) (wire.Conn, error) {
		server, err := open(identity)
		return wire.Thrifty(server), err
	}
	if f.address == "" {
		err := wire.ServeStdio(ctx, thrifty)
		if exit, ok := errors.AsType[*wire.ExitError](err); ok {
			return exitStatus(exit.Status)
		}
		return err
	}
	tokens := strings.Fields(strings.ReplaceAll(os.Getenv(tokensVariable), ",", " "))
	os.Unsetenv(tokensVariable) // a server must not learn its clients' tokens
	listener, err := wire.Listen(f.address, tokens)
	if errors.Is(err, wire.ErrNeedsToken) {
		return usagef("--listen %s: %w; set %s", f.address, err, tokensVariable)
	}
	if err != nil {
		return err
	}
	warn(cmd.ErrOrStderr(), "listening at %s", listener.URL())
	return listener.Serve(ctx, thrifty, cmd.ErrOrStderr())
}
