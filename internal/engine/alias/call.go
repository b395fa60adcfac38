package alias

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// A callee is what is known of a declared function or an interface's method, wherever it is called.
type callee struct {
	model.Callee
	// summary is a library's, or an imported function's.
	summary *ir.Aliasing
	// lister is set for a method that returns a lister's objects, and store for one that returns a store's.
	lister, store bool
	// inert is set for a library's function, which assigns nothing but what its summary says.
	inert bool
}

type calleeKey struct {
	obj types.Object
	on  types.Type
}

func builtin(c *ssa.CallCommon) string {
	if b, ok := c.Value.(*ssa.Builtin); ok {
		return b.Name()
	}
	return ""
}

func generic(fn *ssa.Function) *ssa.Function {
	if origin := fn.Origin(); origin != nil {
		return origin
	}
	return fn
}

// calleeObject returns the function, the method or the package's variable that is called, or nil.
func calleeObject(c *ssa.CallCommon) types.Object {
	if c.IsInvoke() {
		return c.Method
	}
	switch v := c.Value.(type) {
	case *ssa.Function:
		return generic(v).Object()
	case *ssa.UnOp:
		if global, ok := v.X.(*ssa.Global); ok {
			return global.Object()
		}
	}
	return nil
}

// arguments returns those of a call, with the receiver first.
func arguments(c *ssa.CallCommon) []ssa.Value {
	if c.IsInvoke() {
		return append([]ssa.Value{c.Value}, c.Args...)
	}
	return c.Args
}

// calleeOf returns nil for a call of a function value.
func (a *analysis) calleeOf(c *ssa.CallCommon) *callee {
	key := calleeKey{obj: calleeObject(c)}
	if key.obj == nil {
		return nil
	}
	if c.IsInvoke() {
		key.on = c.Value.Type()
	} else if recv := c.Signature().Recv(); recv != nil {
		key.on = recv.Type()
	}
	known := a.callees[key]
	if known != nil {
		return known
	}
	known = &callee{Callee: model.NewCallee(key.obj, c.Signature(), key.on)}
	a.callees[key] = known
	known.store = model.ReadsStore(known.Callee)
	known.lister = key.on != nil && model.ReadsLister(known.Callee) && model.IsLister(key.on)
	known.summary = model.AliasingOf(known.Callee)
	if fn, ok := c.Value.(*ssa.Function); ok && known.summary == nil && key.obj.Pkg() != a.Types {
		known.summary = a.summaryNamed(a.Name(fn))
	}
	known.inert = key.obj.Pkg() != a.Types && (model.Standard(known.Package) || model.Modelled(known.Package))
	return known
}

// summaryNamed returns the summary of a function of this package or of an import, or nil.
func (a *analysis) summaryNamed(name ir.FuncName) *ir.Aliasing {
	if fn := a.byName[name]; fn != nil {
		return a.summaryOf(fn)
	}
	switch fn := a.Imports.Func(name); {
	case fn == nil:
		return nil
	case fn.Aliasing == nil && !token.IsExported(ir.TypeName(name).Short()):
		return nil // facts leave it out
	case fn.Aliasing == nil:
		return noEffect
	default:
		return fn.Aliasing
	}
}

// call runs a call, and returns its result.
func (r *run) call(instr ssa.CallInstruction) *value {
	c := instr.Common()
	if name := builtin(c); name != "" {
		return r.callBuiltin(instr, name)
	}
	args, known := arguments(c), r.calleeOf(c)
	result := r.dispatch(instr, known, args)
	// A function that is handed over is taken to be called there and then, as by RetryOnConflict.
	for _, arg := range args {
		if _, ok := arg.Type().Underlying().(*types.Signature); ok && len(r.closures) > 0 {
			if closure, ok := r.functionOf(arg).(*ssa.MakeClosure); ok && closure.Fn.(*ssa.Function).Parent() != nil {
				r.callFunction(instr, closure, make([]ssa.Value, len(closure.Fn.(*ssa.Function).Params)))
			}
		}
	}
	return result
}

