package usage

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/tare/tare/internal/home"
	"github.com/tare/tare/internal/textfile"
)

// Renewing a login is left to Claude Code: a second renewer would log it out.
var (
	errNoLogin = errors.New("found no subscription login of Claude Code: run /login there")
	errExpired = errors.New("the login has expired: run Claude Code, and /login if it asks")
)

type credentials struct {
	Login struct {
		AccessToken string  `json:"accessToken"`
		ExpiresAt   float64 `json:"expiresAt"` // milliseconds since 1970
	} `json:"claudeAiOauth"`
}

// accessToken returns Claude Code's token. Its errors never quote what it read.
func accessToken(ctx context.Context, now time.Time) (string, error) {
	path, err := home.Claude(".credentials.json")
	if err != nil {
		return "", err
	}
	data, err := textfile.Read(path)
	if errors.Is(err, fs.ErrNotExist) && runtime.GOOS == "darwin" {
		path = "the Keychain entry"
		data, err = exec.CommandContext(ctx, "/usr/bin/security", "find-generic-password", "-w", "-s", keychainService()).Output()
	}
	var c credentials
	switch {
	case err != nil:
		return "", fmt.Errorf("%w (%w)", errNoLogin, err)
	case json.Unmarshal(data, &c) != nil:
		return "", fmt.Errorf("%w (%s is not as Claude Code writes it)", errNoLogin, path)
	case c.Login.AccessToken == "":
		return "", errNoLogin
	case c.Login.ExpiresAt > 0 && c.Login.ExpiresAt <= float64(now.UnixMilli()):
		return "", errExpired
	}
	return c.Login.AccessToken, nil
}

func keychainService() string {
	const service = "Claude Code-credentials"
	if dir := os.Getenv("CLAUDE_CONFIG_DIR"); dir != "" {
		return fmt.Sprintf("%s-%.4x", service, sha256.Sum256([]byte(dir)))
	}
	return service
}
