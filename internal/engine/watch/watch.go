// Package watch runs the functions that set up controllers, and records their watches, predicates and handlers.
package watch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/kube"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// SetsUp reports whether a function builds a controller or adds a handler to an informer.
func SetsUp(fn *ir.Func) bool {
	return fn.Traits&ir.Watches != 0 && !fn.InTest() && slices.ContainsFunc(fn.Blocks, func(b ir.Block) bool {
		return slices.ContainsFunc(b.Instrs, func(in ir.Instr) bool {
			return in.Call != nil && (in.Call.Model.Effect == ir.NewBuilder || in.Call.Model.Effect == ir.AddHandler)
		})
	})
}

// Run runs such a function. It adds to the code's EventFields those that tell a create event from an update:
//
//	CreateFunc: func(event.CreateEvent) bool { r.isNew = true; return true },
//	UpdateFunc: func(event.UpdateEvent) bool { r.isNew = false; return true },
func Run(code *interp.Code, fn *ir.Func) *trace.Setup {
	m := interp.New(code, interp.Detail{Budget: interp.SmallBudget})
	r := &recorder{Model: kube.New(m, kube.Plan{}), stores: map[ir.FieldKey]map[event][]string{}}
	m.Semantics = r
	var ends []*interp.State
	if interp.Within(func() { ends = m.Run(fn, m.Start(fn)) }) != nil {
		return &trace.Setup{Stopped: true}
	}
	for _, s := range ends {
		r.Kept(s, nil, cmp.Or(s.Result, sym.Zero))
	}
	for field, by := range r.stores {
		if !slices.Equal(slices.Sorted(slices.Values(by[create])), slices.Sorted(slices.Values(by[update]))) {
			code.EventFields[field] = true
		}
	}
	return &r.setup
}

// An event is a kind of watch event, by the name of a handler's method.
type event string

const create, update event = "Create", "Update"

// A recorder is the [interp.Semantics] of such a run.
type recorder struct {
	*kube.Model
	setup trace.Setup
	// built holds the site that makes each controller.
	built []trace.Site
	// stores holds the constants that the handlers of each event put in a field.
	stores map[ir.FieldKey]map[event][]string
}

// A pass knows the event whose handler its paths are in, if any.
type pass struct {
	kube.Object
	handling event
}

func (p *pass) Fork() interp.Pass { return new(*p) }

func (r *recorder) NewPass() interp.Pass { return &pass{} }

func handling(s *interp.State) event { return s.Pass.(*pass).handling }

// Inline enters what adds watches, what may return a handler, and the handlers themselves.
func (r *recorder) Inline(c *interp.Call) (inline, ok bool) {
	makesHandler := len(c.Func.Yields) > 0 || model.Handler(c.Callee.Result.Name) != model.NoHandler
	return c.Func.Traits&ir.Watches != 0 || c.Func.Weight <= r.Machine.Budget && (handling(c.State) != "" || makesHandler), true
}

// Kept gives up on a controller whose builder is kept for later or passed to unknown code, and notes a
// constant that a handler puts in one of the package's own fields.
func (r *recorder) Kept(s *interp.State, field *ir.Field, v *sym.Value) {
	switch {
	case v.IsHandle(sym.Builder):
		r.setup.Controllers[v.N].Opaque = true
	case v.Kind == sym.KindTuple:
		for _, item := range v.Items {
			r.Kept(s, nil, item)
		}
	case handling(s) != "" && field != nil && v.IsConstant() && !v.IsZero() && strings.HasPrefix(string(field.Owner)+".", r.Machine.Code.Source.Path+"."):
		if r.stores[field.Key()] == nil {
			r.stores[field.Key()] = map[event][]string{}
		}
		by := r.stores[field.Key()]
		by[handling(s)] = trace.With(by[handling(s)], fmt.Sprint(v.N, v.Text))
	}
}

func (r *recorder) Call(c *interp.Call) ([]*interp.State, bool) {
	switch builder := c.Arg(ir.Receiver); {
	case c.Model().Effect == ir.NewSource:
		return c.State.Return(sym.NewHandle(sym.EventSource, c.Args[1:]...)), true
	case c.Model().Effect == ir.NewBuilder:
		if !slices.Contains(r.built, c.At) {
			// What is made with an error beside it is a controller already, and no builder.
			r.built, r.setup.Controllers = append(r.built, c.At), append(r.setup.Controllers, &trace.Controller{Complete: len(c.Callee.Results) > 1})
		}
		return c.Succeed(&sym.Value{Kind: sym.KindHandle, Handle: sym.Builder, N: int64(slices.Index(r.built, c.At))}), true
	case c.Model().Effect == ir.AddHandler:
		r.setup.Informers = append(r.setup.Informers, trace.Watch{At: c.At.Place(), Handlers: []trace.Handler{r.handler(c, c.Object())}})
	case builder.IsHandle(sym.Builder) && r.extend(r.setup.Controllers[builder.N], c):
		return c.State.Return(builder), true
	}
	return r.Model.Call(c)
}

