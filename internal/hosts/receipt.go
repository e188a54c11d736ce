package hosts

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tare/tare/internal/home"
)

const receiptVersion = 1

// A receipt says which parts of one config file are tare's doing, and holds
// what uninstall cannot work out from the file itself.
type receipt struct {
	Version    int                 `json:"receipt"`
	File       string              `json:"file"`
	Servers    map[string]wrapping `json:"servers,omitempty"`
	Usage      bool                `json:"usage_server,omitzero"`
	Hooks      []string            `json:"hooks,omitempty"` // the events
	StatusLine *statusLine         `json:"status_line,omitzero"`
	Created    [][]string          `json:"created,omitempty"` // containers, outermost first; [] is the file's own object
}

// A wrapping is how a server stood before tare was put in front of it.
type wrapping struct {
	NoArgs  bool     `json:"no_args,omitzero"`
	Allowed bool     `json:"allowed,omitzero"` // whether expand_content was added to its allowlist
	URLKey  string   `json:"url_key,omitempty"`
	Type    string   `json:"type,omitempty"`  // as written
	Aside   []member `json:"aside,omitempty"` // what a host refuses beside a command
}

type member struct {
	Key   string `json:"key"`
	Value string `json:"value"`           // as written
	After string `json:"after,omitempty"` // the key before it
}

type statusLine struct {
	Earlier string `json:"earlier,omitempty"` // the command before tare's, as written
}

// keptFor returns a place in the folder of a config's receipt and backups.
func keptFor(config string, elem ...string) (string, error) {
	sum := sha256.Sum256([]byte(config))
	return home.Path("installs", fmt.Sprintf("%x", sum[:6]), filepath.Join(elem...))
}

func loadReceipt(config string) (receipt, error) {
	r := receipt{Version: receiptVersion, File: config, Servers: map[string]wrapping{}}
	path, err := keptFor(config, "receipt.json")
	if err != nil {
		return r, err
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	} else if err != nil {
		return r, err
	}
	err = json.Unmarshal(data, &r)
	if r.Version > receiptVersion {
		err = fmt.Errorf("receipt version %d needs a newer tare", r.Version)
	}
	if err != nil {
		return r, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

func (r receipt) save() error {
	data, err := json.Marshal(r, json.Deterministic(true), jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	_, err = keep(r.File, "receipt.json", data)
	return err
}

// keep writes a private file for a config, and returns its path.
func keep(config, name string, data []byte) (string, error) {
	path, err := keptFor(config, name)
	if err != nil {
		return "", err
	}
	return path, home.Write(path, data)
}
