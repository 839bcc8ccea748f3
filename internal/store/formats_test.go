package store

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// TestEveryFormatReachesTodaysSchema fails when a format has no kept file, and when the schema is
// changed in place of adding a migration.
func TestEveryFormatReachesTodaysSchema(t *testing.T) {
	fresh := filepath.Join(t.TempDir(), "new.crawl")
	writer, err := Create(t.Context(), fresh, Meta{})
	if err != nil {
		t.Fatal(err)
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	for i := range migrations() {
		version, scratch := strconv.Itoa(i+1), t.TempDir()
		if err := os.CopyFS(scratch, os.DirFS("../../testdata/formats/"+version)); err != nil {
			t.Fatalf("keep a crawl file of format %s, as testdata/formats/README.md says: %v", version, err)
		}
		if diff := cmp.Diff(schemaOf(t, fresh), schemaOf(t, filepath.Join(scratch, "shop.crawl"))); diff != "" {
			t.Errorf("a file of format %s needs a migration (-new +kept):\n%s", version, diff)
		}
	}
}

// schemaOf opens a file, and lists the definition of each table, index and view.
func schemaOf(t *testing.T, path string) (definitions []string) {
	t.Helper()
	reader, err := Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	for sql, err := range stream(t.Context(), reader, func(s *string) []any { return []any{s} },
		`SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL AND name NOT LIKE 'sqlite_%' ORDER BY name`) {
		if err != nil {
			t.Fatal(err)
		}
		definitions = append(definitions, sql)
	}
	return definitions
}
