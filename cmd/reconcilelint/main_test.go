package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

const childEnv = "RECONCILELINT_TEST_CHILD"

// The transcripts in package cli use made-up rules. These tests run main, which has the real ones.
func TestMain(m *testing.M) {
	if os.Getenv(childEnv) != "" {
		main()
		return
	}
	m.Run()
}

// An operator is the directory of a test's own copy of the drivers' operator, which has a finding of every rule.
type operator string

func newOperator(t *testing.T) operator {
	t.Helper()
	if testing.Short() {
		t.Skip("runs the command many times")
	}
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("../../integrations/drivertest/testdata")))
	return operator(filepath.Join(dir, "operator"))
}

func (op operator) read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(string(op), name))
	must(t, err)
	return string(data)
}

func (op operator) write(t *testing.T, name, content string) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(string(op), name), []byte(content), 0o644))
}

// run runs the command and returns its standard output.
func (op operator) run(t *testing.T, wantExit int, args ...string) string {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Dir, cmd.Stderr = string(op), &stderr
	// The runs share a cache, so a result that outlives its settings or its source fails too.
	cmd.Env = append(cmd.Environ(), childEnv+"=1", "RECONCILELINT_CACHE="+filepath.Join(string(op), "../cache"))
	out, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != wantExit {
		t.Fatalf("%v: got %v, want exit status %d\n%s%s", args, err, wantExit, out, &stderr)
	}
	return string(out)
}

type finding struct {
	ID       catalog.ID
	Location struct {
		File string
		Line int
	}
}

// lint returns the findings of a run that has some.
func (op operator) lint(t *testing.T, flags ...string) []finding {
	t.Helper()
	var report struct{ Findings []finding }
	must(t, json.Unmarshal([]byte(op.run(t, 3, append(flags, "-format=json")...)), &report))
	return report.Findings
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
