package entry

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/lower"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// findRegistrations lists the controllers whose reconciler no run on this module will find:
//
//	ctrl.NewControllerManagedBy(mgr).For(&v1.Bucket{}).Complete(library.NewReconciler(mgr, kind))
//	service.BindControllerManager(mgr)
func (l *finder) findRegistrations() {
	for _, fn := range slices.DeleteFunc(slices.Clone(l.Funcs), l.InTest) {
		for instr := range lower.Instructions(fn) {
			call, ok := instr.(*ssa.Call)
			if !ok {
				continue
			}
			if r := l.registration(fn, call.Common()); r.Package != "" {
				r.In, r.Pos = l.FuncName(fn), l.Pos(call.Pos())
				l.Out.Registrations = append(l.Out.Registrations, r)
			}
		}
	}
}

func (l *finder) registration(fn *ssa.Function, c *ssa.CallCommon) ir.Registration {
	callee := lower.CalleeObject(c)
	if callee == nil || callee.Pkg() == nil || l.inModule(callee.Pkg()) {
		return ir.Registration{}
	}
	if call, args := l.Call(c); call.Model.Effect == ir.Complete {
		path := l.foreignPackage(unwrapped(args[len(args)-1], "Reconcile"), "Reconcile")
		if model.IsManagedReconciler(path) {
			return l.managedRegistration(fn, path)
		}
		return ir.Registration{Package: path}
	}
	path := model.Canonical(callee.Pkg().Path())
	if !model.Modelled(path) && !model.IsManagedReconciler(path) && slices.ContainsFunc(c.Args, func(v ssa.Value) bool { return model.IsManager(v.Type()) }) {
		return ir.Registration{Package: path, HandsOver: true}
	}
	return ir.Registration{}
}

// unwrapped returns what a wrapper wraps, which has the same method: ratelimiter.NewReconciler(name, r, limiter).
func unwrapped(v ssa.Value, method string) ssa.Value {
	v = lower.Unconverted(v)
	if call, ok := v.(*ssa.Call); ok {
		if i := slices.IndexFunc(call.Call.Args, func(arg ssa.Value) bool { return model.HasMethod(arg.Type(), method) }); i >= 0 {
			return unwrapped(call.Call.Args[i], method)
		}
	}
	return v
}

// foreignPackage returns the package that has a value's method, if that is certainly another module's, or else "".
func (l *finder) foreignPackage(v ssa.Value, method string) string {
	var declared types.Object
	if !types.IsInterface(v.Type()) {
		declared, _, _ = types.LookupFieldOrMethod(v.Type(), true, l.Types, method)
	}
	if call, ok := v.(*ssa.Call); ok && declared == nil {
		declared = lower.CalleeObject(call.Common())
	}
	if declared == nil || declared.Pkg() == nil || l.inModule(declared.Pkg()) || model.IsReconcileFunc(v.Type()) {
		return ""
	}
	return model.Canonical(declared.Pkg().Path())
}

// managedRegistration is for a function that registers Crossplane's managed reconciler. A connector of this
// module's is listed where it is declared, if its kind can be told.
func (l *finder) managedRegistration(fn *ssa.Function, library string) ir.Registration {
	path, found := l.foreignConnector(fn)
	switch {
	case path != "":
		return ir.Registration{Package: path, Connects: true}
	case found && !slices.ContainsFunc(l.Funcs, func(fn *ssa.Function) bool { return fn.Name() == "Connect" && !l.InTest(fn) }):
		return ir.Registration{}
	}
	return ir.Registration{Package: library}
}

// inModule reports whether a package is the user's. Without a module, any that was lowered may be.
func (l *finder) inModule(pkg *types.Package) bool {
	if l.Module == "" {
		return pkg == l.Types || l.Imports.Declaring(pkg.Path()+".init") != nil
	}
	return pkg == l.Types || pkg.Path() == l.Module || strings.HasPrefix(pkg.Path(), l.Module+"/")
}
