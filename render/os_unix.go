//go:build unix

package render

import (
	"errors"
	"os/exec"
	"syscall"
)

// detach puts Chrome in a process group of its own. A Ctrl-C at the terminal then leaves it to finish
// its pages, and one signal ends it with all its children. If we are killed, Chrome sees its pipe
// close and exits.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

// killChildren ends what is left of the process group when Chrome itself has died.
func killChildren(pid int) {
	_ = syscall.Kill(-pid, syscall.SIGKILL) // the group is usually empty
}

func isRunning(pid int) bool {
	return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
}
