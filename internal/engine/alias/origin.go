package alias

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// origins is what a package as a whole shows of where informers' objects enter its code.
type origins struct {
	// handlers are the functions that are registered for events, with what is likely of their objects.
	handlers map[*ssa.Function]ir.Dynamic
	// narrowListers are the interfaces that a lister is converted to.
	narrowListers map[types.Type]bool
	// ownStores are the fields and variables with a store that the package makes or fills itself.
	ownStores map[any]bool
	// dynamic is set if the package calls the dynamic client, whose informers hold unstructured objects.
	dynamic bool
	// implementers caches [analysis.implementations].
	implementers map[types.Type][]ir.Target
}

func (a *analysis) findOrigins() {
	a.origins = origins{
		handlers: map[*ssa.Function]ir.Dynamic{}, narrowListers: map[types.Type]bool{},
		ownStores: map[any]bool{}, implementers: map[types.Type][]ir.Target{},
	}
	for _, fn := range a.Funcs {
		for _, b := range fn.Blocks {
			for _, instr := range b.Instrs {
				a.noteOrigin(instr)
			}
		}
	}
}

func (a *analysis) noteOrigin(instr ssa.Instruction) {
	switch in := instr.(type) {
	case *ssa.Store:
		// cache.ResourceEventHandlerFuncs{AddFunc: c.add}
		if field, ok := in.Addr.(*ssa.FieldAddr); ok && isFunction(in.Val.Type()) && model.HoldsHandlers(field.X.Type()) {
			a.addHandlers(in.Val, in)
		}
		if a.isMadeStore(in.Val) {
			a.ownStores[variableAt(in.Addr)] = true
		}
	case *ssa.ChangeType:
		// handler.EnqueueRequestsFromMapFunc(r.podsOf)
		if isFunction(in.Type()) && model.IsMapFunc(in.Type()) {
			a.addHandlers(in.X, in)
		}
	case *ssa.ChangeInterface:
		a.noteNarrowed(in.X.Type(), in.Type())
	case *ssa.MakeInterface:
		// informer.AddEventHandler(&podHandler{})
		if _, named := in.Type().(*types.Named); named {
			for _, method := range model.HandlerMethods(in.Type()) {
				if fn := a.byName[ir.FuncName(dynamicOf(in.X.Type()))+ir.FuncName("."+method)]; fn != nil {
					a.handlers[fn] = likelyIn(in.Parent())
				}
			}
		}
	case *ssa.Call:
		switch known := a.calleeOf(&in.Call); {
		case known == nil:
		case model.TakesHandler(known.Callee) && len(in.Call.Args) > 0:
			a.addHandlers(in.Call.Args[len(in.Call.Args)-1], in)
		case model.IsDynamicClient(known.Callee):
			a.dynamic = true
		case model.FillsStore(known.Callee):
			a.ownStores[variableOf(in.Call.Value)] = true
		}
	}
}

func isFunction(t types.Type) bool {
	_, ok := t.Underlying().(*types.Signature)
	return ok
}

// noteNarrowed finds a project's interface for the part of a lister that it needs:
//
//	type podGetter interface{ Get(name string) (*corev1.Pod, error) }
func (a *analysis) noteNarrowed(from, to types.Type) {
	if named := model.Named(to); named != nil && named.Obj().Pkg() == a.Types && model.IsLister(from) {
		a.narrowListers[to] = true
	}
}

func (a *analysis) addHandlers(v ssa.Value, at ssa.Instruction) {
	sig, ok := v.Type().Underlying().(*types.Signature)
	if !ok {
		return
	}
	for _, target := range a.Targets(v) {
		if fn := a.byName[target.Func]; fn != nil {
			a.handlers[fn] = likelyIn(at.Parent())
		} else if target.Func != "" {
			a.addImportedHandler(target, sig, at)
		}
	}
}

