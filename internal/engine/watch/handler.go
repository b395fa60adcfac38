package watch

import (
	"cmp"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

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
			return method(v, e)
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
