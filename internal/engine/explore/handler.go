package explore

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// An event is a kind of watch event.
type event uint8

const (
	noEvent event = iota
	createEvent
	updateEvent
	events
)

// A handler is a predicate or an event handler.
type handler struct {
	drop
	funcs [events]*ir.Func
}

func (h handler) enqueues() bool {
	return h.funcs[updateEvent] != nil && h.funcs[updateEvent].Traits&ir.Enqueues != 0
}

// handlerOf reads a predicate or a handler, and runs its functions to see what they assign.
func (r *run) handlerOf(s *state, v *value, at site) handler {
	typ, literal := r.typeOf(v), r.deref(s, v)
	kind := model.Handler(typ)
	if kind == model.FilteringHandler {
		return r.handlerOf(s, r.selectField(literal, "Handler", nil), at)
	}
	var funcs [events]*value
	for e, name := range map[event]string{createEvent: "Create", updateEvent: "Update"} {
		switch {
		case kind == model.NoHandler:
			funcs[e] = &value{kind: kBound, call: &ir.Call{Name: ir.FuncName(name), Method: name, Receiver: true}, items: []*value{v}}
		case kind == model.InformerHandler && e == createEvent:
			funcs[e] = r.selectField(literal, "AddFunc", nil)
		default:
			funcs[e] = r.selectField(literal, name+"Func", nil)
		}
	}
	var h handler
	for _, e := range []event{createEvent, updateEvent} {
		if h.funcs[e] = r.functionOf(funcs[e]); h.funcs[e] != nil && r.handling == noEvent {
			r.handling = e
			r.callback(s.fork(), at, funcs[e], []*value{unknown, unknown, unknown}[:r.arity(funcs[e], h.funcs[e])])
			r.handling = noEvent
		}
	}
	create, where := h.funcs[createEvent], r.placeOf(funcs[createEvent].at)
	if create != nil && !where.IsValid() {
		where = r.placeOfFunc(create)
	}
	switch {
	case funcs[createEvent].kind == kZero && kind != model.PredicateFuncs && literal.at != nil:
		h.drop = drop{trace.IgnoresCreates, r.place(*literal.at)}
	case create != nil && rejectsAll(create):
		h.drop = drop{trace.RejectsCreates, where}
	case create != nil && h.funcs[updateEvent] != nil && where.Pos.IsValid():
		r.compareHandlers(create, h.funcs[updateEvent], where)
	}
	return h
}

func (r *run) functionOf(v *value) *ir.Func {
	switch {
	case v.kind == kClosure:
		return v.fn
	case v.kind != kBound:
		return nil
	case v.call.Method == "":
		return r.function(v.call.Name)
	}
	fn, _ := r.method(r.typeOf(v.items[0]), v.call.Method)
	return fn
}

func (r *run) arity(v *value, fn *ir.Func) int {
	if v.kind == kBound {
		return min(3, max(0, int(fn.Params)-1))
	}
	return min(3, int(fn.Params))
}

// rejectsAll reports whether a predicate returns false and does nothing else.
func rejectsAll(fn *ir.Func) bool {
	for _, b := range fn.Blocks {
		for _, in := range b.Instrs {
			switch in.Op {
			case ir.OpReturn:
				if len(in.Args) != 1 || in.Args[0] >= 0 || fn.Consts[-in.Args[0]-1] != (ir.Const{Kind: ir.ConstBool}) {
					return false
				}
			case ir.OpCall, ir.OpGo, ir.OpDefer:
				if in.Call.Model.Effect.Traits()&^ir.Cosmetic != 0 || !in.Call.Harmless {
					return false
				}
			case ir.OpSend, ir.OpMapUpdate:
				return false
			}
		}
	}
	return fn.Blocks != nil
}

// compareHandlers reports handlers that write to the API server themselves, if that for updates makes
// a write that that for creates does not.
func (r *run) compareHandlers(create, update *ir.Func, at trace.Place) {
	onCreate, onUpdate := r.writesOf(create), r.writesOf(update)
	if len(onCreate) > 0 && slices.ContainsFunc(onUpdate, func(name ir.FuncName) bool { return !slices.Contains(onCreate, name) }) {
		r.out.Watches = append(r.out.Watches, trace.Watch{
			Fault: trace.SplitHandlers, At: at, Path: []trace.Note{{At: r.placeOfFunc(update), Text: "the handler for updates"}},
		})
	}
}

// writesOf returns the functions through which one writes to the API server, directly or not.
func (r *run) writesOf(root *ir.Func) []ir.FuncName {
	var writes []ir.FuncName
	for queue, i := []*ir.Func{root}, 0; i < len(queue); i++ {
		for _, b := range queue[i].Blocks {
			for _, in := range b.Instrs {
				if in.Call != nil && in.Call.Model.Effect.Traits()&ir.WritesAPI != 0 {
					writes = appendNew(writes, in.Call.Name)
				}
			}
		}
		for name := range queue[i].References {
			if callee := r.function(name); callee != nil && callee.Traits&ir.WritesAPI != 0 {
				queue = appendNew(queue, callee)
			}
		}
	}
	return writes
}

// noteHandlerStore notes a constant that an event handler puts in one of the package's own fields.
func (r *run) noteHandlerStore(f *ir.Field, v *value) {
	if r.handling == noEvent || f == nil || !v.isConstant() || !strings.HasPrefix(string(f.Owner)+".", r.pkg.Path+".") {
		return
	}
	if r.stores[f.Key()] == nil {
		r.stores[f.Key()] = new([events][]string)
	}
	if values := &r.stores[f.Key()][r.handling]; v.kind != kZero {
		*values = appendNew(*values, fmt.Sprint(v.n, v.text))
		slices.Sort(*values)
	}
}

// noteEventFields keeps the fields that tell a create event from an update.
func (r *run) noteEventFields() {
	for field, values := range r.stores {
		if !slices.Equal(values[createEvent], values[updateEvent]) {
			r.eventFields[field] = true
		}
	}
}
