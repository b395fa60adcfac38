package cli_test

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/reconcilelint/reconcilelint/internal/command/cli"
)

var update = flag.Bool("update", false, "rewrite the expected output in the scripts")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"reconcilelint": func() { cli.Main(fakeSuite) }})
}

// TestScripts runs the transcripts. [fakeSuite] says what their Go code means.
func TestScripts(t *testing.T) {
	tool, err := exec.LookPath("reconcilelint")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join("testdata", "script"),
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("TOOL", tool)
			env.Setenv("RECONCILELINT_CACHE", filepath.Join(env.WorkDir, ".cache"))
			env.Setenv("GOCACHE", filepath.Join(env.WorkDir, ".gocache"))
			env.Setenv("GOPATH", filepath.Join(env.WorkDir, ".gopath"))
			env.Setenv("GOPROXY", "off")
			env.Setenv("GOTOOLCHAIN", "local")
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "stubs": stubs, "crlf": crlf},
	})
}

// exits runs a program and checks its exit code: exits CODE PROGRAM ARGS...
func exits(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	err = ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("exit code %d, want %d", got, want)
	}
}

// stubs declares the functions of [fakeSuite] in the packages named after the given directories.
func stubs(ts *testscript.TestScript, _ bool, dirs []string) {
	for _, dir := range dirs {
		text := "package " + filepath.Base(dir) + "\n\nvar find, fixable, unwritten, writes, escape, handOver, crash, explode func(...any) any\n"
		ts.Check(os.WriteFile(filepath.Join(ts.MkAbs(dir), "stubs.go"), []byte(text), 0o666))
	}
}

// crlf gives files the line endings of Windows.
func crlf(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(strings.ReplaceAll(ts.ReadFile(file), "\n", "\r\n")), 0o666))
	}
}
