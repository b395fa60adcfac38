//go:build unix

package main

import (
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/command/collector"
	"github.com/reconcilelint/reconcilelint/internal/command/driver"
	"github.com/reconcilelint/reconcilelint/internal/command/load"
	"github.com/reconcilelint/reconcilelint/internal/engine"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/suite"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// BenchmarkEngine measures the share of the engine and the rules in a first run, and what they take
// on the worst reconciler. It runs in this process, so it is also the one to give -cpuprofile.
func BenchmarkEngine(b *testing.B) {
	if *moduleDir == "" {
		b.Skip("name a module with -module")
	}
	dir, err := filepath.Abs(*moduleDir)
	if err != nil {
		b.Fatal(err)
	}
	// With one package at a time, the CPU time that passes during an analyzer is that analyzer's.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	collector.Tune()

	var inEngine time.Duration
	spent := map[ir.FuncName]time.Duration{}
	defer func(plain func(ir.FuncName, func())) { engine.Around = plain }(engine.Around)
	engine.Around = func(reconciler ir.FuncName, run func()) {
		start := cpuTime(b)
		run()
		spent[reconciler] += cpuTime(b) - start
	}
	timedSuite := func(source settings.Source, options *report.Options) *suite.Suite {
		s := suite.New(source, options)
		for _, a := range append(s.Rules, s.Engine) {
			run := a.Run
			a.Run = func(pass *analysis.Pass) (any, error) {
				defer func(start time.Duration) { inEngine += cpuTime(b) - start }(cpuTime(b))
				return run(pass)
			}
		}
		return s
	}
	start := cpuTime(b)
	for b.Loop() {
		b.Setenv("GOCACHE", b.TempDir())
		run, err := driver.Run(b.Context(), driver.Options{
			Load: load.Config{Dir: dir}, Patterns: strings.Fields(*patterns),
			Settings: settings.Nearest, NewSuite: timedSuite, CacheDir: b.TempDir(),
		})
		if err != nil {
			b.Fatal(err)
		} else if run.Failed() {
			b.Fatalf("%+v", run.Trouble)
		}
	}
	total := cpuTime(b) - start

	var worst ir.FuncName
	for name, d := range spent {
		if d > spent[worst] {
			worst = name
		}
	}
	b.Logf("the worst reconciler is %s", worst)
	b.ReportMetric(0, "ns/op") // wall time on one core says nothing
	b.ReportMetric(inEngine.Seconds()/float64(b.N), "engine-cpu-s")
	b.ReportMetric(100*float64(inEngine)/float64(total), "engine-%")
	b.ReportMetric(float64(spent[worst].Milliseconds())/float64(b.N), "worst-reconciler-ms")
}

// cpuTime returns what this process and its finished children have used.
func cpuTime(b *testing.B) (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		if err := syscall.Getrusage(who, &usage); err != nil {
			b.Error(err)
		}
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}
