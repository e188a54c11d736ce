package main

import (
	"cmp"
	"errors"
	"os"
	"strings"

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
