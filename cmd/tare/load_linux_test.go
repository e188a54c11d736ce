//go:build peers

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
)

func init() { crowd = 16 }

// footprint returns the process's own memory in kB, and its open files.
func (c *rawClient) footprint(s *sandbox) (kB, files int) {
	proc := fmt.Sprint("/proc/", c.process.Process.Pid)
	status, err := os.ReadFile(proc + "/status")
	s.check(err)
	_, anonymous, _ := strings.Cut(string(status), "RssAnon:")
	_, err = fmt.Sscan(anonymous, &kB)
	s.check(err)
	open, err := os.ReadDir(proc + "/fd")
	s.check(err)
	return kB, len(open)
}

func TestMemoryAndFilesStayFlat(t *testing.T) {
	for tool, behind := range map[string][]string{"echo": {"--", "sdkserver"}, "a__echo": {"--config", "servers.json"}} {
		t.Run(tool, func(t *testing.T) {
			s := newSandbox(t)
			s.check(os.WriteFile(filepath.Join(s.dir, "servers.json"), []byte(`{"mcpServers":{"a":{"command":"sdkserver"}}}`), 0o600))
			proxy := s.rawProxy(append([]string{"--policy", "preview"}, behind...)...)
			run := func(from, to int) {
				var calls errgroup.Group
				calls.SetLimit(16)
				for i := from; i < to; i++ {
					text := fmt.Sprintln("call", i)
					if i%50 == 0 {
						text = strings.Repeat(text, 500)
					}
					calls.Go(func() error { return proxy.echo(t.Context(), tool, text) })
				}
				s.check(calls.Wait())
			}
			run(0, 20_000)
			kB, files := proxy.footprint(s)
			run(20_000, 100_000)
			kBAfter, filesAfter := proxy.footprint(s)
			t.Logf("after 20,000 calls: %d kB, %d files; after 100,000: %d kB, %d files", kB, files, kBAfter, filesAfter)
			// The slack is the collector's cycle, and the store's pool of connections.
			if kBAfter > kB*3/2 || filesAfter > files+6 {
				t.Error("the proxy grew")
			}
		})
	}
}