func (r *run) dispatch(instr ssa.CallInstruction, known *callee, args []ssa.Value) *value {
	c := instr.Common()
	if known != nil {
		if via := r.readsCache(c, known); via != 0 {
			return r.fromCache(instr, via)
		}
		if known.summary != nil {
			return r.apply(instr, known.summary, args, known.Name)
		}
		if known.inert {
			return unknown
		}
	}
	if !c.IsInvoke() {
		if fn := r.functionOf(c.Value); fn != nil {
			return r.callFunction(instr, fn, args)
		}
		if steps := r.valueOf(c.Value).all(); areSteps(c.Value, steps) {
			for _, step := range steps {
				r.callFunction(instr, step.root.function, args)
			}
			return unknown
		}
	}
	if name, args := r.target(c, args); name != "" {
		if s := r.summaryNamed(name); s != nil {
			return r.apply(instr, s, args, ir.TypeName(name).Short())
		}
	}
	if known == nil {
		r.forgetCaptured()
	}
	return r.callUnknown(args)
}

// areSteps reports whether a value is each of some known functions in turn. One that a branch has chosen is not, since
// the same branch may have made a copy for it.
//
//	for _, step := range []func(*corev1.Pod){label, bind} { step(pod) }
func areSteps(v ssa.Value, refs []ref) bool {
	_, chosen := v.(*ssa.Phi)
	return !chosen && len(refs) > 1 && !slices.ContainsFunc(refs, func(x ref) bool { return x.root.function == nil || x.since != nil })
}

// functionOf returns the one function or closure that a value is, or nil.
func (r *run) functionOf(v ssa.Value) ssa.Value {
	if fn, ok := v.(*ssa.Function); ok {
		return fn
	}
	if refs := r.valueOf(v).all(); len(refs) == 1 {
		return refs[0].root.function
	}
	return nil
}

// callFunction calls a function, a closure or a method value. An argument that is nil is not known.
func (r *run) callFunction(instr ssa.CallInstruction, v ssa.Value, args []ssa.Value) *value {
	fn, _ := v.(*ssa.Function)
	if closure, ok := v.(*ssa.MakeClosure); ok {
		if fn = closure.Fn.(*ssa.Function); fn.Parent() != nil {
			args = slices.Concat(args, closure.Bindings)
		} else {
			args = slices.Concat(closure.Bindings, args)
		}
	}
	fn = generic(fn)
	var s *ir.Aliasing
	if _, own := r.names[fn]; own {
		s = r.summaryOf(fn)
	} else if fn.Object() != nil {
		s = r.summaryNamed(r.Name(fn))
	}
	switch {
	case s == nil:
		return r.callUnknown(args)
	case fn.Object() == nil:
		return r.apply(instr, s, args, "")
	}
	return r.apply(instr, s, args, fn.Object().Name())
}

// target returns the function that stands for a dynamic call, if any does, and its arguments.
func (r *run) target(c *ssa.CallCommon, args []ssa.Value) (ir.FuncName, []ssa.Value) {
	matters := func(v ssa.Value) bool {
		return r.isTracked(v.Type()) && r.valueOf(v).has(func(p *place) bool { return p != nowhere })
	}
	if results := c.Signature().Results(); !slices.ContainsFunc(c.Args, matters) && (results.Len() == 0 || !r.isTracked(results.At(0).Type())) {
		return "", nil
	}
	targets := r.Targets(c.Value)
	// Whatever a caller passes for a parameter is given the object that this function takes from the cache:
	//
	//	func (c *Controller) update(name string, edit func(*corev1.Pod)) { pod, _ := c.lister.Get(name); edit(pod) }
	if _, given := c.Value.(*ssa.Parameter); given && slices.ContainsFunc(c.Args, func(v ssa.Value) bool {
		return r.valueOf(v).has(func(p *place) bool { return p.root.kind == ir.RootCached })
	}) {
		if i := slices.IndexFunc(targets, func(t ir.Target) bool { return r.writesArgument(t, c, args) }); i >= 0 {
			return r.bind(targets[i], c, args)
		}
	}
	if c.IsInvoke() && (len(targets) != 1 || targets[0].Type.Name == "") {
		targets = r.implementations(c.Value.Type())
	}
	// Of several, one speaks for all if they all write.
	if len(targets) == 0 || len(targets) > 1 && slices.ContainsFunc(targets, func(t ir.Target) bool { return !r.writesArgument(t, c, args) }) {
		return "", nil
	}
	return r.bind(targets[0], c, args)
}

