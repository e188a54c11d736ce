package wire

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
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

func warn(w io.Writer, format string, args ...any) {
	fmt.Fprintf(w, "tare: "+format+"\n", args...)
}
