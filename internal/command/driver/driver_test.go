package driver_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/command/driver"
	"github.com/reconcilelint/reconcilelint/internal/command/load"
	"github.com/reconcilelint/reconcilelint/internal/engine/facts"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/suite"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func newModule(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	write(t, dir, "go.mod", "module example.com/p\n\ngo 1.26\n")
	write(t, dir, "p.go", "package p\n\nvar A = Own()\n\nfunc Own() int { return 1 }\n")
	write(t, dir, "p_test.go", "package p\n\nvar b = helper()\n\nfunc helper() int { return A }\n")
	return dir
}

// lowered runs the driver, and returns the functions that the engine was given. The driver loads the tests if it is
// to, and the suite lints them if it is.
func lowered(t *testing.T, dir, cache string, loads, lints bool) (names []string) {
	t.Helper()
	tapped := func(source settings.Source, _ *report.Options) *suite.Suite {
		s := suite.New(source, &report.Options{Tests: lints})
		s.Rules = nil
		s.Engine.Run = func(pass *analysis.Pass) (any, error) {
			for _, fn := range pass.ResultOf[s.Facts].(*facts.Result).Package.Funcs {
				names = append(names, fn.Short)
			}
			return &trace.Package{}, nil
		}
		return s
	}
	run, err := driver.Run(t.Context(), driver.Options{
		Load: load.Config{Dir: dir, Tests: loads}, Patterns: []string{"."}, Settings: settings.Nearest, NewSuite: tapped, CacheDir: cache,
	})
	if err != nil || run.Failed() {
		t.Fatalf("got %+v, %v", run, err)
	}
	return names
}

func TestTestsAreLoweredOnlyIfLinted(t *testing.T) {
	dir := newModule(t)
	for _, lints := range []bool{false, true} {
		if got := lowered(t, dir, "", true, lints); !slices.Contains(got, "Own") || slices.Contains(got, "helper") != lints {
			t.Errorf("with Tests %t, got %v", lints, got)
		}
	}
}

// A fix is withheld if a test rules it out, so an outcome rests on files that are not loaded.
func TestEditOfATestIsAMiss(t *testing.T) {
	dir, cache := newModule(t), t.TempDir()
	analyzes := func() bool { return lowered(t, dir, cache, false, false) != nil }
	if !analyzes() || analyzes() {
		t.Fatal("want a miss and then a hit")
	}
	write(t, dir, "p_test.go", "package p\n")
	if !analyzes() || analyzes() {
		t.Error("after the edit, want a miss and then a hit")
	}
}
