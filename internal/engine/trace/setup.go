package trace

import (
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
	Watches []Watch
	// Filters apply to every watch.
	Filters []Handler
	// Complete is set once it has been built, and Opaque if it may have watches that are not listed.
	Complete, Opaque bool
}

// A Watch is a source of events.
type Watch struct {
	At   Place
	Kind ir.TypeName // of the watched object, if known
	// Primary is set if it queues the watched object itself.
	Primary bool
	// Handlers holds its predicates and its handler. An event must pass them all.
	Handlers []Handler
}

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
