package watch

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// notController reports a call of Owns that no child's reference lets through:
//
//	controllerutil.SetOwnerReference(w, child, scheme)
func notController(f *fix.Fixer, c *trace.Controller) []report.Finding {
	i := slices.IndexFunc(c.Watches, func(w trace.Watch) bool { return w.Primary })
	if !c.AllSeen() || i < 0 {
		return nil
	}
	var findings []report.Finding
	owner := c.Watches[i].Kind
	callers := sync.OnceValue(func() map[ir.FuncName][]ir.TypeName { return onlyOthersCall(f.Engine, c) })
	// What only another reconciler does is its own affair, unless it names this kind of owner and is for another.
	isOthers := func(ref ir.OwnerReference) bool {
		return len(callers()[ref.In]) > 0 && (ref.Owner == "" || slices.Contains(callers()[ref.In], owner))
	}
	for _, w := range c.Watches {
		otherRoute := func(other trace.Watch) bool { return other.Route != trace.ToController }
		if w.Route != trace.ToController || slices.ContainsFunc(c.On(w.Kind), otherRoute) {
			continue
		}
		if len(referencesTo(f.Engine, owner, w.Kind, func(ir.OwnerReference) bool { return false }).plain) == 0 {
			continue // as for most, which spares looking for callers
		}
		refs := referencesTo(f.Engine, owner, w.Kind, isOthers)
		if len(refs.plain) == 0 || refs.controls {
			continue
		}
		found := report.Finding{
			ID: catalog.WatchNotController, At: w.At, Subject: w.Kind.Short(), Fixes: mendOwner(f, w, refs),
			Message: fmt.Sprintf("this watch follows only a controller's reference, and each %s gets a plain owner reference, so its changes never wake the %s", w.Kind.Short(), owner.Short()),
		}
		for _, at := range refs.plain {
			found.Path = append(found.Path, trace.Note{At: at, Text: "the reference is made here"})
		}
		findings = append(findings, found)
	}
	return findings
}

// references are those that a package and its imports give the objects of one kind.
type references struct {
	// plain are the places that certainly make one to the owner, and no controller's.
	plain []trace.Place
	// controls is set if the owner may be made the controller of one, and rival if another kind may.
	controls, rival bool
}

func referencesTo(pkg *trace.Package, owner, child ir.TypeName, isOthers func(ir.OwnerReference) bool) references {
	var refs references
	for in := range pkg.Program.Packages {
		for _, ref := range in.Owners {
			switch fn := pkg.Program.Func(ref.In); {
			case ref.Child != child && ref.Child != "" || fn == nil:
			case ref.Controller && ref.Owner != owner && ref.Owner != "":
				refs.rival = true
			case isOthers(ref):
			case ref.Controller:
				refs.controls = true
			case ref.Owner == owner && ref.Child == child:
				refs.plain = trace.With(refs.plain, pkg.Source.PlaceIn(fn, ref.Pos))
			}
		}
	}
	return refs
}

// onlyOthersCall returns the functions that a controller's reconciler is not seen to call, each with the primaries
// of the package's reconcilers that do.
func onlyOthersCall(pkg *trace.Package, c *trace.Controller) map[ir.FuncName][]ir.TypeName {
	own, others := map[ir.FuncName]bool{}, map[ir.FuncName][]ir.TypeName{}
	for _, r := range pkg.Reconcilers {
		called := calledBy(pkg.Program, r)
		if slices.Contains(pkg.ControllersOf(r), c) {
			maps.Copy(own, called)
			continue
		}
		for name := range called {
			others[name] = append(others[name], ir.TypeName(r.Primary))
		}
	}
	if len(own) == 0 {
		return nil // which reconciler it runs is not known
	}
	maps.DeleteFunc(others, func(name ir.FuncName, _ []ir.TypeName) bool { return own[name] })
	return others
}

// calledBy returns the functions that a reconciler has entered, and those that they refer to, directly or not.
func calledBy(program *ir.Program, r *trace.Reconciler) map[ir.FuncName]bool {
	seen := map[ir.FuncName]bool{}
	var visit func(*ir.Func)
	visit = func(fn *ir.Func) {
		if fn != nil && !seen[fn.Name] {
			seen[fn.Name] = true
			for name := range fn.References {
				visit(program.Func(name))
			}
		}
	}
	for _, ctx := range r.Contexts {
		visit(ctx.Func)
	}
	return seen
}
