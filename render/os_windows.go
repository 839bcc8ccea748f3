package render

import (
	"os"
	"os/exec"
	"syscall"
)

// detach keeps a Ctrl-C at the console from reaching Chrome, which is to finish its pages.
func detach(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags |= syscall.CREATE_NEW_PROCESS_GROUP
}

// killChildren has nothing to do: Chrome's children are in a job that ends with it.
func killChildren(int) {}

func isRunning(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return os.IsPermission(err)
	}
	_ = process.Release()
	return true
}
