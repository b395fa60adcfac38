package main

import (
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/command/driver"
	"github.com/reconcilelint/reconcilelint/internal/command/load"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/suite"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// Other drivers run the rules at the same time, on one result of the engine. Ours does not, so here each
// rule runs twice at once. That gives the race detector something to see.
func TestRulesShareTheTrace(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the Kubernetes modules")
	}
	var findings atomic.Int64
	doubled := func(source settings.Source, options *report.Options) *suite.Suite {
		s := suite.New(source, options)
		for _, rule := range s.Rules {
			run := rule.Run
			rule.Run = func(pass *analysis.Pass) (any, error) {
				var counts [2]int
				var wg sync.WaitGroup
				for i := range counts {
					wg.Go(func() {
						result, _ := run(pass)
						for _, f := range result.(*report.Result).Findings {
							if string(f.ID.Rule()) == rule.Name {
								counts[i]++
							}
						}
					})
				}
				wg.Wait()
				if findings.Add(int64(counts[0])); counts[0] != counts[1] {
					t.Errorf("%s has %d and %d findings in %s", rule.Name, counts[0], counts[1], pass.Pkg.Path())
				}
				return &report.Result{}, nil
			}
		}
		return s
	}
	dir, err := filepath.Abs(casesDir)
	if err != nil {
		t.Fatal(err)
	}
	run, err := driver.Run(t.Context(), driver.Options{Load: load.Config{Dir: dir}, Patterns: []string{"./..."}, Settings: settings.Nearest, NewSuite: doubled})
	if err != nil || run.Failed() || findings.Load() == 0 {
		t.Fatalf("%d findings: %v %+v", findings.Load(), err, run)
	}
}