// addImportedHandler records the writes of another package's function where it is registered, since its own package
// cannot know that it is a handler.
func (a *analysis) addImportedHandler(target ir.Target, sig *types.Signature, at ssa.Instruction) {
	s := a.summaryNamed(target.Func)
	if conversion, ok := at.(*ssa.ChangeType); ok {
		users := *conversion.Referrers()
		i := slices.IndexFunc(users, func(user ssa.Instruction) bool { return user.Pos().IsValid() })
		if i < 0 {
			return
		}
		at = users[i]
	}
	if s == nil || !at.Pos().IsValid() {
		return
	}
	_, isCall := at.(*ssa.Call)
	spot := ir.Spot{In: a.names[at.Parent()], Pos: a.Pos(at.Pos()), Call: isCall}
	for _, w := range s.Writes {
		i := int(w.To.Index)
		if target.Bound {
			i--
		}
		if i >= 0 && i < sig.Params().Len() && len(w.Needs) == 0 && writesEventObject(&w, sig.Params().At(i).Type(), likelyIn(at.Parent())) {
			w.At, w.Callee = spot, ir.TypeName(target.Func).Short()
			a.record(ir.CacheWrite{Mutation: w, Source: ir.Source{Via: ir.ViaEvent, At: spot}, Got: spot})
		}
	}
}

// likelyIn returns what is likely of the objects of the events that a function sets up: that they are
// unstructured, if it makes such an object itself.
func likelyIn(fn *ssa.Function) ir.Dynamic {
	for ; fn != nil; fn = fn.Parent() {
		for _, b := range fn.Blocks {
			for _, instr := range b.Instrs {
				if v, ok := instr.(*ssa.MakeInterface); ok && dynamicOf(v.X.Type()) == ir.Unstructured {
					return ir.LikelyUnstructured
				}
			}
		}
	}
	return ""
}

func (a *analysis) isMadeStore(v ssa.Value) bool {
	if narrowed, ok := v.(*ssa.ChangeInterface); ok {
		v = narrowed.X
	}
	call, ok := v.(*ssa.Call)
	if !ok || !types.IsInterface(call.Type()) {
		return false
	}
	known := a.calleeOf(&call.Call)
	return known != nil && model.MakesStore(known.Callee)
}

// variableOf returns the field or variable that a value is loaded from, or else the value.
func variableOf(v ssa.Value) any {
	switch v := v.(type) {
	case *ssa.UnOp:
		return variableAt(v.X)
	case *ssa.Field:
		if s := model.Struct(v.X.Type()); s != nil {
			return s.Field(v.Field)
		}
	}
	return v
}

// variableAt goes by name for a local variable, which is another value in each closure that captures it.
func variableAt(address ssa.Value) any {
	switch a := address.(type) {
	case *ssa.FieldAddr:
		if s := model.Struct(a.X.Type()); s != nil {
			return s.Field(a.Field)
		}
	case *ssa.Alloc:
		return a.Comment
	case *ssa.FreeVar:
		return a.Name()
	}
	return address
}

// readsCache returns the way by which a call returns an informer's objects, or 0.
func (a *analysis) readsCache(c *ssa.CallCommon, known *callee) ir.Via {
	switch {
	case known.store && !a.ownStores[variableOf(c.Value)] && !a.isMadeStore(c.Value):
		return ir.ViaIndexer
	case !known.lister && (!c.IsInvoke() || !a.narrowListers[known.On] || !model.ReadsLister(known.Callee)):
		return 0
	case c.IsInvoke() && a.isWrapped(c.Value):
		return 0
	}
	return ir.ViaLister
}

// isWrapped reports whether a lister's interface may hold a type of the project's, which may well make copies.
func (a *analysis) isWrapped(lister ssa.Value) bool {
	return slices.ContainsFunc(slices.Concat(a.Targets(lister), a.implementations(lister.Type())), func(t ir.Target) bool {
		name := ir.FuncName(t.Type.Name) + ".Get"
		fn := a.byName[name]
		if fn == nil && a.Imports.Func(name) == nil || slices.Contains(strings.Split(string(name), "/"), "listers") {
			return false
		}
		s := a.summaryNamed(name)
		return s == nil || len(s.Sources) == 0
	})
}

