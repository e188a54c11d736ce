package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// peer returns the program of an npm package under $TARE_NODE_MODULES.
func peer(name string) (program string, installed bool) {
	modules := os.Getenv("TARE_NODE_MODULES")
	program, err := exec.LookPath(must(filepath.Abs(filepath.Join(modules, ".bin", name))))
	return program, modules != "" && err == nil
}

// smallCall compares what tare and its peers add to a call that goes straight to the server.
func (b *bench) smallCall() {
	s := b.newServer()
	clients := map[string]*client{"direct": b.overStdio(s.after())}
	defer func() {
		for _, c := range clients {
			c.close()
		}
	}()
	for _, command := range []string{"record", "proxy"} {
		clients[command] = b.overStdio(s.after(b.binary, command, "--"))
	}
	clients["proxy --listen"] = overHTTP(func(port string) *exec.Cmd { return b.tare(s.after("proxy", "--listen", port, "--")...) })
	if program, installed := peer("mcp-proxy"); installed {
		clients["mcp-proxy"] = overHTTP(func(port string) *exec.Cmd {
			return b.command(program, s.after("--host", "127.0.0.1", "--port", port, "--")...)
		})
	}
	if program, installed := peer("tooner"); installed {
		clients["@chaindead/tooner"] = b.overStdio(s.after(program))
	}

	var names []string
	var lanes []lane
	for name, c := range clients {
		names, lanes = append(names, name), append(lanes, c.call)
	}
	race(1000, lanes...) // lets Node compile its hot paths
	took := map[string]time.Duration{}
	for i, median := range race(2000, lanes...) {
		took[names[i]] = median
	}
	against := func(peer string, target float64, commands ...string) {
		if clients[peer] == nil {
			unmeasured("small call, against `"+peer+"`", "it is not under `$TARE_NODE_MODULES`")
			return
		}
		for _, command := range commands {
			row("small call, added by `"+command+"`", took[command]-took["direct"], "added by `"+peer+"`", took[peer]-took["direct"], target)
		}
	}
	against("mcp-proxy", 0.5, "record", "proxy", "proxy --listen")
	against("@chaindead/tooner", 1, "record", "proxy")
}

// addedTo returns the lane of what the proxy adds to a result. Each round has
// a new text, so that it is stored too.
func addedTo(s server, direct, proxied *client, f format, size int) lane {
	return func(round int) time.Duration {
		s.setResult(f.text(size, round))
		return proxied.shapedCall(round) - direct.call(round)
	}
}

// sideBySide starts a server twice, once behind the proxy.
func (b *bench) sideBySide(measure func(s server, direct, proxied *client)) {
	s := b.newServer()
	direct, proxied := b.overStdio(s.after()), b.overStdio(s.after(b.binary, "proxy", "--"))
	defer direct.close()
	defer proxied.close()
	measure(s, direct, proxied)
}

func (b *bench) largeResult() {
	b.sideBySide(func(s server, direct, proxied *client) {
		// No earlier group has used the library, so it loads here too.
		first := addedTo(s, direct, proxied, jsonRows, 100_000)(-1)
		row("a proxy's first 100 KB, which loads the vocabulary", first, "tiktoken-go loads and counts it", libraryCount(jsonRows.text(100_000, -1)), noTarget)
		for _, f := range formats {
			took := race(31, addedTo(s, direct, proxied, f, 100_000), func(round int) time.Duration { return libraryCount(f.text(100_000, round)) })
			row("100 KB of "+f.name+", added by `proxy`", took[0], "tiktoken-go counts it", took[1], 1)
		}
	})
}

func (b *bench) resultGrowth() {
	b.sideBySide(func(s server, direct, proxied *client) {
		for _, f := range formats {
			// The ledger counts and writes after a reply, which must not be put down to the next one.
			rested := func(size int) lane {
				added := addedTo(s, direct, proxied, f, size)
				return func(round int) time.Duration {
					defer time.Sleep(time.Duration(size) * 20)
					return added(round)
				}
			}
			took := race(5, rested(100_000), rested(1_000_000), rested(10_000_000))
			row("10 MB of "+f.name+", added by `proxy`", took[2], "1 MB", took[1], 12)
			row("the same", took[2], "100 KB", took[0], 120)
		}
	})
}
