package fixtest_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"go/format"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

const fixturesDir = "../../../testdata/cases"

var (
	update = flag.Bool("update", false, "rewrite the golden files")
	binDir string
	// build returns the path of reconcilelint, which the first test to need it builds.
	build = sync.OnceValues(func() (string, error) {
		command := filepath.Join(binDir, "reconcilelint.exe") // Windows needs the suffix, and others allow it
		if out, err := exec.Command("go", "build", "-o", command, "../../../cmd/reconcilelint").CombinedOutput(); err != nil {
			return "", fmt.Errorf("go build: %w\n%s", err, out)
		}
		return command, nil
	})
)

func TestMain(m *testing.M) {
	var err error
	if binDir, err = os.MkdirTemp("", "reconcilelint"); err != nil {
		panic(err)
	}
	m.Run()
	_ = os.RemoveAll(binDir) // it is in the temporary directory
}

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("builds the command and loads the Kubernetes modules")
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A module is a scratch copy of the fixtures.
type module string

func newModule(t *testing.T) module {
	skipIfShort(t)
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(fixturesDir)))
	return module(dir)
}

// sources holds Go files by their path in the module, with slashes.
type sources map[string]string

func (m module) sources(t *testing.T) sources {
	found, tree := sources{}, os.DirFS(string(m))
	must(t, fs.WalkDir(tree, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") {
			return err
		}
		text, err := fs.ReadFile(tree, name)
		found[name] = string(text)
		return err
	}))
	return found
}

func (m module) write(t *testing.T, files sources) {
	for name, text := range files {
		path := filepath.Join(string(m), name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(text), 0o644))
	}
}

type finding struct {
	ID       catalog.ID
	Function string
	Subject  string
	Location struct{ File string }
	Fix      *struct{ Edits []edit }
}

type edit struct {
	File       string
	Start, End int
	NewText    string
}

// key tells a finding from others without its line, which fixes change.
func (f finding) key() string {
	return strings.TrimSpace(fmt.Sprintf("%s %s %s %s", filepath.Base(f.Location.File), f.Function, f.ID, f.Subject))
}

func (f finding) dir() string { return filepath.ToSlash(filepath.Dir(f.Location.File)) }

// lint runs the command, which fails the test on code that does not type-check, and returns the
// findings that are left.
func (m module) lint(t *testing.T, args ...string) []finding {
	t.Helper()
	skipIfShort(t)
	command, err := build()
	must(t, err)
	const exitFindings = 3
	var stderr bytes.Buffer
	cmd := exec.Command(command, append([]string{"-format=json"}, args...)...)
	cmd.Dir, cmd.Stderr = string(m), &stderr
	out, err := cmd.Output()
	var report struct {
		Findings []finding
		Errors   []json.RawMessage
	}
	must(t, json.Unmarshal(out, &report))
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != exitFindings) {
		t.Fatalf("%s: %v\n%s\n%s", cmd, err, report.Errors, &stderr)
	}
	if strings.Contains(stderr.String(), "skipped the fix") {
		t.Errorf("%s:\n%s", cmd, &stderr)
	}
	return report.Findings
}

// apply makes edits as an editor does: with no formatting, and no care for imports.
func apply(t *testing.T, files sources, edits []edit) sources {
	t.Helper()
	slices.SortFunc(edits, func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(b.Start, a.Start), cmp.Compare(b.End, a.End), cmp.Compare(a.NewText, b.NewText))
	})
	edits = slices.Compact(edits)
	edited := sources{}
	for i, e := range edits {
		if i > 0 && edits[i-1].File == e.File && (e.End > edits[i-1].Start || e.Start == edits[i-1].Start) {
			t.Fatalf("two edits collide: %+v and %+v", e, edits[i-1])
		}
		text := cmp.Or(edited[e.File], files[e.File])
		edited[e.File] = text[:e.Start] + e.NewText + text[e.End:]
	}
	return edited
}

// checkText requires an edited file to be formatted, and to have all its comments.
func checkText(t *testing.T, name, before, after string) {
	t.Helper()
	after = strings.ReplaceAll(after, "\r\n", "\n")
	formatted, err := format.Source([]byte(after))
	must(t, err)
	checkSame(t, name+" as gofmt would have it", string(formatted), after)
	if was, is := comments(before), comments(after); !slices.Equal(was, is) {
		t.Errorf("%s had the comments %q, and has %q", name, was, is)
	}
}

func comments(text string) []string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), []byte(text), nil, scanner.ScanComments)
	var found []string
	for _, kind, literal := s.Scan(); kind != token.EOF; _, kind, literal = s.Scan() {
		if kind == token.COMMENT {
			found = append(found, literal)
		}
	}
	slices.Sort(found)
	return found
}

func checkSame(t *testing.T, what, want, got string) {
	t.Helper()
	if want != got {
		t.Errorf("%s:\n%s", what, udiff.Unified("want", "got", want, got))
	}
}

// checkLeft requires each finding after a fix to be one from before it, other than those it was for.
func checkLeft(t *testing.T, before, fixed, after []finding) {
	t.Helper()
	allowed := map[string]int{}
	for _, f := range before {
		allowed[f.key()]++
	}
	for _, f := range fixed {
		allowed[f.key()]--
	}
	for _, f := range after {
		if allowed[f.key()]--; allowed[f.key()] < 0 {
			t.Errorf("%s: the fix left or caused %s", f.dir(), f.key())
		}
	}
}

func byDir(findings []finding) map[string][]finding {
	dirs := map[string][]finding{}
	for _, f := range findings {
		dirs[f.dir()] = append(dirs[f.dir()], f)
	}
	return dirs
}

func withFix(findings []finding) []finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f finding) bool { return f.Fix == nil })
}
