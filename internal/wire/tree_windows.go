package wire

import (
	"os"
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A tree is a job object, which Windows ends when tare's handle to it closes.
type tree struct{ job windows.Handle }

func startTree(cmd *exec.Cmd) (*tree, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	t := &tree{job}
	if err := t.start(cmd); err != nil {
		t.kill()
		return nil, err
	}
	return t, nil
}

func (t *tree) start(cmd *exec.Cmd) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err := windows.SetInformationJobObject(t.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	_ = cmd.Process.WithHandle(func(process uintptr) { // fails only after Wait
		err = windows.AssignProcessToJobObject(t.job, windows.Handle(process))
	})
	if err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	return err
}

func (t *tree) terminate() { _ = windows.TerminateJobObject(t.job, 1) }

func (t *tree) kill() { _ = windows.CloseHandle(t.job) }

// onHangup does nothing on Windows, where the end of stdin alone tells that the client has gone.
func onHangup(*os.File, func()) {}
