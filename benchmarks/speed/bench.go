package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A bench is one run's settings and its scratch folder.
type bench struct {
	binary    string
	corpus    string
	historyMB int

	dir  string
	home string // what tare and its peers take for the user's home
}

func (b *bench) build() {
	if b.binary == "" {
		b.binary = b.compile("github.com/tare/tare/cmd/tare")
	}
}

// compile builds a program, and returns its path.
func (b *bench) compile(source string) string {
	dir := b.folder()
	build := exec.Command("go", "build", "-o", dir, source)
	build.Stderr = os.Stderr
	check(build.Run())
	return filepath.Join(dir, must(os.ReadDir(dir))[0].Name())
}

// folder returns a new, empty folder.
func (b *bench) folder() string { return must(os.MkdirTemp(b.dir, "")) }

func (b *bench) moveHome() { b.home = b.folder() }

func write(dir, name, text string) string {
	path := filepath.Join(dir, name)
	check(os.WriteFile(path, []byte(text), 0o600))
	return path
}

// command inherits none of the user's settings or credentials.
func (b *bench) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH")}
	for _, name := range []string{"HOME", "USERPROFILE", "TARE_HOME", "CLAUDE_CONFIG_DIR"} {
		cmd.Env = append(cmd.Env, name+"="+b.home)
	}
	return cmd
}

func (b *bench) tare(args ...string) *exec.Cmd { return b.command(b.binary, args...) }

// running returns the lane of a tare command that reads input.
func (b *bench) running(input string, args ...string) lane {
	return func(int) time.Duration { return run(b.tare(args...), input) }
}

// run times a command from its start to its exit.
func run(cmd *exec.Cmd, input string) time.Duration {
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
	return timed(func() {
		if err := cmd.Run(); err != nil {
			check(fmt.Errorf("%v: %w\n%s", cmd, err, &stderr))
		}
	})
}

// A job is a long command, with what each of its runs cost beside time on the clock.
type job struct {
	command func() *exec.Cmd
	cpu     []time.Duration
	peak    []megabytes
}

// run is a lane. It watches the process for its peak, because the one that
// the system reports at the end is never less than the parent's.
func (j *job) run(int) time.Duration {
	cmd := j.command()
	cmd.Stderr = os.Stderr
	start := time.Now()
	check(cmd.Start())
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	for peak := megabytes(0); ; peak = max(peak, memory(cmd.Process, "VmHWM")) {
		select {
		case err := <-done:
			check(err)
			j.cpu, j.peak = append(j.cpu, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()), append(j.peak, peak)
			return time.Since(start)
		case <-time.After(10 * time.Millisecond):
		}
	}
}
