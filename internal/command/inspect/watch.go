package inspect

import (
	"cmp"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/command/display"
	"github.com/reconcilelint/reconcilelint/internal/command/outcome"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// toNothing is the route of a watch that follows a reference which the objects do not get. It is published in JSON.
const toNothing trace.Route = "nothing"

func routeOf(w outcome.Watch) trace.Route {
	if w.Uncontrolled {
		return toNothing
	}
	return w.Route
}

var routes = map[trace.Route]string{
	toNothing: "wakes nothing",

	trace.ToItself: "wakes itself", trace.ToController: "wakes its controller", trace.ToOwners: "wakes its owners", trace.ToMapped: "wakes what its handler picks",
}

// watches has a row for each watch of a controller, and one for those that may be missing.
func (v view) watches(c outcome.Controller) [][]display.Cell {
	var rows [][]display.Cell
	for _, w := range c.Watches {
		text := updatesText(w)
		if len(w.Predicates) > 0 {
			text += ", by " + strings.Join(w.Predicates, " and ")
		}
		route := display.Cell{Text: routes[routeOf(w)]}
		if w.Uncontrolled {
			route.Ink, text = display.Yellow, "the objects get no controller's reference"
		}
		rows = append(rows, []display.Cell{{Text: cmp.Or(w.Kind.Short(), unknown)}, route, {Text: v.note(text, v.At, w.At)}})
	}
	if !c.AllSeen {
		rows = append(rows, []display.Cell{{Text: unknown}, {Text: ""}, {Text: v.note("not all of its sources are known", v.At, c.At)}})
	}
	return rows
}

// updatesText says which updates a watch passes.
func updatesText(w outcome.Watch) string {
	passes, drops := updatesOf(w)
	maybe, text := w.Changes()&^(passes|drops), ""
	switch {
	case passes == w.Changes():
		text = "every update"
	case drops == w.Changes():
		return "no update"
	case maybe == w.Changes():
		return "updates not known"
	case maybe == 0:
		text = "updates of " + passes.String()
	case passes == 0:
		text = "perhaps updates of " + maybe.String()
	default:
		text = "updates of " + passes.String() + "; perhaps of " + maybe.String()
	}
	if w.Updates.Selects {
		text += " of some objects"
	}
	return text
}

// updatesOf returns what a watch passes and drops, of the changes that its kind can have.
func updatesOf(w outcome.Watch) (passes, drops trace.Changes) {
	return w.Updates.Passes & w.Changes(), w.Updates.Drops & w.Changes()
}
