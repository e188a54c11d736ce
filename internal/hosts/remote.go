package hosts

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/tare/tare/internal/jsonc"
)

// The variables that carry a remote server's secrets, which a command line would show to every local user.
const (
	urlVariable    = "TARE_URL"
	headerVariable = "TARE_HEADER_"
)

// first returns the first of those members that is set.
func first(n *jsonc.Node, keys ...string) *jsonc.Node {
	for _, key := range keys {
		if member := n.Get(key); member != nil {
			return member
		}
	}
	return nil
}

func (e entry) address() *jsonc.Node { return first(e.Node, "httpUrl", "url") }

// reachable says why tare could not call a remote server as the host does.
// A user who names the server vouches that it asks for no login.
func (e entry) reachable(headers *jsonc.Node, named bool) error {
	login := first(e.Node, "oauth", "auth", "authProviderType", "oauth_resource", "scopes", "headersHelper", "http_headers_helper")
	tls := first(e.Node, "clientCert", "clientKey", "sslVerify")
	transport := first(e.Node, "type", "transport").String()
	switch {
	case login != nil:
		return fmt.Errorf("the host holds its login (%s)", login.Key)
	case tls != nil:
		return fmt.Errorf("the host holds its TLS settings (%s)", tls.Key)
	case transport != "" && transport != "sse" && !strings.Contains(strings.ToLower(transport), "http"):
		return fmt.Errorf("tare does not speak its transport, %s", transport)
	case len(e.Get("env").Of(jsonc.Object)) > 0 || first(e.Node, "args", "env_vars") != nil || e.Get("url") != nil && e.Get("httpUrl") != nil:
		return errors.New("it mixes the settings of several transports")
	case !named && !e.hasCredentials(headers) && !isLoopback(e.address().Text):
		return fmt.Errorf("the host may hold its login, as the config has none; if it needs none, add --server %s", shellWord(e.Key))
	}
	return nil
}

func (e entry) hasCredentials(headers *jsonc.Node) bool {
	base, names, _ := strings.Cut(e.address().Text, "?")
	for _, header := range slices.Concat(headers.Of(jsonc.Object), e.Get("env_http_headers").Of(jsonc.Object)) {
		names += " " + header.Key
	}
	return e.Get("bearer_token_env_var") != nil || strings.Contains(base, "@") ||
		slices.ContainsFunc([]string{"auth", "key", "token", "secret", "cookie", "password"}, func(word string) bool {
			return strings.Contains(strings.ToLower(names), word)
		})
}

func isLoopback(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback())
}

// wrapURL makes a remote server a local tare that calls it. Its headers become
// env where they stand, so the host still expands their variables and prompts.
func (f *file) wrapURL(e entry, headersKey string, o Options) (wrapping, []jsonc.Edit, error) {
	address, headers := e.address(), e.Get(headersKey)
	if err := e.reachable(headers, o.Servers != nil); err != nil {
		return wrapping{}, nil, err
	}
	w := wrapping{URLKey: address.Key}
	edits := append(f.rename(address, "command"), set(address, jsonc.Quote(o.Program)))
	if kind := e.Get("type"); kind != nil {
		w.Type, edits = f.Raw(kind.Span), append(edits, set(kind, `"stdio"`))
	}

	args := quoteAll(o.flags(e.Key))
	private := strings.ContainsAny(address.Text, "$?@") || keyInPath().MatchString(address.Text)
	if private {
		args = append(args, quoteAll([]string{"--url-env", urlVariable})...)
	} else {
		args = append(args, `"--url"`, f.Raw(address.Span))
	}
	aside := []string{"transport", "env", "bearer_token_env_var", "env_http_headers"}
	if len(headers.Of(jsonc.Object)) == 0 {
		aside, headers = append(aside, headersKey), nil
	} else {
		edits = append(edits, f.rename(headers, "env")...)
	}
	for _, header := range headers.Of(jsonc.Object) {
		variable := headerVariable + strings.ToUpper(strings.NewReplacer("-", "_", ".", "_").Replace(header.Key))
		args = append(args, quoteAll([]string{"--header-env", header.Key + "=" + variable})...)
		edits = append(edits, f.rename(header, variable)...)
	}
	flags, variables := e.codexHeaders()

	edits = append(edits, f.insert(e.Node, address, "args", list(append(args, quoteAll(flags)...))))
	if variables != nil {
		edits = append(edits, f.insert(e.Node, address, "env_vars", list(quoteAll(variables))))
	}
	if private && headers == nil {
		edits = append(edits, f.insert(e.Node, address, "env", f.object(address, urlVariable, f.Raw(address.Span))))
	} else if private {
		edits = append(edits, f.insert(headers, nil, urlVariable, f.Raw(address.Span)))
	}
	return w, append(edits, f.setAside(e, &w, aside)...), nil
}

