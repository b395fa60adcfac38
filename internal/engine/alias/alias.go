// Package alias finds the writes to memory that an informer's objects lead to, in any function.
//
// Each function is run once, forwards and with a heap, and is summed up as an [ir.Aliasing] for its callers,
// in this package and, through facts, in others. Whatever is not followed is unknown, and nothing is
// claimed of a write through that.
package alias

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// A Source is a package in SSA form, with what the engine knows of it already.
type Source struct {
	Types *types.Package
	// Funcs are its functions outside tests, in source order.
	Funcs []*ssa.Function
	// Imports holds the lowered packages that it imports, directly or not.
	Imports *ir.Program
	Name    func(*ssa.Function) ir.FuncName
	Pos     func(token.Pos) ir.Pos
	// Targets returns the concrete values that a value of an interface or function type may have.
	Targets func(ssa.Value) []ir.Target
}

// A Result is what was found in a package.
type Result struct {
	// Summaries has one for each exported function that has anything to tell its callers.
	Summaries map[ir.FuncName]*ir.Aliasing
	Writes    []ir.CacheWrite
}

// An analysis holds what the runs on one package share.
type analysis struct {
	Source
	origins
	out       Result
	names     map[*ssa.Function]ir.FuncName
	byName    map[ir.FuncName]*ssa.Function
	summaries map[*ssa.Function]*ir.Aliasing // nil while the function is being run
	callees   map[calleeKey]*callee
	tracked   map[types.Type]bool
}

// Package runs every function of a package.
func Package(src Source) Result {
	a := &analysis{
		Source:    src,
		out:       Result{Summaries: map[ir.FuncName]*ir.Aliasing{}},
		names:     make(map[*ssa.Function]ir.FuncName, len(src.Funcs)),
		byName:    make(map[ir.FuncName]*ssa.Function, len(src.Funcs)),
		summaries: make(map[*ssa.Function]*ir.Aliasing, len(src.Funcs)),
		callees:   map[calleeKey]*callee{},
		tracked:   map[types.Type]bool{},
	}
	for _, fn := range src.Funcs {
		name := src.Name(fn)
		a.names[fn], a.byName[name] = name, fn
	}
	a.findOrigins()
	for _, fn := range src.Funcs {
		if fn.Synthetic != "" && fn.Parent() == nil {
			continue // the initializer of the package's variables, which runs before any informer
		}
		if s := a.summaryOf(fn); s != noEffect && fn.Parent() == nil && token.IsExported(fn.Name()) {
			a.out.Summaries[a.names[fn]] = forImporters(*s)
		}
	}
	return a.out
}

// forImporters returns a summary without what each call replaces, since every importer pays for a fact.
func forImporters(s ir.Aliasing) *ir.Aliasing {
	s.Writes = slices.Clone(s.Writes)
	for i := range s.Writes {
		s.Writes[i].At, s.Writes[i].Callee = ir.Spot{}, ""
	}
	return &s
}

// noEffect is the summary of a function that writes nothing, and whose results are unknown.
var noEffect = &ir.Aliasing{}

// summaryOf returns the summary of one of the package's functions, or nil for a recursive call.
func (a *analysis) summaryOf(fn *ssa.Function) *ir.Aliasing {
	s, begun := a.summaries[fn]
	if !begun {
		a.summaries[fn] = nil
		s = newRun(a, fn).summarize()
		a.summaries[fn] = s
	}
	return s
}

// isTracked reports whether a value of a type can lead to part of an object.
func (a *analysis) isTracked(t types.Type) bool {
	if _, basic := t.(*types.Basic); basic {
		return false
	}
	is, ok := a.tracked[t]
	if ok {
		return is
	}
	switch u := t.Underlying().(type) {
	case *types.Basic, *types.Chan:
	case *types.Interface:
		is = !model.IsError(t) && !model.Is(t, "context", "Context")
	case *types.Struct:
		for f := range u.Fields() {
			is = is || a.isTracked(f.Type())
		}
		is = is && !model.Is(t, "github.com/go-logr/logr", "Logger") && !model.Is(t, "time", "Time")
	case *types.Array:
		is = a.isTracked(u.Elem())
	default:
		is = true
	}
	a.tracked[t] = is
	return is
}

// dynamicOf returns the name of the concrete type that t is or points to, or "".
func dynamicOf(t types.Type) ir.Dynamic {
	named := model.Named(t)
	if named == nil || named.Obj().Pkg() == nil || types.IsInterface(named) {
		return ""
	}
	return ir.Dynamic(model.Canonical(named.Obj().Pkg().Path()) + "." + named.Obj().Name())
}
