package render

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// A profile folder's name holds the id of the process that owns it.
const profilePrefix = "renderscope-chrome-"

// newProfile makes a folder for one Chrome, and removes those of processes that were killed.
func newProfile() (string, error) {
	entries, _ := os.ReadDir(os.TempDir()) // if it cannot be read, making the folder will say so
	for _, entry := range entries {
		rest, ok := strings.CutPrefix(entry.Name(), profilePrefix)
		owner, _, _ := strings.Cut(rest, "-")
		if pid, err := strconv.Atoi(owner); ok && err == nil && !isRunning(pid) {
			_ = os.RemoveAll(filepath.Join(os.TempDir(), entry.Name())) // it may be another user's
		}
	}
	dir, err := os.MkdirTemp("", fmt.Sprintf("%s%d-", profilePrefix, os.Getpid()))
	if err != nil {
		return "", fmt.Errorf("making Chrome's profile folder: %w", err)
	}
	return dir, nil
}

// removeProfile retries, because Chrome's children can hold files for a moment after they are killed.
func removeProfile(dir string) error {
	var err error
	for range 100 {
		if err = os.RemoveAll(dir); err == nil {
			return nil
		}
		time.Sleep(20 * time.Millisecond)
	}
	return fmt.Errorf("removing Chrome's profile folder: %w", err)
}
