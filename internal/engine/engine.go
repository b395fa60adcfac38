// Package engine finds the reconcilers of a package, runs them and returns the record. It reports nothing,
// and knows no rule. The packages below it are mapped in docs/architecture.md.
package engine

import (
	"fmt"
	"maps"
	"reflect"
	"runtime/debug"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/facts"
	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/kube"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/engine/watch"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// Analyzer yields a *trace.Package. It has no facts, so drivers run it on root packages only.
var Analyzer = &analysis.Analyzer{
	Name:       "reconcilepaths",
	Doc:        "explore the paths through each Kubernetes reconciler",
	Requires:   []*analysis.Analyzer{facts.Analyzer, settings.Analyzer},
	ResultType: reflect.TypeFor[*trace.Package](),
	Run:        run,
}

func run(pass *analysis.Pass) (any, error) {
	known := pass.ResultOf[facts.Analyzer].(*facts.Result)
	switch {
	case known.Panic != "":
		return &trace.Package{Crashes: []trace.Crash{{Panic: known.Panic, Stack: known.Stack}}}, nil
	case known.Package == nil:
		return &trace.Package{}, nil
	}
	e := &explorer{pkg: known.Package, settings: pass.ResultOf[settings.Analyzer].(*settings.Settings), covered: map[ir.FuncName]bool{}}
	e.out = &trace.Package{Program: known.Program(), Source: &trace.Source{Path: e.pkg.Path, Locate: newLocator(pass).locate}}
	e.code = interp.NewCode(e.out.Program, e.out.Source, e.settings.Functions)
	e.runSetups() // first, as it finds the fields that tell a reconciler which event came
	e.runReconcilers()
	e.listRegistered()
	e.runVerdicts()
	e.runSteps()
	e.runHelpers()
	e.listWritten()
	return e.out, nil
}

// An explorer holds what the runs on one package share.
type explorer struct {
	pkg      *ir.Package
	settings *settings.Settings
	code     *interp.Code
	// covered holds the functions that some run has entered.
	covered map[ir.FuncName]bool
	out     *trace.Package
}

// protect runs f, which analyzes a function, and reports whether it ended without a panic.
func (e *explorer) protect(fn *ir.Func, f func()) (ok bool) {
	defer func() {
		if p := recover(); p != nil {
			e.out.Crashes = append(e.out.Crashes, trace.Crash{At: e.out.Source.PlaceOf(fn), Panic: fmt.Sprint(p), Stack: string(debug.Stack())})
		}
	}()
	f()
	return true
}

func (e *explorer) runSetups() {
	e.out.Workqueue = slices.ContainsFunc(e.pkg.Entries, func(entry ir.Entry) bool { return entry.Kind == ir.KeyEntry })
	for _, fn := range e.pkg.Funcs {
		if watch.SetsUp(fn) {
			e.protect(fn, func() { e.out.Setups = append(e.out.Setups, watch.Run(e.code, fn)) })
		}
	}
}

// maxCallers is how far up the calls of the package a helper is looked at from.
const maxCallers = 3

// runHelpers runs the functions that use a looked-up condition and that no reconciler has entered. It starts
// from their callers, which may have made sure that the condition is there.
func (e *explorer) runHelpers() {
	var helpers, roots []*ir.Func
	callers := map[ir.FuncName][]*ir.Func{}
	for _, fn := range e.pkg.Funcs {
		if fn.Traits&ir.Derefs != 0 && fn.Blocks != nil && !e.covered[fn.Name] {
			helpers = append(helpers, fn)
		}
	}
	for _, fn := range e.pkg.Funcs {
		if len(helpers) > 0 && !fn.InTest() {
			for name := range fn.References {
				callers[name] = trace.With(callers[name], fn)
			}
		}
	}
	through := map[ir.FuncName]bool{}
	var climb func(fns []*ir.Func, height int)
	climb = func(fns []*ir.Func, height int) {
		for _, fn := range fns {
			if through[fn.Name] {
				continue
			}
			if through[fn.Name] = true; len(callers[fn.Name]) == 0 || height == maxCallers {
				roots = append(roots, fn)
			} else {
				climb(callers[fn.Name], height+1)
			}
		}
	}
	climb(helpers, 0)
	// A callback that is handed to unknown code is never entered from its parent.
	for _, fn := range append(roots, helpers...) {
		if e.covered[fn.Name] {
			continue
		}
		e.protect(fn, func() {
			m := interp.New(e.code, interp.Detail{Budget: interp.SmallBudget, Through: through})
			kube.New(m, kube.Plan{})
			if interp.Within(func() { m.Run(fn, m.Start(fn)) }) == nil {
				e.out.Helpers = append(e.out.Helpers, new(m.Finish()))
			}
			maps.Copy(e.covered, m.Entered)
		})
	}
}

// listWritten tells the stand-alone command which conditions this package may write, and on what.
func (e *explorer) listWritten() {
	for _, m := range e.pkg.Mentions {
		for _, shape := range e.pkg.Shapes {
			if shape.Object && shape.Conditions != nil && shape.HandledAs(m.Owner) {
				e.out.Written = append(e.out.Written, trace.ConditionKey{Object: string(shape.Name), Condition: m.Text})
			}
		}
	}
}