// codexHeaders returns the flags for headers that Codex takes from variables, and the variables that it must hand on.
func (e entry) codexHeaders() (flags, variables []string) {
	if bearer := e.Get("bearer_token_env_var"); bearer != nil {
		flags, variables = []string{"--header", "Authorization: Bearer ${" + bearer.Text + "}"}, []string{bearer.Text}
	}
	for _, header := range e.Get("env_http_headers").Of(jsonc.Object) {
		// Codex leaves out a header whose variable has no value, and still connects.
		flags, variables = append(flags, "--header", header.Key+": ${"+header.Text+":-}"), append(variables, header.Text)
	}
	return flags, variables
}

// setAside moves members from the entry to its receipt.
func (f *file) setAside(e entry, w *wrapping, keys []string) []jsonc.Edit {
	var gone []*jsonc.Node
	after := ""
	for _, n := range e.Children {
		if slices.Contains(keys, n.Key) {
			gone, w.Aside = append(gone, n), append(w.Aside, member{n.Key, f.inline(n), after})
		} else {
			after = n.Key
		}
	}
	return f.remove(e.Node, gone...)
}

// unwrapURL takes the address and the headers from the entry as it stands now, so a token changed since is kept.
func (f *file) unwrapURL(e entry, headersKey string, w wrapping) ([]jsonc.Edit, error) {
	command, env := e.Get("command"), e.Get("env")
	address := cmp.Or(append(e.flag("--url"), env.Get(urlVariable))...)
	if address == nil {
		return nil, errors.New("it no longer has a URL")
	}
	edits := append(f.rename(command, w.URLKey), set(command, f.Raw(address.Span)))
	if kind := e.Get("type"); kind != nil && w.Type != "" {
		edits = append(edits, set(kind, w.Type))
	}

	headerOf := map[string]string{}
	for _, flag := range e.flag("--header-env") {
		header, variable, _ := strings.Cut(flag.Text, "=")
		headerOf[variable] = header
	}
	// Any other variable was for tare, and must not go to the server as a header.
	others := slices.DeleteFunc(slices.Clone(env.Of(jsonc.Object)), func(n *jsonc.Node) bool { return headerOf[n.Key] != "" })
	gone := []*jsonc.Node{e.Get("args"), e.Get("env_vars")}
	restored := map[string]*jsonc.Node{w.URLKey: command}
	if len(others) == len(env.Of(jsonc.Object)) {
		gone = append(gone, env)
	} else {
		restored[headersKey] = env
		edits = slices.Concat(edits, f.rename(env, headersKey), f.remove(env, others...))
		for _, n := range env.Children {
			if header := headerOf[n.Key]; header != "" {
				edits = append(edits, f.rename(n, header)...)
			}
		}
	}
	for _, m := range w.Aside {
		var after *jsonc.Node
		if m.After != "" {
			after = cmp.Or(restored[m.After], e.Get(m.After), command)
		}
		edits = append(edits, f.insert(e.Node, after, m.Key, m.Value))
	}
	return append(edits, f.remove(e.Node, gone...)...), nil
}
