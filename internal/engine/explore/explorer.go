package explore

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// An Explorer holds what the runs on one package share.
type Explorer struct {
	pkg      *ir.Package
	program  *ir.Program
	settings *settings.Settings
	locate   Locator

	declared map[ir.FuncName]*settings.Function
	funcs    map[ir.FuncName]*ir.Func
	shapes   map[ir.TypeName]*ir.Shape
	bindings map[ir.FieldKey][]ir.Target
	methods  map[string][]*ir.Func // by their own name
	values   map[ir.Signature][]*ir.Func
	// eventFields holds the fields that event handlers set according to the kind of event.
	eventFields map[ir.FieldKey]bool
	// covered holds the functions that some finished run has entered.
	covered map[ir.FuncName]bool

	out *trace.Package
}

// Package explores a package of a program.
func Package(pkg *ir.Package, program *ir.Program, s *settings.Settings, locate Locator) *trace.Package {
	e := &Explorer{
		pkg: pkg, program: program, settings: s, locate: locate, out: &trace.Package{},
		declared: map[ir.FuncName]*settings.Function{}, funcs: map[ir.FuncName]*ir.Func{},
		shapes: map[ir.TypeName]*ir.Shape{}, bindings: map[ir.FieldKey][]ir.Target{},
		eventFields: map[ir.FieldKey]bool{}, covered: map[ir.FuncName]bool{},
	}
	for i := range s.Functions {
		e.declared[ir.FuncName(s.Functions[i].Name)] = &s.Functions[i]
	}
	e.exploreWatches()
	e.exploreReconcilers()
	e.exploreDereferences()
	e.listWritten()
	return e.out
}

// protect runs f, which analyzes a function, and reports whether it ended without a panic.
func (e *Explorer) protect(fn *ir.Func, f func()) (ok bool) {
	defer func() {
		if p := recover(); p != nil {
			e.out.Crashes = append(e.out.Crashes, trace.Crash{At: e.placeOfFunc(fn), Panic: fmt.Sprint(p), Stack: string(debug.Stack())})
		}
	}()
	f()
	return true
}

func memo[K comparable, V any](cache map[K]V, key K, compute func(K) V) V {
	v, ok := cache[key]
	if !ok {
		v = compute(key)
		cache[key] = v
	}
	return v
}

func (e *Explorer) function(name ir.FuncName) *ir.Func { return memo(e.funcs, name, e.program.Func) }

func (e *Explorer) targets(field ir.FieldKey) []ir.Target {
	return memo(e.bindings, field, e.program.Targets)
}

func (e *Explorer) shapeOf(typ ir.TypeName) *ir.Shape {
	if typ == "" {
		return nil
	}
	return memo(e.shapes, typ, e.program.Shape)
}

// listWritten tells the stand-alone command which conditions this package may write, and on what.
func (e *Explorer) listWritten() {
	for _, m := range e.pkg.Mentions {
		for _, shape := range e.pkg.Shapes {
			if shape.Object && shape.Conditions != nil && owns(m.Owner, shape) {
				e.out.Written = append(e.out.Written, trace.ConditionKey{Object: string(shape.Name), Condition: m.Text})
			}
		}
	}
}

// owns reports whether code that handles a type, or any if that is empty, may be handling an object's status.
func owns(owner ir.TypeName, shape *ir.Shape) bool {
	return owner == "" || owner == shape.Name || owner == shape.Status
}

// mentioned reports whether anything in the program may write a condition on a type. Code that
// could be handling any type counts only if generic is set.
func (e *Explorer) mentioned(name string, shape *ir.Shape, generic bool) bool {
	for pkg := range e.program.Packages {
		i, _ := slices.BinarySearchFunc(pkg.Mentions, name, func(m ir.Mention, name string) int { return cmp.Compare(m.Text, name) })
		for ; i < len(pkg.Mentions) && pkg.Mentions[i].Text == name; i++ {
			owner := pkg.Mentions[i].Owner
			if owner == "" && !generic {
				continue
			}
			// A status that is no object's own may be embedded in this one's.
			if other := e.shapeOf(owner); owns(owner, shape) || other != nil && !other.Object && slices.Contains(shape.Conditions, owner.Short()) {
				return true
			}
		}
	}
	return false
}

// bumpedAnywhere reports whether anything in the program may assign a type's generation field.
func (e *Explorer) bumpedAnywhere(shape *ir.Shape) bool {
	for pkg := range e.program.Packages {
		if slices.ContainsFunc(pkg.SetsGeneration, func(owner ir.TypeName) bool {
			return owns(owner, shape) || slices.Contains(shape.Generation, owner.Short())
		}) {
			return true
		}
	}
	return false
}
