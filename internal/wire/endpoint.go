package wire

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// An Endpoint says where a server is: behind a command or at a URL.
type Endpoint struct {
	Command []string
	Env     []string // NAME=value, added to tare's own environment
	Dir     string

	URL    string
	Header http.Header
	// OnToken, if set, is told each OAuth token before its first use, one at a time.
	OnToken func(token string)

	// Stderr takes the server's stderr and tare's warnings about it.
	// It must be safe for concurrent use; nil means os.Stderr.
	Stderr io.Writer
}

// Dial starts a session with the server. When a command fails, the Conn's
// Read ends with an [*ExitError].
func (e Endpoint) Dial() (Conn, error) {
	if e.Stderr == nil {
		e.Stderr = os.Stderr
	}
	if err := e.Check(); err != nil {
		return nil, err
	}
	if e.URL != "" {
		return dialRemote(e), nil
	}
	return startChild(e)
}

// Check reports what keeps e from naming a server. It does not show the URL,
// which may hold a key.
func (e Endpoint) Check() error {
	if e.URL == "" && len(e.Command) > 0 {
		return nil
	}
	if u, err := url.Parse(e.URL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return errors.New("the server's URL is not a valid http:// or https:// address")
	}
	return nil
}

// AddHeader adds a header that a user gave, or says what is wrong with it
// without showing its value.
func (e *Endpoint) AddHeader(name, value string) error {
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	if !httpguts.ValidHeaderFieldName(name) {
		return errors.New("a header's name is empty or has a character that HTTP does not allow")
	}
	if !httpguts.ValidHeaderFieldValue(value) {
		return fmt.Errorf("the value of header %s has a line break or a control character", name)
	}
	if e.Header == nil {
		e.Header = http.Header{}
	}
	e.Header.Add(name, value)
	return nil
}

// launchers are the words of a command line that say how a server is run, not which.
var launchers = []string{
	"npx", "npm", "pnpm", "pnpx", "yarn", "bun", "bunx", "deno", "node", "tsx", "uv", "uvx", "pipx", "python", "python3",
	"go", "java", "dotnet", "docker", "podman", "env", "cmd", "sh", "bash", "run", "exec", "dlx", "tool",
	"index", "main", "cli", "dist", "build", "src", "bin", "mcp", "server", ".",
}

// Name derives a short name for the server: "filesystem" from
// npx -y @modelcontextprotocol/server-filesystem@1.2, or the host of a URL.
func (e Endpoint) Name() string {
	if u, err := url.Parse(e.URL); err == nil && u.Hostname() != "" {
		return u.Hostname()
	}
	for i, arg := range e.Command {
		isOption := strings.HasPrefix(arg, "-") || arg == "/c" || strings.Contains(arg, "=") && !strings.Contains(arg, "==")
		isValue := i > 0 && slices.Contains([]string{"-e", "-c", "-v", "--env", "--with", "--python"}, e.Command[i-1])
		if isOption || isValue {
			continue
		}
		for _, word := range slices.Backward(strings.FieldsFunc(arg, func(r rune) bool { return r == '/' || r == '\\' })) {
			if name := bareName(word); name != "" && !slices.Contains(launchers, name) {
				return name
			}
			if i == 0 && !strings.Contains(word, "mcp") && !strings.Contains(word, "server") {
				break // the folder of an interpreter says nothing
			}
		}
	}
	return "server"
}

// bareName drops a word's version, its extension, and the affixes that all servers share.
func bareName(word string) string {
	word = strings.TrimPrefix(word, "@")
	if end := strings.IndexAny(word, "@:= "); end >= 0 {
		word = word[:end]
	}
	word = strings.TrimSuffix(word, path.Ext(word))
	for _, affix := range []string{"mcp", "server", "mcp"} {
		for _, dash := range []string{"-", "_"} {
			word = strings.TrimSuffix(strings.TrimPrefix(word, affix+dash), dash+affix)
		}
	}
	return word
}

func warn(w io.Writer, format string, args ...any) {
	fmt.Fprintf(w, "tare: "+format+"\n", args...)
}
