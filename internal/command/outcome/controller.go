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
}

// Changes returns the ways in which an object of the watched kind can change.
func (w Watch) Changes() trace.Changes {
	if model.LacksGeneration(w.Kind) {
		return trace.AllChanges &^ trace.GenerationChange
	}
	return trace.AllChanges &^ trace.ContentChange
}

// describeControllers lists a watch that several paths add alike only once.
func describeControllers(controllers []*trace.Controller) []Controller {
	var all []Controller
	for _, c := range controllers {
		out := Controller{At: c.At, AllSeen: c.AllSeen()}
		for _, w := range c.Watches {
			if !slices.ContainsFunc(out.Watches, func(o Watch) bool { return o.At == w.At && o.Kind == w.Kind && o.Updates == w.Updates }) {
				out.Watches = append(out.Watches, Watch{w.At, w.Kind, w.Route, w.Updates, w.Predicates})
			}
		}
		all = append(all, out)
	}
	return all
}
