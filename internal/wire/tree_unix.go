//go:build unix

package wire

import (
	"errors"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// A tree is a process group led by a guard: a shell that waits on a pipe from
// tare and ends the group when the pipe closes. So even SIGKILL leaves no orphan.
type tree struct{ guard *exec.Cmd }

const guardScript = `trap '' TERM HUP INT; read _; kill -TERM 0; sleep 1; kill -KILL 0`

func startTree(cmd *exec.Cmd) (*tree, error) {
	guard := exec.Command("/bin/sh", "-c", guardScript, "tare-guard")
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := guard.StdinPipe(); err != nil { // guard keeps it open until Wait
		return nil, err
	}
	if err := guard.Start(); err != nil {
		return nil, err
	}
	t := &tree{guard}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	if err := cmd.Start(); err != nil {
		t.kill()
		return nil, err
	}
	return t, nil
}

func (t *tree) terminate() { _ = syscall.Kill(-t.guard.Process.Pid, syscall.SIGTERM) }

func (t *tree) kill() {
	_ = syscall.Kill(-t.guard.Process.Pid, syscall.SIGKILL)
	_ = t.guard.Wait()
}

// onHangup calls gone once nobody reads out any more, even if nothing is being written.
func onHangup(out *os.File, gone func()) {
	fds := []unix.PollFd{{Fd: int32(out.Fd())}}
	go func() {
		_, err := unix.Poll(fds, -1)
		for errors.Is(err, unix.EINTR) {
			_, err = unix.Poll(fds, -1)
		}
		if fds[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0 {
			gone()
		}
	}()
}
