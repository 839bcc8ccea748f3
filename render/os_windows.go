package render

import (
	"os"
	"os/exec"
	"syscall"
)

// detach keeps a Ctrl-C at the console from reaching Chrome, which is to finish its pages. The
// returned function has nothing to do: Chrome's children are in a job that ends with it.
func detach(cmd *exec.Cmd) (end func()) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags |= syscall.CREATE_NEW_PROCESS_GROUP
	return func() {}
}

func isRunning(pid int) bool {
	process, err := os.FindProcess(pid)
	if err != nil {
		return os.IsPermission(err)
	}
	_ = process.Release()
	return true
}
