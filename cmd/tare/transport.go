package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/tare/tare/internal/wire"
)

// upstreamFlags say which server a command stands in front of.
type upstreamFlags struct {
	name       string
	url        string
	urlEnv     string
	headers    []string
	headerEnvs []string
}

func (f *upstreamFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.name, "name", "", "the server's `name` in cassettes and policies (default: from the command or URL)")
	flags.StringVar(&f.url, "url", "", "reach the server at this `URL` instead of running a command")
	flags.StringVar(&f.urlEnv, "url-env", "", "take --url from this environment `variable`")
	flags.StringArrayVar(&f.headers, "header", nil, "send `'Name: value'` to --url; ${VAR} comes from the environment (repeatable)")
	flags.StringArrayVar(&f.headerEnvs, "header-env", nil, "send a header with a variable's value, as `Name=VAR` (repeatable)")
	cmd.MarkFlagsMutuallyExclusive("url", "url-env")
}

// server returns the name and endpoint of the server, given the arguments after "--".
func (f *upstreamFlags) server(command []string) (string, wire.Endpoint, error) {
	endpoint, url := wire.Endpoint{Command: command}, f.url
	if f.urlEnv != "" {
		url = "${" + f.urlEnv + "}"
	}
	if (len(command) == 0) == (url == "") {
		return "", endpoint, usagef("name one server: a command after --, or --url")
	}
	if url == "" && len(f.headers)+len(f.headerEnvs) > 0 {
		return "", endpoint, usagef("headers go with --url, not with a command")
	}
	var err error
	if endpoint.URL, err = wire.Expand(url); err == nil {
		err = errors.Join(f.addHeaders(&endpoint), endpoint.Check())
	}
	if err != nil {
		return "", endpoint, usageError{err}
	}
	return cmp.Or(f.name, endpoint.Name()), endpoint, nil
}

func (f *upstreamFlags) addHeaders(endpoint *wire.Endpoint) error {
	headers := f.headers
	for _, pair := range f.headerEnvs {
		name, variable, ok := strings.Cut(pair, "=")
		if !ok {
			return errors.New("--header-env takes Name=VAR")
		}
		if value, isSet := os.LookupEnv(variable); value != "" || !isSet { // a host may fill a header with nothing
			headers = append(headers, name+": ${"+variable+"}")
		}
	}
	for _, header := range headers {
		name, value, ok := strings.Cut(header, ":")
		if !ok {
			return errors.New("--header takes 'Name: value'")
		}
		value, err := wire.Expand(value)
		if err != nil {
			return err
		}
		if strings.TrimSpace(value) == "" {
			continue
		}
		if err := endpoint.AddHeader(name, value); err != nil {
			return err
		}
	}
	return nil
}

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
		return serveStdio(ctx, thrifty)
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
