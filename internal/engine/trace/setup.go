package trace

import (
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// A Setup is what one function does to have events delivered. It does not tell paths apart: a watch
// that any path adds is there.
type Setup struct {
	Controllers []*Controller
	// Informers holds a watch for each handler that is added to an informer.
	Informers []Watch
	// Stopped is set if a limit ended the run, so that more may be missing.
	Stopped bool
}

// A Controller is one of controller-runtime's.
type Controller struct {
	At      Place
	Watches []Watch
	// Filters are those of WithEventFilter. Each watch that they cover has them in its Updates and Predicates.
	Filters []Handler
	// Built is set once it has been given its reconciler, and Complete if no watch could be added after that.
	Built, Complete bool
	// Opaque is set if it may have watches that are not listed, or a source that is no watch, such as a channel.
	Opaque bool
	// Reconciler is the function that it runs, as in [Reconciler.Name], or "" if that is not known.
	Reconciler string
	// Wrapped is set if it runs what a call has made, which may be a wrapper that asks for passes of its own.
	Wrapped bool
}

// AllSeen reports whether all the controller's sources are known, each with the kind that it watches.
func (c *Controller) AllSeen() bool {
	return c.Built && !c.Opaque && len(c.Watches) > 0 && !slices.ContainsFunc(c.Watches, func(w Watch) bool { return w.Kind == "" || model.HoldsAnyKind(w.Kind) })
}

// Wraps reports whether the controller may run a reconciler inside another, which can change how passes are retried.
func (c *Controller) Wraps(r *Reconciler) bool {
	return c.Wrapped || c.Reconciler != "" && c.Reconciler != r.Name
}

// On returns the watches on a kind.
func (c *Controller) On(kind ir.TypeName) []Watch {
	var found []Watch
	for _, w := range c.Watches {
		if model.SameKind(w.Kind, kind) {
			found = append(found, w)
		}
	}
	return found
}

// WakesItself says whether an update of an object of a kind starts a pass for that same object.
func (c *Controller) WakesItself(kind ir.TypeName, change Changes) Truth {
	if change&AnnotationChange != 0 && model.AnnotationsRaiseGeneration(kind) {
		change |= GenerationChange
	}
	truth := No
	for _, w := range c.On(kind) {
		switch passing := w.Updates.Passing(change); {
		case passing == Yes && w.Route == ToItself:
			return Yes
		case passing != No && w.Route != ToController && w.Route != ToOwners:
			truth = Maybe
		}
	}
	if !c.AllSeen() {
		return Maybe
	}
	return truth
}

// ControllersOf returns the controllers that the package builds with a reconciler. One whose reconciler is not
// known counts if it is for the primary of that reconciler and of no other.
func (p *Package) ControllersOf(r *Reconciler) []*Controller {
	if r.Framework != ControllerRuntime && r.Framework != OperatorPkg && r.Framework != Crossplane {
		return nil
	}
	var named, byKind []*Controller
	for _, setup := range p.Setups {
		for _, c := range setup.Controllers {
			isFor := slices.ContainsFunc(c.On(ir.TypeName(r.Primary)), func(w Watch) bool { return w.Route == ToItself })
			switch {
			case !c.Built:
			case c.Reconciler == r.Name && (isFor || !p.hasRival(r, func(o *Reconciler) bool { return o.Name == r.Name })):
				named = append(named, c)
			case isFor && !slices.ContainsFunc(p.Reconcilers, func(o *Reconciler) bool { return o.Name == c.Reconciler }):
				byKind = append(byKind, c)
			}
		}
	}
	if named != nil || p.hasRival(r, func(o *Reconciler) bool { return o.Primary == r.Primary && strings.HasSuffix(o.Name, ".Reconcile") }) {
		return named
	}
	return byKind
}

func (p *Package) hasRival(r *Reconciler, like func(*Reconciler) bool) bool {
	return slices.ContainsFunc(p.Reconcilers, func(o *Reconciler) bool { return o != r && like(o) })
}

// WakesItself says whether a reconciler's own update of its primary starts another pass. It is Maybe if no
// controller is seen to run it, or if those that do disagree.
func (p *Package) WakesItself(r *Reconciler, change Changes) Truth {
	truth := Maybe
	for i, c := range p.ControllersOf(r) {
		one := c.WakesItself(ir.TypeName(r.Primary), change)
		if i > 0 && one != truth {
			return Maybe
		}
		truth = one
	}
	return truth
}

// A Watch is a source of events.
type Watch struct {
	At   Place
	Kind ir.TypeName // of the watched object, if known
	// Primary is set if it queues the watched object itself.
	Primary bool
	Route   Route
	// Owns is set if the builder's method of that name made it.
	Owns bool
	// Handlers holds its own predicates and its handler. An event must pass them all.
	Handlers []Handler
	// Updates is what those do with updates, together with the controller's filters that cover it. Predicates
	// names them all. Neither is set for an informer's handler.
	Updates    Filter
	Predicates []string
	// Shared is what the controller's filters alone do, or [PassAll].
	Shared Filter
}

// A Route says for which objects a watch asks for a pass. The values are published in JSON.
type Route string

// The routes.
const (
	ToItself     Route = "itself"
	ToController Route = "controller" // the owner whose reference says that it is the controller
	ToOwners     Route = "owners"
	ToMapped     Route = "mapped" // those that a function or a handler of the project's picks
)

// A Handler is a predicate or an event handler.
type Handler struct {
	Kind model.HandlerKind
	// Literal is where a struct of functions is declared.
	Literal Site
	// Create and Update are its functions for those events, or nil if they are missing or not known.
	Create, Update *ir.Func
	// CreateAt is where Create is assigned or declared, and NoCreate is set if it is certainly missing.
	CreateAt Place
	NoCreate bool
	// AnyOf is set for predicate.Or. An event must pass all the predicates of one alternative.
	AnyOf [][]Handler
	// Not is set for predicate.Not. An event must fail one of these.
	Not []Handler
}
