// Command gopls-reconcilelint is gopls with reconcilelint's analyzers in it. Stock gopls has no way
// to load an analyzer; docs/editors.md has the set-up.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"time"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/gopls/internal/cmd"
	"golang.org/x/tools/gopls/internal/filecache"
	"golang.org/x/tools/gopls/internal/settings"
	"golang.org/x/tools/gopls/internal/tool"
	"golang.org/x/tools/gopls/internal/version"

	"github.com/reconcilelint/reconcilelint"
)

func main() {
	if err := prepare(); err != nil {
		fmt.Fprintln(os.Stderr, "gopls-reconcilelint:", err)
		os.Exit(1)
	}
	tool.Main(context.Background(), cmd.New(), os.Args[1:])
}

func prepare() error {
	release := goplsRelease()
	// Editors read the version to decide which features to use and whether to offer an update.
	version.VersionOverride = release + "+reconcilelint"

	all, err := extend(settings.AllAnalyzers, append(reconcilelint.Analyzers(), cacheKey(time.Now()))...)
	if err != nil {
		return fmt.Errorf("cannot add analyzers to gopls %s: %w; build with the version that reconcilelint's integrations/gopls/go.mod names, or adapt extend.go", release, err)
	}
	settings.AllAnalyzers = all

	// The cache hashes the executable on first use. Do that now, before a rebuild can replace it.
	if _, err := filecache.Get("probe", [32]byte{}, filecache.Bytes); err != nil && !errors.Is(err, filecache.ErrNotFound) {
		return fmt.Errorf("cannot open gopls's cache (set GOPLSCACHE to a writable directory): %w", err)
	}
	return nil
}

// cacheKey returns an analyzer that does nothing, under a name of this run's own. gopls keeps
// diagnostics on disk, keyed on the source and the names of the analyzers, so they would outlive an
// edit to a settings file for good. With no facts it runs on open packages only, and the costly
// analysis of their dependencies stays cached.
func cacheKey(start time.Time) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: fmt.Sprintf("reconcilelint_%d", start.UnixNano()),
		Doc:  "make a restart read reconcilelint's settings files again",
		Run:  func(*analysis.Pass) (any, error) { return nil, nil },
	}
}

func goplsRelease() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, dep := range info.Deps {
			if dep.Path == "golang.org/x/tools/gopls" {
				return dep.Version
			}
		}
	}
	return "(devel)"
}