// implementations returns the types that implement an interface in the package that declares it.
func (a *analysis) implementations(t types.Type) []ir.Target {
	targets, done := a.implementers[t]
	named := model.Named(t)
	if done || named == nil || named.Obj().Pkg() == nil || named.TypeArgs() != nil {
		return targets
	}
	if iface, ok := named.Underlying().(*types.Interface); ok && iface.NumMethods() > 0 && named.Obj().Pkg() == a.Types {
		scope := a.Types.Scope()
		for _, name := range scope.Names() {
			other, ok := scope.Lookup(name).Type().(*types.Named)
			if ok && other.Obj().Name() == name && other.TypeParams() == nil && !types.IsInterface(other) &&
				a.byName[ir.FuncName(dynamicOf(other))+ir.FuncName("."+iface.Method(0).Name())] != nil && types.Implements(types.NewPointer(other), iface) {
				targets = append(targets, ir.Target{Type: ir.Type{Name: ir.TypeName(dynamicOf(other))}})
			}
		}
	}
	a.implementers[t] = targets
	return targets
}

// fromCache returns the result of a lister or a store. The slice of a list is the caller's own.
func (r *run) fromCache(instr ssa.CallInstruction, via ir.Via) *value {
	c := instr.Common()
	at, results := r.spot(c.Pos(), true), c.Signature().Results()
	t := results.At(0).Type()
	list, isList := t.Underlying().(*types.Slice)
	if isList {
		t = list.Elem()
	}
	if _, pointer := t.Underlying().(*types.Pointer); !types.IsInterface(t) && (!pointer || !model.IsStorable(t)) {
		return unknown
	}
	object := ref{place: r.rootAt(instr, 0, root{kind: ir.RootCached, source: ir.Source{Via: via, At: at}, got: at}), as: dynamicOf(t)}
	if model.IsGenericLister(c.Value.Type()) && r.dynamic {
		object.as = ir.LikelyUnstructured
	}
	v := valueOf(object)
	if isList {
		v = r.allocate(instr)
		r.store(pointees(v, ir.StepElement), valueOf(object))
	}
	return orTuple(v, results.Len() > 1)
}

// event returns one of controller-runtime's events, whose objects are the cache's.
func (r *run) event(p *ssa.Parameter) *value {
	v, at := unknown, r.spot(p.Pos(), false)
	for i := range model.Struct(p.Type()).NumFields() {
		if f := model.Struct(p.Type()).Field(i); model.IsStorable(f.Type()) {
			object := ref{place: r.rootAt(p, int32(i), root{kind: ir.RootCached, source: ir.Source{Via: ir.ViaEvent, At: at}, got: at})}
			if object.as = dynamicOf(f.Type()); object.as == "" {
				object.as = likelyIn(r.fn)
			}
			v = v.with([]string{f.Name()}, valueOf(object))
		}
	}
	return v
}

// writeByHandler returns a write through a parameter as one to the cache, if that is a handler's object.
func (r *run) writeByHandler(w ir.Mutation) (ir.CacheWrite, bool) {
	likely, ok := r.handlers[r.fn]
	i := int(w.To.Index)
	if !ok || i >= len(r.fn.Params) || i == 0 && r.fn.Signature.Recv() != nil {
		return ir.CacheWrite{}, false
	}
	p := r.fn.Params[i]
	if !writesEventObject(&w, p.Type(), likely) {
		return ir.CacheWrite{}, false
	}
	at := r.spot(p.Pos(), false)
	return ir.CacheWrite{Mutation: w, Source: ir.Source{Via: ir.ViaEvent, At: at}, Got: at}, true
}

// writesEventObject reports whether a write through a handler's parameter reaches the event's object, and adds
// the object's type to it.
func writesEventObject(w *ir.Mutation, param types.Type, likely ir.Dynamic) bool {
	if kind := dynamicOf(param); kind != "" {
		w.To.As = kind
		return model.IsStorable(param)
	}
	return (w.To.As != ir.Structured || likely == "") && (w.To.As != ir.SeenUnstructured || likely != "")
}
