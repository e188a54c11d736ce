package wire

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/oauth2"

	"github.com/tare/tare/internal/home"
)

const grantVersion = 1

// A grant is what signing in to one server yielded, as it is kept on disk.
type grant struct {
	Version      int              `json:"version"`
	ClientID     string           `json:"client_id"`
	ClientSecret string           `json:"client_secret,omitempty"`
	TokenURL     string           `json:"token_url"`
	AuthStyle    oauth2.AuthStyle `json:"auth_style"`
	Scopes       []string         `json:"scopes,omitempty"`
	Token        oauth2.Token     `json:"token"`
}

// grantPath is one for each URL, so no token goes to a server that it was not issued for.
func grantPath(url string) (string, error) {
	return home.Path("oauth", fmt.Sprintf("%.16x.json", sha256.Sum256([]byte(url))))
}

func readGrant(url string) (g grant, err error) {
	path, err := grantPath(url)
	if err != nil {
		return g, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return g, err
	}
	if err := json.Unmarshal(data, &g); err != nil {
		return g, fmt.Errorf("%s is damaged", path) // the cause might quote a token
	}
	if g.Version > grantVersion {
		return g, fmt.Errorf("%s has format %d, and this tare reads format %d", path, g.Version, grantVersion)
	}
	return g, nil
}

func writeGrant(url string, g grant) error {
	path, err := grantPath(url)
	if err != nil {
		return err
	}
	g.Version = grantVersion
	data, err := json.Marshal(g)
	if err != nil {
		return err
	}
	return home.Write(path, data)
}

// lockGrant waits for other processes, and returns the unlock. A lock that
// has outlasted any refresh was left by a process that was killed.
func lockGrant(url string) func() {
	path, err := grantPath(url)
	if err != nil {
		return func() {}
	}
	lock := path + ".lock"
	for errors.Is(os.Mkdir(lock, home.DirMode), fs.ErrExist) {
		if info, err := os.Stat(lock); err == nil && time.Since(info.ModTime()).Abs() > refreshTime {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	return func() { _ = os.Remove(lock) }
}
