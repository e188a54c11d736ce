package main

import (
	"fmt"
	"os"
	"strings"
	"time"
)

// memory returns a size from Linux's status of a process, or 0 if it has none.
func memory(process *os.Process, field string) megabytes {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Pid))
	_, after, _ := strings.Cut(string(status), field+":")
	var kibibytes megabytes
	_, _ = fmt.Sscan(after, &kibibytes)
	return kibibytes * 1024 / 1e6
}

func memoryRow(path string, size megabytes, yardstick string, allowed megabytes, target float64) {
	if size == 0 {
		unmeasured(path, "memory is read from Linux's /proc")
		return
	}
	row(path, size, yardstick, allowed, target)
}

func (b *bench) idleMemory() {
	idle := func(c *client, what string) {
		time.Sleep(3 * time.Second)
		memoryRow("idle "+what, memory(c.process, "VmRSS"), "the limit", 40, 1)
	}
	s := b.newServer()
	c := b.overStdio(s.after(b.binary, "proxy", "--"))
	defer c.close()
	idle(c, "`proxy`, after `tools/list`")
	race(3000, c.call)
	idle(c, "`proxy`, after 3,000 small calls")
	for _, f := range formats {
		s.setResult(f.text(100_000, 0))
		c.shapedCall(0)
	}
	idle(c, "`proxy`, after 100 KB of each format too")

	list, queries := goTools(500)
	s.setTools(list)
	smart := b.smartly(s)
	defer smart.close()
	smart.search(queries[0])
	idle(smart, "`proxy --smart` on 500 tools, after a search")
}
