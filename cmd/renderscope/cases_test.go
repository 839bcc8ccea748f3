package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

// TestSharedCases puts every case to explain --json, with its settings in a file.
func TestSharedCases(t *testing.T) {
	for table, flags := range map[string][]string{"scope": nil, "block": {"--resource"}} {
		data, err := os.ReadFile("../../testdata/cases/" + table + ".jsonl")
		if err != nil || len(data) == 0 {
			t.Fatal("no cases: ", err)
		}
		for line := range bytes.Lines(data) {
			var c struct {
				Name, URL, From string
				Config          json.RawMessage
				Want            map[string]json.RawMessage
			}
			if err := json.Unmarshal(line, &c); err != nil || len(c.Want) == 0 {
				t.Fatalf("%s: %v", line, err)
			}
			t.Run(table+"/"+c.Name, func(t *testing.T) {
				settings := filepath.Join(t.TempDir(), "site.json")
				if err := os.WriteFile(settings, c.Config, 0o600); err != nil {
					t.Fatal(err)
				}
				got := runForJSON(t, append([]string{"explain", c.URL, "-c", settings, "--from", c.From, "--json"}, flags...))
				for field, want := range c.Want {
					if !bytes.Equal(got[field], want) {
						t.Errorf("%s is %s, want %s", field, got[field], want)
					}
				}
				if string(got["blocked"]) != "false" && len(got["rule"]) <= len(`""`) {
					t.Error("no rule is named")
				}
			})
		}
	}
}

// runInProcess returns the standard output of a command that must succeed.
func runInProcess(t *testing.T, args ...string) []byte {
	t.Helper()
	var out, messages bytes.Buffer
	root := newRootCommand()
	root.SetArgs(args)
	root.SetOut(&out)
	root.SetErr(&messages)
	if err := root.ExecuteContext(t.Context()); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func runForJSON(t *testing.T, args []string) (fields map[string]json.RawMessage) {
	t.Helper()
	out := runInProcess(t, args...)
	if err := json.Unmarshal(out, &fields); err != nil {
		t.Fatalf("%v in %s", err, out)
	}
	return fields
}
