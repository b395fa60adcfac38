// Dump prints all that the engine and the rules say of a module, in a form that diff can compare. It
// shows what a change to the engine does to code for which there are no expected results:
//
//	go run ./internal/evaluation/dump DIR [PACKAGES] > before.txt
package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/command/driver"
	"github.com/reconcilelint/reconcilelint/internal/command/load"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/suite"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

func main() {
	if len(os.Args) < 2 {
		fmt.Fprintln(os.Stderr, "usage: dump DIR [PACKAGES]")
		os.Exit(2)
	}
	patterns := os.Args[2:]
	if len(patterns) == 0 {
		patterns = []string{"./..."}
	}
	packages, err := dump(context.Background(), os.Args[1], patterns)
	for _, path := range slices.Sorted(maps.Keys(packages)) {
		fmt.Print(packages[path].exits, packages[path].findings)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "dump:", err)
		os.Exit(1)
	}
}

// A listing is the text for one package.
type listing struct{ exits, findings string }

// dump analyzes packages in this process, with the strict cases on. It returns their listings by
// import path, and an error if they may be incomplete.
func dump(ctx context.Context, dir string, patterns []string) (map[string]listing, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	packages := map[string]listing{}
	// The driver keeps only what the command shows, so the result is read as the engine yields it.
	tapped := func(source settings.Source, options *report.Options) *suite.Suite {
		s := suite.New(source, options)
		run := s.Engine.Run
		s.Engine.Run = func(pass *analysis.Pass) (any, error) {
			result, err := run(pass)
			if found, ok := result.(*trace.Package); ok {
				text := printer{dir}.reconcilers(found)
				mu.Lock()
				defer mu.Unlock()
				packages[pass.Pkg.Path()] = listing{exits: text}
			}
			return result, err
		}
		return s
	}
	strict := func(dir string) (*settings.Settings, error) {
		nearest, err := settings.Nearest(dir)
		if err != nil {
			return nil, err
		}
		s := *nearest
		s.Strict = true
		return &s, nil
	}
	run, err := driver.Run(ctx, driver.Options{Load: load.Config{Dir: dir}, Patterns: patterns, Settings: strict, NewSuite: tapped})
	if err != nil {
		return nil, err
	}
	for _, p := range run.Packages {
		var findings strings.Builder
		for _, f := range p.Findings {
			findings.WriteString(printer{dir}.finding(f))
		}
		packages[p.Path] = listing{packages[p.Path].exits, findings.String()}
	}
	if run.Failed() {
		return packages, fmt.Errorf("the run is incomplete: %+v", run.Trouble)
	}
	return packages, nil
}
