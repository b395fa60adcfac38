package lower

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// bindFields records the values that the package puts in fields of interface or function type, and
// those that its functions return as such. Dynamic calls are resolved from these.
func (l *Lowerer) bindFields() {
	for _, fn := range l.Funcs {
		if results := fn.Signature.Results(); results.Len() > 0 && IsDynamic(results.At(0).Type()) {
			l.Lowered[fn].Yields = sortTargets(l.returned(fn, map[ssa.Value]bool{}))
		}
		for instr := range Instructions(fn) {
			if update, ok := instr.(*ssa.MapUpdate); ok {
				l.noteValues(fn, update.Value)
			}
			if variable := editedMap(instr); variable != nil && variable.Object() != nil && !l.InTest(fn) {
				l.Out.Assigned = append(l.Out.Assigned, Qualified(variable.Object()))
			}
			if call, ok := instr.(*ssa.Call); ok && !l.InTest(fn) {
				for _, arg := range call.Call.Args {
					if named, ok := Unconverted(arg).(*ssa.Function); ok && named.Parent() == nil && takesObject(named.Signature) {
						l.noteValues(fn, named) // registry.Register("snapshot", snapshot.New)
					}
				}
			}
			store, ok := instr.(*ssa.Store)
			if !ok || l.InTest(fn) {
				continue
			}
			l.noteValues(fn, store.Val)
			switch addr := store.Addr.(type) {
			case *ssa.Global:
				if addr.Object() != nil && (fn.Synthetic == "" || fn.Parent() != nil) {
					l.Out.Assigned = append(l.Out.Assigned, Qualified(addr.Object()))
				}
			case *ssa.FieldAddr:
				if field := l.Field(addr.X.Type(), addr.Field); field != nil {
					l.bind(field, store.Val)
				}
			}
		}
	}
	slices.Sort(l.Out.Assigned)
	l.Out.Assigned = slices.Compact(l.Out.Assigned)
	slices.SortFunc(l.Out.Bindings, func(a, b ir.Binding) int {
		return cmp.Or(cmp.Compare(a.Field, b.Field), compareTargets(a.Target, b.Target))
	})
	l.Out.Bindings = slices.Compact(l.Out.Bindings)
}

func (l *Lowerer) noteValues(fn *ssa.Function, v ssa.Value) {
	for _, target := range l.FunctionTargets(v) {
		if f := l.Lowered[fn]; target.Func != "" && !slices.Contains(f.Values, target.Func) {
			f.Values = append(f.Values, target.Func)
		}
	}
}

// IsDynamic reports whether a type is an interface or a function.
func IsDynamic(t types.Type) bool {
	_, function := t.Underlying().(*types.Signature)
	return function || types.IsInterface(t) && !model.IsError(t)
}

func compareTargets(a, b ir.Target) int {
	return cmp.Or(cmp.Compare(a.Type.Name, b.Type.Name), cmp.Compare(a.Func, b.Func))
}

func sortTargets(targets []ir.Target) []ir.Target {
	slices.SortStableFunc(targets, compareTargets)
	return slices.Compact(targets)
}

var unknownTarget = []ir.Target{{}}

// Targets traces a value back to the concrete values that it can hold.
func (l *Lowerer) Targets(v ssa.Value, seen map[ssa.Value]bool) []ir.Target {
	if seen[v] {
		return nil
	}
	seen[v] = true
	switch v := v.(type) {
	case *ssa.Const:
		return nil
	case *ssa.MakeInterface:
		if _, function := v.X.Type().Underlying().(*types.Signature); function {
			return unknownTarget // an adapter, whose behaviour is in the value and not the type
		}
		return []ir.Target{{Type: l.ConcreteType(v.X.Type())}}
	case *ssa.Function:
		return []ir.Target{{Func: l.FuncName(v)}}
	case *ssa.MakeClosure:
		return []ir.Target{{Func: l.FuncName(v.Fn.(*ssa.Function)), Bound: true}}
	case *ssa.ChangeType:
		return l.Targets(v.X, seen)
	case *ssa.ChangeInterface:
		return l.Targets(v.X, seen)
	case *ssa.Phi:
		return l.allTargets(v.Edges, seen)
	case *ssa.Parameter:
		return l.arguments(v, seen)
	case *ssa.UnOp:
		if v.Op == token.MUL {
			return l.contents(v.X, seen)
		}
	case *ssa.Extract:
		if v.Index == 0 {
			return l.Targets(v.Tuple, seen)
		}
	case *ssa.Call:
		if callee := StaticCallee(v.Common()); callee != nil {
			if l.Lowered[callee] != nil {
				return l.returned(callee, seen)
			}
			if f := l.Imports.Func(l.FuncName(callee)); f != nil {
				return f.Yields
			}
		}
	}
	return unknownTarget
}

