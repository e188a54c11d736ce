// Package jqproc runs a model's jq program in a process of its own. One jq
// instruction can take gigabytes or hours, and only a process can be stopped
// in the middle of one without harm to the session.
package jqproc

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime/metrics"
	"strings"
	"time"

	"github.com/tare/tare/strategies"
)

// Command is the hidden subcommand of tare that calls [Serve].
const Command = "jq-worker"

const (
	baseMemory    = 256 << 20 // bytes that any program may use
	memoryPerByte = 40        // and more for each byte of input, which is held as Go values
	lifetime      = time.Minute
)

// Run is [strategies.JQ] in a child process, which ends with the context.
func Run(ctx context.Context, text, program string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("jq: %w", err)
	}
	cmd := exec.CommandContext(ctx, self, Command, "--", program)
	var stdout, stderr bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(text), &stdout, &stderr
	switch err := cmd.Run(); {
	case err == nil:
		return stdout.String(), nil
	case ctx.Err() != nil:
		return "", errors.New("jq ran out of time: try a simpler program")
	case cmd.ProcessState != nil && cmd.ProcessState.ExitCode() == 1:
		return "", errors.New(stderr.String())
	case cmd.ProcessState != nil:
		return "", errors.New("jq ran out of memory: try a simpler program")
	default:
		return "", fmt.Errorf("jq: %w", err)
	}
}

// Serve is the child's side. It returns the exit code.
func Serve(program string, stdin io.Reader, stdout, stderr io.Writer) int {
	text, err := io.ReadAll(stdin)
	if err == nil {
		go watch(baseMemory + memoryPerByte*uint64(len(text)))
		var output string
		if output, err = strategies.JQ(context.Background(), string(text), program); err == nil {
			_, err = io.WriteString(stdout, output)
		}
	}
	if err != nil {
		fmt.Fprint(stderr, err)
		return 1
	}
	return 0
}

// watch ends the process when it outgrows a limit, or outlives a parent that was killed.
func watch(limit uint64) {
	held := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	for start := time.Now(); time.Since(start) < lifetime; time.Sleep(5 * time.Millisecond) {
		if metrics.Read(held); held[0].Value.Uint64() > limit {
			break
		}
	}
	os.Exit(3)
}
