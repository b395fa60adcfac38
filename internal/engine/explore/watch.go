package explore

import (
	"cmp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// watching is what a run has seen of how controllers are set up. It does not tell paths apart: a
// source that any path adds is there.
type watching struct {
	controllers []*controller
	informers   []source
	// handling is the event whose handler is being run, and stores the constants that handlers assign.
	handling event
	stores   map[ir.FieldKey]*[events][]string
}

type controller struct {
	at      site
	sources []source
	filters []drop
	// complete is set once it has been built, with no source that is not followed.
	complete, opaque bool
}

type source struct {
	at      site
	object  ir.TypeName
	primary bool
	drop
	// enqueues is set if its handler for updates does.
	enqueues bool
}

// A drop is where create events are lost. The zero drop admits them.
type drop struct {
	fault trace.WatchFault
	where trace.Place
}

func (e *Explorer) exploreWatches() {
	var informers []trace.Watch
	admitted := false
	for _, fn := range e.pkg.Funcs {
		if !hasEffect(fn, ir.NewBuilder) && !hasEffect(fn, ir.AddHandler) || inTest(fn) {
			continue
		}
		e.protect(fn, func() {
			r := e.newRun(plan{purpose: forWatches, budget: smallBudget})
			r.stores = map[ir.FieldKey]*[events][]string{}
			var ends []*state
			if guarded(func() { ends = r.execute(r.contextFor(site{}, fn), []*state{r.start(fn)}) }) != nil {
				admitted = true
				return
			}
			for _, s := range ends {
				r.loseBuilders([]*value{cmp.Or(s.ret, zero)})
			}
			r.noteEventFields()
			for _, c := range r.controllers {
				admitted = true
				r.judgeController(c)
			}
			for _, s := range r.informers {
				if admitted = admitted || s.fault == ""; s.fault != "" && s.enqueues {
					informers = append(informers, trace.Watch{Fault: s.fault, At: s.where})
				}
			}
		})
	}
	// An informer does not show which controller it feeds, so any in the package may be another source.
	if !admitted && len(informers) == 1 && slices.ContainsFunc(e.pkg.Entries, func(entry ir.Entry) bool { return entry.Kind == ir.KeyEntry }) {
		e.out.Watches = append(e.out.Watches, informers...)
	}
}

func hasEffect(fn *ir.Func, effect ir.Effect) bool {
	return fn.Traits&ir.Watches != 0 && slices.ContainsFunc(fn.Blocks, func(b ir.Block) bool {
		return slices.ContainsFunc(b.Instrs, func(in ir.Instr) bool { return in.Call != nil && in.Call.Model.Effect == effect })
	})
}

// judgeController reports a controller none of whose sources admits creates.
func (r *run) judgeController(c *controller) {
	if !c.complete || c.opaque {
		return
	}
	var found *trace.Watch
	for _, s := range c.sources {
		d := s.drop
		if i := slices.IndexFunc(c.filters, func(d drop) bool { return d.fault != "" }); i >= 0 && d.fault == "" {
			d = c.filters[i]
		}
		if d.fault == "" {
			return
		}
		if s.primary || len(c.sources) == 1 {
			found = &trace.Watch{Fault: d.fault, At: d.where, Kind: s.object.Short(), Path: []trace.Note{{At: r.place(s.at), Text: "the watch"}}}
			if !d.where.Pos.IsValid() {
				found.At = r.place(s.at)
			}
		}
	}
	if found != nil {
		r.out.Watches = append(r.out.Watches, *found)
	}
}

func (r *run) applyWatchEffect(c *invocation) []*state {
	s, builder := c.s, c.arg(ir.Receiver)
	switch effect := c.model.Effect; {
	case effect == ir.Predicates:
		return returning(s, &value{kind: kHandle, handle: hPredicates, items: []*value{c.object()}})
	case r.purpose != forWatches:
	case effect == ir.NewSource:
		return returning(s, &value{kind: kHandle, handle: hSource, items: c.args[1:]})
	case effect == ir.NewBuilder:
		i := slices.IndexFunc(r.controllers, func(known *controller) bool { return known.at == c.at })
		if i < 0 {
			i, r.controllers = len(r.controllers), append(r.controllers, &controller{at: c.at})
		}
		made := &value{kind: kHandle, handle: hBuilder, n: int64(i)}
		// What is made with an error beside it is a controller already, and no builder.
		r.controllers[i].complete = len(c.call.Results) > 1
		return returning(s, r.packResults(c, []*value{made}, zero))
	case effect == ir.AddHandler:
		h := r.handlerOf(s, c.object(), c.at)
		r.informers = append(r.informers, source{at: c.at, drop: h.drop, enqueues: h.enqueues()})
	case builder.isHandle(hBuilder):
		r.extend(r.controllers[builder.n], c)
		if effect != ir.Complete && effect != ir.WatchKind {
			return returning(s, builder)
		}
	}
	return returning(s, r.packResults(c, nil, zero))
}

// extend runs a method of a controller's builder.
func (r *run) extend(ctl *controller, c *invocation) {
	switch c.model.Effect {
	case ir.WatchPrimary, ir.WatchOther:
		src := source{at: c.at, object: r.typeOf(c.object()), primary: c.model.Effect == ir.WatchPrimary}
		src.drop = r.dropOf(c, c.args[2:])
		ctl.sources = append(ctl.sources, src)
	case ir.WatchKind:
		src, handlers := source{at: c.at}, c.args[2:]
		if from := c.object(); from.isHandle(hSource) {
			src.object, handlers = r.typeOf(from.items[0]), slices.Concat(from.items[1:], handlers)
		}
		src.primary = len(handlers) > 0 && model.EnqueuesObject(r.typeOf(handlers[0]))
		src.drop = r.dropOf(c, handlers)
		ctl.sources = append(ctl.sources, src)
	case ir.EventFilter:
		ctl.filters = append(ctl.filters, r.dropOf(c, c.args[1:]))
	case ir.WatchSource:
		ctl.opaque = true
	case ir.Complete:
		// What Build returns can be given more watches.
		ctl.complete = len(c.call.Results) == 1
	}
}

// dropOf returns where create events are lost, if they must pass all the given handlers and predicates.
func (r *run) dropOf(c *invocation, handlers []*value) drop {
	var found drop
	for _, v := range handlers {
		var d drop
		if v.kind == kSlice || v.isHandle(hPredicates) {
			d = r.dropOf(c, v.items)
		} else if v.kind != kZero || v.typ.Name != "" {
			d = r.handlerOf(c.s, v, c.at).drop
		}
		if d.fault != "" {
			found = d
		}
	}
	return found
}

// loseBuilders gives up on the controllers whose builders are passed to code that is not followed,
// or are kept for later.
func (r *run) loseBuilders(args []*value) {
	for _, v := range args {
		if v.isHandle(hBuilder) {
			r.controllers[v.n].opaque = true
		} else if v.kind == kTuple {
			r.loseBuilders(v.items)
		}
	}
}

func handlerType(t ir.Type) bool { return model.Handler(t.Name) != model.NoHandler }