// extend runs a method of a controller or its builder, and reports whether that returns the builder.
func (r *recorder) extend(controller *trace.Controller, c *interp.Call) bool {
	switch effect := c.Model().Effect; effect {
	case ir.WatchPrimary, ir.WatchOther:
		watch := trace.Watch{At: c.At.Place(), Kind: watchedKind(c.State, c.Object()), Primary: effect == ir.WatchPrimary, Handlers: r.handlers(c, c.Args[2:])}
		controller.Watches = append(controller.Watches, watch)
	case ir.EventFilter:
		controller.Filters = append(controller.Filters, r.handlers(c, c.Args[1:])...)
	case ir.WatchKind, ir.WatchSource:
		watch, handlers := trace.Watch{At: c.At.Place()}, c.Args[2:]
		if source := c.Object(); source.IsHandle(sym.EventSource) {
			watch.Kind, handlers = source.Items[0].TypeName(), slices.Concat(source.Items[1:], handlers)
		} else if effect == ir.WatchSource {
			controller.Opaque = true
			return true
		} else if model.IsSource(source.TypeName()) {
			watch.Kind = watchedKind(c.State, source)
		}
		watch.Primary, watch.Handlers = len(handlers) > 0 && model.EnqueuesObject(handlers[0].TypeName()), r.handlers(c, handlers)
		controller.Watches = append(controller.Watches, watch)
		return effect == ir.WatchSource
	case ir.Complete:
		controller.Complete = len(c.Callee.Results) == 1 // what Build returns can be given more watches
		return false
	default:
		return false
	}
	return true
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

// handlers reads the handlers and predicates among some arguments.
func (r *recorder) handlers(c *interp.Call, values []*sym.Value) []trace.Handler {
	var all []trace.Handler
	for _, v := range values {
		switch {
		case v.Kind == sym.KindSlice || v.IsHandle(sym.Predicates):
			if all = append(all, r.handlers(c, v.Items)...); v.Partial {
				all = append(all, trace.Handler{}) // for the rest
			}
		case v.IsHandle(sym.AnyPredicate):
			all = append(all, r.alternatives(c, v.Items[0]))
		case v.IsHandle(sym.NotPredicate):
			all = append(all, trace.Handler{Not: r.handlers(c, v.Items), Literal: *v.At})
		case model.FiltersOnlyUpdates(v.TypeName()):
			all = append(all, trace.Handler{Kind: model.PredicateFuncs, NoCreate: c.State.Deref(v).IsZero()})
		case !v.IsZero() || v.Type.Name != "":
			all = append(all, r.handler(c, v))
		}
	}
	return all
}

// alternatives reads the arguments of predicate.Or. If they are not all known, it says nothing of any.
func (r *recorder) alternatives(c *interp.Call, list *sym.Value) trace.Handler {
	var h trace.Handler
	for i := 0; list.Kind == sym.KindSlice && !list.Partial && i < len(list.Items); i++ {
		h.AnyOf = append(h.AnyOf, r.handlers(c, list.Items[i:i+1]))
	}
	return h
}

// handler reads a predicate or a handler, and runs its functions to see what they assign.
func (r *recorder) handler(c *interp.Call, v *sym.Value) trace.Handler {
	literal, h := c.State.Deref(v), trace.Handler{Kind: model.Handler(v.TypeName())}
	on := func(e event) *sym.Value {
		switch {
		case h.Kind == model.NoHandler:
			return &sym.Value{Kind: sym.KindBound, Call: &ir.Call{Name: ir.FuncName(e), Method: string(e), Receiver: true}, Items: []*sym.Value{v}}
		case h.Kind == model.InformerHandler && e == create:
			return literal.Field("AddFunc")
		}
		return literal.Field(string(e) + "Func")
	}
	if h.Kind == model.FilteringHandler {
		return r.handler(c, literal.Field("Handler"))
	}
	onCreate := on(create)
	h.Create, h.Update, h.NoCreate = r.try(c, onCreate, create), r.try(c, on(update), update), onCreate.IsZero()
	h.Literal, h.CreateAt = *cmp.Or(literal.At, &trace.Site{}), trace.Place{}
	if at := onCreate.At; at != nil && at.Context.IsOwn() {
		h.CreateAt = at.Place()
	}

	if h.Create != nil && !h.CreateAt.IsValid() {
		h.CreateAt = r.Machine.Code.Source.PlaceOf(h.Create)
	}
	return h
}

// try runs a handler's function for an event, and returns that function, or nil if it is not known.
func (r *recorder) try(c *interp.Call, f *sym.Value, e event) *ir.Func {
	fn, receivers := f.Func, int32(0)
	if f.Kind == sym.KindBound {
		if fn, receivers = r.Machine.Code.Func(f.Call.Name), 1; f.Call.Method != "" {
			fn, _ = r.Machine.Code.Method(f.Items[0].TypeName(), f.Call.Method)
		}
	}
	if fn != nil && handling(c.State) == "" {
		s := c.State.Fork()
		s.Pass.(*pass).handling = e
		s.Callback(c.At, f, slices.Repeat([]*sym.Value{sym.Unknown}, int(max(0, fn.Params-receivers))))
	}
	return fn
}
