package main

import (
	"bufio"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/tare/tare/internal/home/hometest"
)

// tareIn returns a tare command whose home is dir.
func tareIn(t *testing.T, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "tare", args...)
	cmd.Env = append(os.Environ(), hometest.Env(dir)...)
	return cmd
}

// startDashboard returns the link of a dashboard that runs until the test ends.
func startDashboard(t *testing.T, home string) *url.URL {
	cmd := tareIn(t, home, "dashboard", "--port", "0")
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	link, err := url.ParseRequestURI(strings.TrimSpace(line))
	if err != nil {
		t.Fatal(err)
	}
	return link
}

func TestDashboardPrintsALinkThatOpens(t *testing.T) {
	home := t.TempDir()
	link := startDashboard(t, home)
	response, err := http.Get(link.String())
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	if response.StatusCode != http.StatusOK || link.Hostname() != "127.0.0.1" {
		t.Errorf("%s: %s", link, response.Status)
	}
	output, err := tareIn(t, home, "dashboard", "--port", link.Port()).CombinedOutput()
	if err == nil || !strings.Contains(string(output), "--port") {
		t.Errorf("a second dashboard on the port: %v: %s", err, output)
	}
}
