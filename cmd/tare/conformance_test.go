//go:build peers

package main

import (
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/tare/tare/internal/wire"
)

// npmProgram returns the path of a program that the packages of .ci provide.
func npmProgram(t *testing.T, name string) string {
	if os.Getenv("TARE_NODE_MODULES") == "" {
		t.Fatal("set TARE_NODE_MODULES to the node_modules of .ci/package.json")
	}
	path, err := filepath.Abs(filepath.Join(os.Getenv("TARE_NODE_MODULES"), ".bin", name))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// TestConformance holds tare to every check of the official suite that the
// SDK's conformance server passes directly.
func TestConformance(t *testing.T) {
	server := filepath.Join(t.TempDir(), "everything-server")
	if out, err := exec.Command("go", "build", "-o", server, "github.com/modelcontextprotocol/go-sdk/conformance/everything-server").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, version := range []string{wire.LegacyVersion, wire.ModernVersion} {
		t.Run(version, func(t *testing.T) {
			s := newSandbox(t)
			url := s.conformanceServer(server, version)
			direct := s.passedChecks(url, version)
			if len(direct) == 0 {
				t.Fatal("the server passes no check directly")
			}
			for name, args := range map[string][]string{
				"record":         {"record", "--url", url},
				"record-command": {"record", "--", server},
				"raw":            {"proxy", "--policy", "raw", "--url", url},
				"raw-command":    {"proxy", "--policy", "raw", "--", server},
				"default":        {"proxy", "--url", url},
			} {
				t.Run(name, func(t *testing.T) {
					s := newSandbox(t)
					through := s.passedChecks(s.listening(args[0], args[1:]...), version)
					var lost []string
					for _, check := range slices.Sorted(maps.Keys(direct)) {
						if through[check] < direct[check] {
							lost = append(lost, check)
						}
					}
					if len(lost) > 0 {
						t.Errorf("passed directly but not through tare:\n%s", strings.Join(lost, "\n"))
					}
				})
			}
		})
	}
}

func (s *sandbox) conformanceServer(program, version string) string {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	s.check(err)
	address := free.Addr().String()
	free.Close()
	s.background(program, "-http="+address, fmt.Sprint("-stateless=", version == wire.ModernVersion))
	s.eventually("the server listens", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	return "http://" + address + "/mcp"
}

// passedChecks runs the suite, and counts the successes of each scenario's checks.
func (s *sandbox) passedChecks(url, version string) map[string]int {
	out := s.TempDir()
	suite, _ := s.command(npmProgram(s.T, "conformance"), "server", "--url", url, "--requirements", version, "-o", out)
	_ = suite.Run() // its files tell what passed
	files, _ := filepath.Glob(filepath.Join(out, "*", "checks.json"))
	passed, total := map[string]int{}, 0
	for _, file := range files {
		scenario := regexp.MustCompile(`^server-|-\d{4}-\d\d-\d\dT.*`).ReplaceAllString(filepath.Base(filepath.Dir(file)), "")
		var checks []struct {
			ID     string `json:"id"`
			Status string `json:"status"`
			Error  string `json:"errorMessage"`
		}
		data, err := os.ReadFile(file)
		s.check(err)
		s.check(json.Unmarshal(data, &checks))
		for _, check := range checks {
			if check.Status == "SUCCESS" {
				passed[scenario+"/"+check.ID]++
				total++
			} else if check.Status == "FAILURE" && !strings.HasPrefix(scenario, "tasks") {
				s.Logf("%s/%s: %s %.200s", scenario, check.ID, check.Status, check.Error)
			}
		}
	}
	s.Logf("%d checks pass in %d scenarios", total, len(files))
	return passed
}

// TestInspector drives a real server with the official client, through each command.
func TestInspector(t *testing.T) {
	for _, command := range []string{"record", "proxy"} {
		t.Run(command, func(t *testing.T) {
			s := newSandbox(t)
			everything := npmProgram(t, "mcp-server-everything")
			config, err := json.Marshal(map[string]any{"mcpServers": map[string]any{
				"stdio": map[string]any{"command": "tare", "args": []string{command, "--", everything}, "env": map[string]string{"TARE_HOME": s.dir}},
				"http":  map[string]any{"type": "streamable-http", "url": s.listening(command, "--", everything)},
			}})
			s.check(err)
			s.check(os.WriteFile(filepath.Join(s.dir, "servers.json"), config, 0o600))
			for _, server := range []string{"stdio", "http"} {
				for method, want := range map[string]string{
					"tools/list": `"get-sum"`,
					"tools/call --tool-name echo --tool-arg message=hello":                      "Echo: hello",
					"tools/call --tool-name get-structured-content --tool-arg location=Chicago": "temperature",
					"tools/call --tool-name get-tiny-image":                                     "image/png",
					"resources/list":                                                            "demo://",
					"prompts/get --prompt-name simple-prompt":                                   "simple prompt",
				} {
					args := append([]string{"--cli", "--config", "servers.json", "--server", server, "--method"}, strings.Fields(method)...)
					inspector, _ := s.command(npmProgram(t, "mcp-inspector"), args...)
					if out, err := inspector.Output(); err != nil || !strings.Contains(string(out), want) {
						t.Errorf("%s over %s: %v, want %s in:\n%.500s", method, server, err, want, out)
					}
				}
			}
		})
	}
}
