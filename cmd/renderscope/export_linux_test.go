package main

import (
	"errors"
	"os"
	"strings"
	"testing"
)

func TestXLSXIsNotWrittenToATerminal(t *testing.T) {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0) // a new pseudo-terminal
	if err != nil {
		t.Fatal(err)
	}
	defer screen.Close()
	root := newRootCommand()
	root.SetOut(screen)
	root.SetArgs([]string{"export", "shop.crawl", "urls", "--format", "xlsx"})
	err = root.ExecuteContext(t.Context())
	if exit, ok := errors.AsType[exitError](err); !ok || exit.status != exitUsage || !strings.Contains(err.Error(), "add -o urls.xlsx") {
		t.Errorf("got %v, want a usage error that names -o", err)
	}
}
