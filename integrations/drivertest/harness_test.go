package drivertest

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const repo = "../.."

// The programs under test, built once by TestMain.
var reconcilelint, golangciLint, gopls string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "drivertest")
	if err == nil {
		defer func() { _ = os.RemoveAll(dir) }()
		err = setUp(dir)
	}
	if err != nil {
		panic(err)
	}
	m.Run()
}

func setUp(dir string) error {
	for _, program := range []struct {
		path   *string
		source string
	}{
		{&reconcilelint, "cmd/reconcilelint"},
		{&golangciLint, "integrations/golangci-lint"},
		{&gopls, "integrations/gopls"},
	} {
		*program.path = filepath.Join(dir, filepath.Base(program.source))
		// Linking is much faster without debug information.
		build := exec.Command("go", "build", "-C", filepath.Join(repo, program.source), "-ldflags=-s -w", "-o", *program.path)
		if out, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("building %s: %w\n%s", program.source, err, out)
		}
	}
	// The tests share the hosts' caches, as a user's runs do, but leave the user's own alone.
	return errors.Join(
		os.Setenv("GOLANGCI_LINT_CACHE", filepath.Join(dir, "golangci-lint-cache")),
		os.Setenv("GOPLSCACHE", filepath.Join(dir, "gopls-cache")),
		os.Setenv("RECONCILELINT_CACHE", filepath.Join(dir, "reconcilelint-cache")),
		os.Setenv("GOWORK", "off"),
	)
}

// An operator is the directory of a test's own copy of testdata/operator.
type operator string

const golangciConfig = `version: "2"
run:
  allow-parallel-runners: true
linters:
  default: none
  enable: [reconcilelint]
  settings:
    custom:
      reconcilelint:
        type: module
        settings:
%s
issues:
  uniq-by-line: false
  max-same-issues: 0
  max-issues-per-linter: 0
`

func newOperator(t *testing.T) operator {
	t.Helper()
	// Some drivers print paths with links resolved.
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	must(t, os.CopyFS(dir, os.DirFS("testdata")))
	op := operator(filepath.Join(dir, "operator"))
	op.setInline(t, "")
	return op
}

// setInline writes a .golangci.yml with the given reconcilelint settings.
func (op operator) setInline(t *testing.T, settings string) {
	t.Helper()
	const indent = "          "
	op.write(t, ".golangci.yml", fmt.Sprintf(golangciConfig, indent+strings.ReplaceAll(settings, "\n", "\n"+indent)))
}

func (op operator) path(name string) string { return filepath.Join(string(op), name) }

func (op operator) read(t testing.TB, name string) string {
	t.Helper()
	return readFile(t, op.path(name))
}

func (op operator) write(t *testing.T, name, content string) {
	t.Helper()
	must(t, os.WriteFile(op.path(name), []byte(content), 0o644))
}

// goFiles returns the operator's source files, relative to it.
func (op operator) goFiles(t testing.TB) []string {
	t.Helper()
	var names []string
	must(t, filepath.WalkDir(string(op), func(path string, _ os.DirEntry, err error) error {
		if filepath.Ext(path) == ".go" {
			names = append(names, op.relative(path))
		}
		return err
	}))
	return names
}

func (op operator) relative(path string) string {
	return strings.TrimPrefix(filepath.ToSlash(filepath.Clean(path)), filepath.ToSlash(string(op))+"/")
}

// run runs a command in the operator's directory and returns all that it printed.
func (op operator) run(t *testing.T, wantExit int, name string, args ...string) string {
	t.Helper()
	return runIn(t, string(op), wantExit, name, args...)
}

func runIn(t *testing.T, dir string, wantExit int, name string, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	err := cmd.Run()
	out := stdout.String() + stderr.String()
	if cmd.ProcessState.ExitCode() != wantExit {
		t.Fatalf("%s: got %v, want exit status %d\n%s", cmd, err, wantExit, out)
	}
	return out
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func replaceOnce(t *testing.T, text, old, replacement string) string {
	t.Helper()
	if n := strings.Count(text, old); n != 1 {
		t.Fatalf("%q occurs %d times in:\n%s", old, n, text)
	}
	return strings.Replace(text, old, replacement, 1)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
