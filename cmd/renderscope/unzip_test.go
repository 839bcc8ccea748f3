package main

import (
	"archive/zip"
	"io/fs"

	"github.com/rogpeppe/go-internal/testscript"
)

func (f *fixture) unzip(ts *testscript.TestScript, args []string) {
	archive, err := zip.OpenReader(ts.MkAbs(args[0]))
	ts.Check(err)
	defer archive.Close()
	content, err := fs.ReadFile(archive, args[1])
	ts.Check(err)
	_, err = ts.Stdout().Write(content)
	ts.Check(err)
}
