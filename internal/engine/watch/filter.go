package watch

import (
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// An argument is the predicates, options or handler that a call was given, with the memory that they refer to.
// What they do with updates depends on the watched kind, and a controller's filters cover watches that are added
// later, so they are judged once the run has ended.
type argument struct {
	state *interp.State
	at    trace.Site
	value *sym.Value
}

func argumentOf(c *interp.Call, values []*sym.Value) argument {
	return argument{c.State.Fork(), c.At, sym.NewHandle(sym.Predicates, values...)}
}

func (a argument) with(v *sym.Value) argument { return argument{a.state, a.at, v} }

// filter returns what an argument does with the updates of a kind, and the names of the predicates in it.
func (r *recorder) filter(a argument, kind ir.TypeName) (trace.Filter, []string) {
	switch v := a.value; {
	case v.Kind == sym.KindSlice || v.IsHandle(sym.Predicates):
		all, names := trace.PassAll, []string(nil)
		for _, item := range v.Items {
			f, more := r.filter(a.with(item), kind)
			all, names = all.And(f), append(names, more...)
		}
		if v.Partial {
			return trace.Filter{}, names // any of them may be missing, and others there
		}
		return all, names
	case v.IsHandle(sym.AnyPredicate):
		return r.anyOf(a.with(v.Items[0]), kind)
	case v.IsHandle(sym.NotPredicate):
		f, names := r.filter(a.with(v.Items[0]), kind)
		return f.Not(), []string{"not " + strings.Join(names, " and ")}
	case v.IsZero() && v.Type.Name == "", model.IsWatchOption(v.TypeName()), routeOf(a.state, v) != "":
		return trace.PassAll, nil
	}
	return r.single(a, kind), []string{nameOf(a.value)}
}

// anyOf is filter for the arguments of predicate.Or.
func (r *recorder) anyOf(list argument, kind ir.TypeName) (trace.Filter, []string) {
	if list.value.Kind != sym.KindSlice || list.value.Partial || len(list.value.Items) == 0 {
		return trace.Filter{}, []string{unknownPredicate}
	}
	var either trace.Filter
	var alternatives []string
	for i, item := range list.value.Items {
		f, names := r.filter(list.with(item), kind)
		if alternatives = append(alternatives, strings.Join(names, " and ")); i > 0 {
			f = either.Or(f)
		}
		either = f
	}
	return either, []string{"(" + strings.Join(alternatives, " or ") + ")"}
}

const unknownPredicate = "one that is not known"

func nameOf(predicate *sym.Value) string {
	switch typ := predicate.TypeName(); {
	case typ == "":
		return unknownPredicate
	case model.Handler(typ) == model.HandlerFuncs:
		return "handler.Funcs"
	case model.Handler(typ) == model.PredicateFuncs:
		return "predicate.Funcs"
	default:
		return strings.TrimPrefix(typ.Short(), "Typed")
	}
}

// libraryFilters holds the changes that a library's predicate passes, by the field that it compares.
var libraryFilters = map[string]trace.Changes{
	"Generation": trace.GenerationChange, "ResourceVersion": trace.AllChanges, "Labels": trace.LabelChange, "Annotations": trace.AnnotationChange,
}

// single is filter for one predicate or handler.
func (r *recorder) single(a argument, kind ir.TypeName) trace.Filter {
	typ, literal := a.value.TypeName(), a.state.Deref(a.value)
	switch onUpdate := literal.Field("UpdateFunc"); {
	case model.ComparedBy(typ) != "":
		return trace.Only(libraryFilters[model.ComparedBy(typ)])
	case model.ComparesOneAnnotation(typ):
		return trace.Filter{Drops: trace.AllChanges &^ trace.AnnotationChange}
	case typ == model.LabelSelector, typ == model.Selector && picksByMetadata(a.value):
		return trace.Filter{Passes: trace.AllChanges, Selects: true}
	case model.Handler(typ) == model.HandlerFuncs && onUpdate.IsZero():
		return trace.Only(0)
	case model.Handler(typ) == model.PredicateFuncs && onUpdate.IsZero():
		return trace.PassAll
	case model.Handler(typ) == model.PredicateFuncs:
		return r.probe(a.with(onUpdate), kind)
	}
	if fn, _ := r.Machine.Code.Method(typ, string(update)); fn != nil && fn.Predicate {
		return r.probe(a.with(method(a.value, update)), kind)
	} else if embedded := r.Machine.Code.Program.Embedded(typ); fn == nil && len(embedded) == 1 && !embedded[0].Interface {
		// type onlyEdits struct{ predicate.GenerationChangedPredicate }
		return r.single(a.with(literal.Field(embedded[0].Field).WithType(embedded[0].Type)), kind)
	}
	return trace.Filter{}
}

// picksByMetadata reports whether the function of a [model.Selector] cannot answer differently because a status,
// a generation or a finalizer has changed.
func picksByMetadata(selector *sym.Value) bool {
	return len(selector.Items) == 1 && selector.Items[0].Func != nil && selector.Items[0].Func.Traits&ir.Relevant == 0
}

// method returns a handler's method for an event, as a function value.
func method(handler *sym.Value, e event) *sym.Value {
	return &sym.Value{Kind: sym.KindBound, Call: &ir.Call{Name: ir.FuncName(e), Method: string(e), Receiver: true}, Items: []*sym.Value{handler}}
}

// routeOf returns whom one of the library's handlers, or an option of Owns, wakes. It returns "" for other values.
func routeOf(s *interp.State, v *sym.Value) trace.Route {
	switch typ := v.TypeName(); {
	case model.EnqueuesObject(typ):
		return trace.ToItself
	case v.Kind == sym.KindSymbol && v.Node.Global == model.MatchEveryOwner:
		return trace.ToOwners
	case typ == model.MapHandler:
		return trace.ToMapped
	case typ != model.OwnerHandler:
		return ""
	case s.Deref(v).Field("IsController").Kind == sym.KindTrue:
		return trace.ToController
	case len(v.Items) > 0:
		for _, option := range v.Items[len(v.Items)-1].Items {
			if option.TypeName() == model.OnlyControllerOwner {
				return trace.ToController
			}
		}
	}
	return trace.ToOwners
}
