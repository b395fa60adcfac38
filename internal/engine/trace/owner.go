package trace

import (
	"maps"
	"slices"
	"sync"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// An Uncontrolled is a watch that follows only a controller's reference, on a kind whose objects get a plain one:
//
//	controllerutil.SetOwnerReference(w, child, scheme)
//
// So none of their events reaches the owner.
type Uncontrolled struct {
	Watch      Watch
	Owner      ir.TypeName
	References References
}

// Uncontrolled returns the watches of a controller that no child's reference lets through.
func (p *Package) Uncontrolled(c *Controller) []Uncontrolled {
	i := slices.IndexFunc(c.Watches, func(w Watch) bool { return w.Primary })
	if !c.AllSeen() || i < 0 {
		return nil
	}
	var found []Uncontrolled
	owner := c.Watches[i].Kind
	callers := sync.OnceValue(func() map[ir.FuncName][]ir.TypeName { return p.onlyOthersCall(c) })
	// What only another reconciler does is its own affair, unless it names this kind of owner and is for another.
	isOthers := func(ref ir.OwnerReference) bool {
		return len(callers()[ref.In]) > 0 && (ref.Owner == "" || slices.Contains(callers()[ref.In], owner))
	}
	for _, w := range c.Watches {
		otherRoute := func(other Watch) bool { return other.Route != ToController }
		if w.Route != ToController || slices.ContainsFunc(c.On(w.Kind), otherRoute) {
			continue
		}
		if len(p.referencesTo(owner, w.Kind, func(ir.OwnerReference) bool { return false }).Plain) == 0 {
			continue // as for most, which spares looking for callers
		}
		if refs := p.referencesTo(owner, w.Kind, isOthers); len(refs.Plain) > 0 && !refs.Controls {
			found = append(found, Uncontrolled{w, owner, refs})
		}
	}
	return found
}

// withoutUncontrolled returns a copy of a controller that lacks the watches which never wake the owner.
func (p *Package) withoutUncontrolled(c *Controller) *Controller {
	live := *c
	for _, u := range p.Uncontrolled(c) {
		live.Watches = slices.DeleteFunc(slices.Clone(live.Watches), func(w Watch) bool { return w.Kind == u.Watch.Kind })
	}
	return &live
}

// References are those that a package and its imports give the objects of one kind.
type References struct {
	// Plain are the places that certainly make one to the owner, and no controller's.
	Plain []Place
	// Controls is set if the owner may be made the controller of one, and Rival if another kind may.
	Controls, Rival bool
}

func (p *Package) referencesTo(owner, child ir.TypeName, isOthers func(ir.OwnerReference) bool) References {
	var refs References
	for in := range p.Program.Packages {
		for _, ref := range in.Owners {
			switch fn := p.Program.Func(ref.In); {
			case ref.Child != child && ref.Child != "" || fn == nil:
			case ref.Controller && ref.Owner != owner && ref.Owner != "":
				refs.Rival = true
			case isOthers(ref):
			case ref.Controller:
				refs.Controls = true
			case ref.Owner == owner && ref.Child == child:
				refs.Plain = With(refs.Plain, p.Source.PlaceIn(fn, ref.Pos))
			}
		}
	}
	return refs
}

// onlyOthersCall returns the functions that a controller's reconciler is not seen to call, each with the primaries
// of the package's reconcilers that do.
func (p *Package) onlyOthersCall(c *Controller) map[ir.FuncName][]ir.TypeName {
	own, others := map[ir.FuncName]bool{}, map[ir.FuncName][]ir.TypeName{}
	for _, r := range p.Reconcilers {
		called := calledBy(p.Program, r)
		if slices.Contains(p.ControllersOf(r), c) {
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
func calledBy(program *ir.Program, r *Reconciler) map[ir.FuncName]bool {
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
