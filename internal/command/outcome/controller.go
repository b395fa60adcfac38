package outcome

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A Controller is the part of a [trace.Controller] that the command shows.
type Controller struct {
	At      trace.Place
	AllSeen bool
	Watches []Watch
}

// A Watch is the part of a [trace.Watch] that the command shows.
type Watch struct {
	At         trace.Place
	Kind       ir.TypeName
	Route      trace.Route
	Updates    trace.Filter
	Predicates []string
	// Uncontrolled is set if it follows a controller's reference, which the objects do not get.
	Uncontrolled bool
}

// Changes returns the ways in which an object of the watched kind can change.
func (w Watch) Changes() trace.Changes {
	if model.LacksGeneration(w.Kind) {
		return trace.AllChanges &^ trace.GenerationChange
	}
	return trace.AllChanges &^ trace.ContentChange
}

// describeControllers lists a watch that several paths add alike only once.
func describeControllers(pkg *trace.Package, r *trace.Reconciler) []Controller {
	var all []Controller
	for _, c := range pkg.ControllersOf(r) {
		out, uncontrolled := Controller{At: c.At, AllSeen: c.AllSeen()}, pkg.Uncontrolled(c)
		for _, w := range c.Watches {
			if !slices.ContainsFunc(out.Watches, func(o Watch) bool { return o.At == w.At && o.Kind == w.Kind && o.Updates == w.Updates }) {
				idle := slices.ContainsFunc(uncontrolled, func(u trace.Uncontrolled) bool { return u.Watch.Kind == w.Kind })
				out.Watches = append(out.Watches, Watch{w.At, w.Kind, w.Route, w.Updates, w.Predicates, idle})
			}
		}
		all = append(all, out)
	}
	return all
}