func (l *Lowerer) allTargets(values []ssa.Value, seen map[ssa.Value]bool) []ir.Target {
	var all []ir.Target
	for _, v := range values {
		all = append(all, l.Targets(v, seen)...)
	}
	return all
}

func (l *Lowerer) returned(fn *ssa.Function, seen map[ssa.Value]bool) []ir.Target {
	var results []ssa.Value
	for _, b := range fn.Blocks {
		if ret, ok := b.Instrs[len(b.Instrs)-1].(*ssa.Return); ok && len(ret.Results) > 0 {
			results = append(results, ret.Results[0])
		}
	}
	return l.allTargets(results, seen)
}

// arguments returns what the package's calls pass for a parameter. An option that nobody here
// uses puts nothing in its field; any other function without callers is given its value elsewhere.
//
//	func WithCloud(c Cloud) Option { return func(r *R) { r.cloud = c } } // nothing
//	func New(c Cloud) *R           { return &R{cloud: c} }               // unknown
func (l *Lowerer) arguments(p *ssa.Parameter, seen map[ssa.Value]bool) []ir.Target {
	fn := p.Parent()
	calls := l.Callers[fn]
	if len(calls) == 0 {
		if results := fn.Signature.Results(); fn.Parent() == nil && results.Len() == 1 {
			if _, option := results.At(0).Type().Underlying().(*types.Signature); option {
				return nil
			}
		}
		return unknownTarget
	}
	index := slices.Index(fn.Params, p)
	var args []ssa.Value
	for _, call := range calls {
		if index < len(call.Common().Args) {
			args = append(args, call.Common().Args[index])
		}
	}
	return l.allTargets(args, seen)
}

// contents returns what is stored in a variable, which a closure may have captured.
func (l *Lowerer) contents(addr ssa.Value, seen map[ssa.Value]bool) []ir.Target {
	switch addr := addr.(type) {
	case *ssa.Alloc:
		var values []ssa.Value
		for _, user := range *addr.Referrers() {
			if store, ok := user.(*ssa.Store); ok && store.Addr == addr {
				values = append(values, store.Val)
			}
		}
		return l.allTargets(values, seen)
	case *ssa.FreeVar:
		fn := addr.Parent()
		if fn.Parent() == nil {
			break
		}
		for instr := range Instructions(fn.Parent()) {
			if closure, ok := instr.(*ssa.MakeClosure); ok && closure.Fn == fn {
				return l.contents(closure.Bindings[slices.Index(fn.FreeVars, addr)], seen)
			}
		}
	}
	return unknownTarget
}

// bind records a value that is put in a field. The elements of a literal slice are bound one by one, and any
// other slice is an unknown value of the field itself.
func (l *Lowerer) bind(field *ir.Field, v ssa.Value) {
	var targets []ir.Target
	if IsDynamic(v.Type()) {
		targets = l.Targets(v, map[ssa.Value]bool{})
	} else if sortOf(v.Type()) == ir.SortParts {
		elements := l.elements(v)
		for i, element := range elements {
			l.bind(field.Element(i), element)
		}
		if elements == nil {
			targets = unknownTarget
		}
	}
	for _, target := range targets {
		l.Out.Bindings = append(l.Out.Bindings, ir.Binding{Field: field.Key(), Target: target})
	}
}

// elements returns those of a literal slice, which may have come through a function's only call. It returns
// nil for any other value.
func (l *Lowerer) elements(v ssa.Value) []ssa.Value {
	if p, ok := v.(*ssa.Parameter); ok && len(l.Callers[p.Parent()]) == 1 {
		if args, i := l.Callers[p.Parent()][0].Common().Args, slices.Index(p.Parent().Params, p); i < len(args) {
			v = args[i]
		}
	}
	literal, ok := Unconverted(v).(*ssa.Slice)
	if !ok || literal.Low != nil || literal.High != nil {
		return nil
	}
	array, ok := literal.X.(*ssa.Alloc)
	if !ok {
		return nil
	}
	var elements []ssa.Value
	for _, user := range *array.Referrers() {
		if addr, ok := user.(*ssa.IndexAddr); ok {
			for _, user := range *addr.Referrers() {
				if store, ok := user.(*ssa.Store); ok {
					elements = append(elements, store.Val)
				}
			}
		}
	}
	return elements
}

func takesObject(sig *types.Signature) bool {
	return slices.ContainsFunc(slices.Collect(sig.Params().Variables()), func(p *types.Var) bool { return model.IsObject(p.Type()) })
}

// FunctionTargets is [Lowerer.Targets] for a function value, and nil for any other.
func (l *Lowerer) FunctionTargets(v ssa.Value) []ir.Target {
	if _, function := v.Type().Underlying().(*types.Signature); !function {
		return nil
	}
	return l.Targets(v, map[ssa.Value]bool{})
}
