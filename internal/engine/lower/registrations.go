package lower

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// findRegistrations lists the controllers whose reconciler no run on this module will find:
//
//	ctrl.NewControllerManagedBy(mgr).For(&v1.Bucket{}).Complete(managed.NewReconciler(mgr, kind))
//	service.BindControllerManager(mgr)
func (l *lowerer) findRegistrations() {
	for _, fn := range slices.DeleteFunc(slices.Clone(l.funcs), l.inTest) {
		for instr := range instructions(fn) {
			call, ok := instr.(*ssa.Call)
			if !ok {
				continue
			}
			if r := l.registration(call.Common()); r.Package != "" {
				r.In, r.Pos = l.funcName(fn), l.pos(call.Pos())
				l.out.Registrations = append(l.out.Registrations, r)
			}
		}
	}
}

func (l *lowerer) registration(c *ssa.CallCommon) ir.Registration {
	callee := calleeObject(c)
	if callee == nil || callee.Pkg() == nil || l.inModule(callee.Pkg()) {
		return ir.Registration{}
	}
	if call, args := l.call(c); call.Model.Effect == ir.Complete {
		return ir.Registration{Package: l.foreignReconciler(args[len(args)-1])}
	}
	path := model.Canonical(callee.Pkg().Path())
	if !model.Modelled(path) && slices.ContainsFunc(c.Args, func(v ssa.Value) bool { return model.IsManager(v.Type()) }) {
		return ir.Registration{Package: path, HandsOver: true}
	}
	return ir.Registration{}
}

func calleeObject(c *ssa.CallCommon) types.Object {
	if c.IsInvoke() {
		return c.Method
	} else if fn := staticCallee(c); fn != nil {
		return fn.Object()
	}
	return nil
}

// foreignReconciler returns the package of a reconciler that is certainly another module's, and wraps none
// of this one's. It returns "" for any other.
func (l *lowerer) foreignReconciler(v ssa.Value) string {
	v = unconverted(v)
	var declared types.Object
	if !types.IsInterface(v.Type()) {
		declared, _, _ = types.LookupFieldOrMethod(v.Type(), true, l.Types, "Reconcile")
	}
	if call, ok := v.(*ssa.Call); ok {
		if declared == nil {
			declared = calleeObject(call.Common())
		}
		// A wrapper goes by what it wraps: ratelimiter.NewReconciler(name, r, limiter).
		if i := slices.IndexFunc(call.Call.Args, func(arg ssa.Value) bool { return model.HasMethod(arg.Type(), "Reconcile") }); i >= 0 {
			return l.foreignReconciler(call.Call.Args[i])
		}
	}
	if declared == nil || declared.Pkg() == nil || l.inModule(declared.Pkg()) || model.IsReconcileFunc(v.Type()) {
		return ""
	}
	return model.Canonical(declared.Pkg().Path())
}

// inModule reports whether a package is the user's. Without a module, any that was lowered may be.
func (l *lowerer) inModule(pkg *types.Package) bool {
	if l.Module == "" {
		return pkg == l.Types || l.Imports.Declaring(pkg.Path()+".init") != nil
	}
	return pkg == l.Types || pkg.Path() == l.Module || strings.HasPrefix(pkg.Path(), l.Module+"/")
}