func (r *run) writesArgument(t ir.Target, c *ssa.CallCommon, args []ssa.Value) bool {
	name, bound := r.bind(t, c, args)
	s := r.summaryNamed(name)
	return s != nil && slices.ContainsFunc(s.Writes, func(w ir.Mutation) bool {
		return int(w.To.Index) < len(bound) && bound[w.To.Index] != nil
	})
}

// bind returns the function of a target, and its arguments. The receiver is not known.
func (r *run) bind(t ir.Target, c *ssa.CallCommon, args []ssa.Value) (ir.FuncName, []ssa.Value) {
	if c.IsInvoke() {
		return ir.FuncName(string(t.Type.Name) + "." + c.Method.Name()), append([]ssa.Value{nil}, c.Args...)
	}
	if fn := r.byName[t.Func]; t.Bound && (fn == nil || fn.Parent() == nil) {
		return t.Func, append([]ssa.Value{nil}, args...)
	}
	return t.Func, args
}

func (r *run) callUnknown(args []ssa.Value) *value {
	for _, arg := range args {
		if arg != nil && r.isTracked(arg.Type()) {
			r.forget(r.valueOf(arg))
		}
	}
	return unknown
}

// forgetCaptured is for a call of an unknown function value, which may be a closure that assigns variables here.
func (r *run) forgetCaptured() {
	for _, closure := range r.closures {
		fn := closure.Fn.(*ssa.Function)
		if _, own := r.names[fn]; !own {
			continue
		}
		if s := r.summaryOf(fn); s != nil {
			for _, stored := range s.Stores {
				if i := int(stored.To.Index) - len(fn.Params); stored.To.Root == ir.RootParam && i >= 0 {
					r.forget(r.valueOf(closure.Bindings[i]))
				}
			}
		}
	}
	for _, v := range r.fn.FreeVars {
		r.forget(r.valueOf(v))
	}
}

func (r *run) callBuiltin(instr ssa.CallInstruction, name string) *value {
	args := instr.Common().Args
	overwrite := func(test func(ref) bool) {
		for _, container := range r.valueOf(args[0]).all() {
			if container.isShared() && r.final && test(container) {
				at := r.spot(instr.Common().Pos(), true)
				r.write(container.child(ir.StepDeref).child(ir.StepElement), ir.Mutation{At: at, Deed: at, Callee: name})
			}
		}
	}
	elements := func(v ssa.Value) *value {
		if slice, ok := v.Type().Underlying().(*types.Slice); !ok || !r.isTracked(slice.Elem()) {
			return nil
		}
		return r.heap.loadAll(pointees(r.valueOf(v), ir.StepElement))
	}
	switch name {
	case "delete", "clear":
		overwrite(func(ref) bool { return true })
	case "copy":
		overwrite(func(ref) bool { return true })
		r.store(pointees(r.valueOf(args[0]), ir.StepElement), elements(args[1]))
	case "append":
		// Past its end, an append touches no element that others see, and mostly moves to a new array.
		// A slice that was cut stays in place:
		//
		//	kept := pod.Finalizers[:0]
		//	kept = append(kept, name)
		overwrite(func(x ref) bool { return x.short })
		if first := r.valueOf(args[0]); len(first.all()) == 1 && first.refs[0].short {
			return first
		}
		content := mix(elements(args[0]), elements(args[1]))
		made := r.allocate(instr)
		r.store(pointees(made, ir.StepElement), content)
		return made
	}
	return unknown
}
