// Package scratch lets tests run the built command on reconcilers that they write into a copy of the
// module testdata/generated.
package scratch

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	// Go's test cache cannot see the command that is built here, except through this import.
	_ "github.com/reconcilelint/reconcilelint/internal/command/cli"
)

var (
	prebuilt = flag.String("command", "", "absolute `path` of a reconcilelint to test, instead of building this one")
	keep     = flag.String("keep", "", "write the generated code under this absolute `directory`, and leave it there")
)

// A Module is a scratch copy of testdata/generated.
type Module struct {
	Dir string
	// Timeout is how long one run of the command may take.
	Timeout time.Duration

	root, command, cache string
}

// New builds the command and copies the module. It skips a short test.
func New(tb testing.TB) *Module {
	tb.Helper()
	if testing.Short() {
		tb.Skip("builds the command and loads controller-runtime")
	}
	m := &Module{Dir: ".", Timeout: time.Hour, command: *prebuilt, cache: tb.TempDir()}
	m.root = filepath.Dir(strings.TrimSpace(m.Go(tb, "env", "GOMOD")))
	if m.command == "" {
		m.command = filepath.Join(tb.TempDir(), "reconcilelint.exe") // the suffix is for Windows
		m.Go(tb, "build", "-o", m.command, filepath.Join(m.root, "cmd", "reconcilelint"))
	}
	m.Dir = tb.TempDir()
	if *keep != "" {
		m.Dir = filepath.Join(*keep, tb.Name())
	}
	if err := os.CopyFS(m.Dir, os.DirFS(filepath.Join(m.root, "testdata", "generated"))); err != nil {
		tb.Fatal(err)
	}
	m.Write(tb, "protocol/protocol.go", m.read(tb, "internal/evaluation/execcheck/protocol/protocol.go"))
	return m
}

func (m *Module) read(tb testing.TB, name string) string {
	tb.Helper()
	text, err := os.ReadFile(filepath.Join(m.root, name))
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

// Write adds a file to the module.
func (m *Module) Write(tb testing.TB, name, text string) {
	tb.Helper()
	path := filepath.Join(m.Dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		tb.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		tb.Fatal(err)
	}
}

// Go runs the go command in the module, and returns its output.
func (m *Module) Go(tb testing.TB, args ...string) string {
	tb.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(tb.Context(), "go", args...)
	cmd.Dir, cmd.Stderr = m.Dir, &stderr
	cmd.Env = append(cmd.Environ(), "GOWORK=off")
	out, err := cmd.Output()
	if err != nil {
		tb.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return string(out)
}

// A Cost covers the command and its children.
type Cost struct {
	CPU time.Duration
	// PeakBytes is that of the largest process, or 0 where the system does not say.
	PeakBytes int64
}

// Inspect returns what the engine says of the reconcilers in some packages.
func (m *Module) Inspect(tb testing.TB, patterns ...string) ([]Reconciler, Cost) {
	tb.Helper()
	doc, cost := m.run(tb, append([]string{"inspect"}, patterns...))
	return doc.Reconcilers, cost
}

// Lint returns the findings for some flags and packages, one for each exit.
func (m *Module) Lint(tb testing.TB, args ...string) ([]Finding, Cost) {
	tb.Helper()
	doc, cost := m.run(tb, append([]string{"-each-exit"}, args...))
	return doc.Findings, cost
}

// run fails the test if the command hangs, crashes or cannot load the code.
func (m *Module) run(tb testing.TB, args []string) (document, Cost) {
	tb.Helper()
	ctx, cancel := context.WithTimeout(tb.Context(), m.Timeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, m.command, append(args, "-format=json")...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = m.Dir, &stdout, &stderr
	cmd.Env = append(cmd.Environ(), "GOWORK=off", "RECONCILELINT_CACHE="+m.cache)
	err := cmd.Run()
	const exitFindings = 3
	if ctx.Err() != nil {
		tb.Fatalf("%s: no answer after %v", cmd, m.Timeout)
	} else if err != nil && cmd.ProcessState.ExitCode() != exitFindings {
		tb.Fatalf("%s: %v\n%.4000s", cmd, err, &stderr)
	}
	var doc document
	if err := json.Unmarshal(stdout.Bytes(), &doc); err != nil {
		tb.Fatalf("%s: %v", cmd, err)
	}
	return doc, Cost{cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), peakBytes(cmd.ProcessState)}
}
