package watch

import (
	"cmp"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A controller is one that a run is building.
type controller struct {
	*trace.Controller
	at trace.Site
	// sources has an element for each of the Watches.
	sources []source
	filters []argument
}

// A source is what a watch was given.
type source struct {
	argument
	// covered is set if the controller's filters apply to it.
	covered bool
}

// begin runs a call that makes a controller or its builder.
func (r *recorder) begin(c *interp.Call) *sym.Value {
	i := slices.IndexFunc(r.controllers, func(b *controller) bool { return b.at == c.At })
	if i < 0 {
		made := &controller{Controller: &trace.Controller{At: c.At.Place()}, at: c.At}
		// What is made with an error beside it is a controller already, and no builder.
		if len(c.Callee.Results) > 1 {
			made.Complete = true
			r.give(made, c.State.Deref(c.Args[len(c.Args)-1]).Field("Reconciler"))
		}
		i, r.controllers, r.setup.Controllers = len(r.controllers), append(r.controllers, made), append(r.setup.Controllers, made.Controller)
	}
	return &sym.Value{Kind: sym.KindHandle, Handle: sym.Builder, N: int64(i)}
}

// give notes the reconciler that a controller runs.
func (r *recorder) give(to *controller, reconciler *sym.Value) {
	if reconciler.TypeName() == model.ObjectAdapter && len(reconciler.Items) > 0 {
		reconciler = reconciler.Items[len(reconciler.Items)-1]
	}
	fn := reconciler.Func
	if reconciler.Kind == sym.KindBound {
		fn = r.Machine.Code.Func(reconciler.Call.Name)
	} else if fn == nil {
		fn, _ = r.Machine.Code.Method(reconciler.TypeName(), "Reconcile")
	}
	if to.Built = true; fn != nil {
		to.Reconciler = fn.Short
	} else {
		to.Wrapped = !slices.ContainsFunc(r.parameters, reconciler.Is)
	}
}

// extend runs a method of a controller or its builder, and reports whether that returns the builder.
func (r *recorder) extend(to *controller, c *interp.Call) bool {
	switch effect := c.Model().Effect; effect {
	case ir.WatchPrimary, ir.WatchOther:
		watch := trace.Watch{Kind: watchedKind(c.State, c.Object()), Primary: effect == ir.WatchPrimary, Owns: strings.HasSuffix(string(c.Callee.Name), ".Owns")}
		r.add(to, c, watch, c.Args[2:], true)
	case ir.EventFilter:
		to.Filters, to.filters = append(to.Filters, r.handlers(c, c.Args[1:])...), append(to.filters, argumentOf(c, c.Args[1:]))
	case ir.WatchKind, ir.WatchSource:
		watch, handlers := trace.Watch{}, c.Args[2:]
		if source := c.Object(); source.IsHandle(sym.EventSource) {
			watch.Kind, handlers = source.Items[0].TypeName(), slices.Concat(source.Items[1:], handlers)
		} else if effect == ir.WatchSource {
			to.Opaque = true
			return true
		} else if model.IsSource(source.TypeName()) {
			watch.Kind = watchedKind(c.State, source)
		}
		watch.Primary = len(handlers) > 0 && model.EnqueuesObject(handlers[0].TypeName())
		// From v0.18, where a source holds its own handler, the builder's filters leave a raw source alone.
		r.add(to, c, watch, handlers, effect == ir.WatchSource && len(c.Args) > 2)
		return effect == ir.WatchSource
	case ir.Complete:
		to.Complete = len(c.Callee.Results) == 1 // what Build returns can be given more watches
		r.give(to, c.Object())
		return !to.Complete
	default:
		return false
	}
	return true
}

// add adds a watch, given its handler, predicates and options.
func (r *recorder) add(to *controller, c *interp.Call, w trace.Watch, values []*sym.Value, covered bool) {
	w.At, w.Handlers, w.Route = c.At.Place(), r.handlers(c, values), trace.ToMapped
	switch {
	case w.Primary:
		w.Route = trace.ToItself
	case w.Owns && len(values) == 1:
		w.Route = ownsRoute(c.State, values[0])
	case len(values) > 0:
		w.Route = cmp.Or(routeOf(c.State, values[0]), w.Route)
	}
	if last := len(values) - 1; covered && last >= 0 {
		values = append(slices.Clone(values[:last]), inEffect(values[last]))
	}
	to.Watches, to.sources = append(to.Watches, w), append(to.sources, source{argumentOf(c, values), covered})
}

// inEffect returns a builder's options without those that a later one replaces, as each WithPredicates does.
func inEffect(options *sym.Value) *sym.Value {
	if options.Kind != sym.KindSlice {
		return options
	}
	out, replaced := options.Clone(), false
	out.Items = nil
	for _, option := range slices.Backward(options.Items) {
		if !replaced || !option.IsHandle(sym.Predicates) {
			out.Items = slices.Insert(out.Items, 0, option)
		}
		replaced = replaced || option.IsHandle(sym.Predicates)
	}
	return out
}

// ownsRoute returns whom Owns wakes, given its options. One that is not known may be MatchEveryOwner.
func ownsRoute(s *interp.State, options *sym.Value) trace.Route {
	widens := func(v *sym.Value) bool {
		return routeOf(s, v) == trace.ToOwners || v.Kind != sym.KindHandle && !model.IsWatchOption(v.TypeName())
	}
	if options.IsZero() || options.Kind == sym.KindSlice && !options.Partial && !slices.ContainsFunc(options.Items, widens) {
		return trace.ToController
	}
	return trace.ToOwners
}

// watchedKind returns the type of an object that is watched, which older versions wrap in a source:
//
//	Watches(&source.Kind{Type: &corev1.Secret{}}, handler)
func watchedKind(s *interp.State, v *sym.Value) ir.TypeName {
	if model.IsSource(v.TypeName()) {
		v = s.Deref(v).Field("Type")
	}
	return v.TypeName()
}

// finish works out what each watch does with updates.
func (r *recorder) finish(c *controller) {
	for i, source := range c.sources {
		w := &c.Watches[i]
		w.Updates, w.Predicates = r.filter(source.argument, w.Kind)
		if w.Shared = trace.PassAll; !source.covered {
			continue
		}
		for _, shared := range c.filters {
			f, names := r.filter(shared, w.Kind)
			w.Updates, w.Shared, w.Predicates = w.Updates.And(f), w.Shared.And(f), trace.Union(w.Predicates, names)
		}
	}
}

// addsWatchesUnseen reports whether the run has passed over a function that adds a watch:
//
//	go func() { waitForCRD(); c.Watch(source) }()
func (r *recorder) addsWatchesUnseen() bool {
	for _, ctx := range r.Machine.Trace.Contexts {
		for name := range ctx.Func.References {
			if fn := r.Machine.Code.Func(name); fn != nil && !r.Machine.Entered[name] && fn.Traits&ir.Watches != 0 {
				return true
			}
		}
	}
	return leftLoop(r.Machine.Trace.Contexts)
}

// leftLoop reports whether a loop that may add watches was left before it had run for all its elements.
func leftLoop(contexts []*trace.Context) bool {
	return slices.ContainsFunc(contexts, func(ctx *trace.Context) bool { return ctx.Unsettled && ctx.Func.Traits&ir.Watches != 0 })
}
