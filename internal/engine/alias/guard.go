package alias

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// A guard is the outcome of a branch that some code lies behind.
type guard struct {
	cond  ssa.Value
	holds bool
	// either is set if another test can lead there as well, as in "a || b".
	either bool
	// loop is set for the test of a loop's head.
	loop bool
}

func condition(b *ssa.BasicBlock) ssa.Value {
	if branch, ok := b.Instrs[len(b.Instrs)-1].(*ssa.If); ok {
		return branch.Cond
	}
	return nil
}

func guardOf(from, to *ssa.BasicBlock) guard {
	g := guard{cond: condition(from), holds: from.Succs[0] == to, loop: slices.ContainsFunc(from.Preds, from.Dominates)}
	for {
		not, ok := g.cond.(*ssa.UnOp)
		if !ok || not.Op != token.NOT {
			return g
		}
		g.cond, g.holds = not.X, !g.holds
	}
}

// guardsOf returns the guards of a block, back to one that dominates it, or to the entry.
func guardsOf(b, since *ssa.BasicBlock) []guard {
	var guards []guard
	for ; b != since && b.Idom() != nil; b = b.Idom() {
		// A loop's head is behind the branch that leads into the loop.
		entries := slices.DeleteFunc(slices.Clone(b.Preds), b.Dominates)
		if !slices.ContainsFunc(entries, func(p *ssa.BasicBlock) bool { return condition(p) == nil }) {
			for _, p := range entries {
				g := guardOf(p, b)
				g.either = len(entries) > 1
				guards = append(guards, g)
			}
		}
	}
	return guards
}

// guardsOfEdge is like guardsOf for the way from one block to the next, which is nil after a return.
func guardsOfEdge(from, to, since *ssa.BasicBlock) []guard {
	guards := guardsOf(from, since)
	if condition(from) != nil {
		guards = append(guards, guardOf(from, to))
	}
	return guards
}

// comparison takes a guard for a comparison with a constant, which is nil for "true". It returns the other
// operand, and whether the two are equal.
func (g guard) comparison() (x ssa.Value, with *ssa.Const, equal bool) {
	if op, ok := g.cond.(*ssa.BinOp); ok && (op.Op == token.EQL || op.Op == token.NEQ) {
		if c, ok := op.Y.(*ssa.Const); ok {
			return op.X, c, g.holds == (op.Op == token.EQL)
		} else if c, ok := op.X.(*ssa.Const); ok {
			return op.Y, c, g.holds == (op.Op == token.EQL)
		}
	}
	return g.cond, nil, g.holds
}

// outcome reports whether a guard tests that a step has worked, and then whether it has:
//
//	err != nil
//	apierrors.IsNotFound(err)
//	obj, exists, err := store.GetByKey(key); exists
//	pod, ok := obj.(*corev1.Pod); ok
func (g guard) outcome() (tests, failed bool) {
	x, with, equal := g.comparison()
	if with != nil {
		return model.IsError(x.Type()), !equal
	}
	switch x := x.(type) {
	case *ssa.Call:
		return slices.ContainsFunc(x.Call.Args, func(v ssa.Value) bool { return model.IsError(v.Type()) }), equal
	case *ssa.Extract:
		switch tuple := x.Tuple.(type) {
		case *ssa.TypeAssert:
			return true, !equal
		case *ssa.Call:
			return tuple.Call.IsInvoke() && model.ReadsStore(model.NewCallee(tuple.Call.Method, tuple.Call.Signature(), nil)), !equal
		}
	}
	return false, false
}

func (g guard) showsFailure() bool {
	tests, failed := g.outcome()
	return tests && failed
}

// isRoutine reports whether a guard says no more than that no error came up, or that a loop is over.
func (g guard) isRoutine() bool {
	x, with, equal := g.comparison()
	return g.loop && !g.holds || with != nil && model.IsError(x.Type()) && equal
}

// showsEmpty reports whether a guard shows that what is at a place is nil, or has no elements.
func (r *run) showsEmpty(g guard, p *place) bool {
	x, with, equal := g.comparison()
	if op, ok := g.cond.(*ssa.BinOp); ok && op.Op == token.GTR {
		with, _ = op.Y.(*ssa.Const)
		x, equal = op.X, !g.holds
	}
	if with == nil || !equal || g.either {
		return false
	}
	if call, ok := x.(*ssa.Call); ok && builtin(&call.Call) == "len" && constText(with) == "0" {
		return r.registers[call.Call.Args[0]].isAt(p)
	}
	return with.IsNil() && r.registers[x].isAt(p)
}

// isState reports whether a condition reads the code's own bookkeeping, and not its data: a flag, a counter, or
// whether two pointers are the same.
func isState(cond ssa.Value) bool {
	switch v := cond.(type) {
	case *ssa.Phi, *ssa.Parameter, *ssa.Field:
		return !model.IsError(v.Type())
	case *ssa.Lookup:
		_, given := v.X.(*ssa.UnOp)
		return !given || !isOfObject(v.X)
	case *ssa.Extract:
		switch tuple := v.Tuple.(type) {
		case *ssa.Lookup:
			return isState(tuple)
		case *ssa.Call: // a helper's word on what it has done
			tests, _ := guard{cond: v}.outcome()
			return !tests && types.Identical(v.Type(), types.Typ[types.Bool])
		}
	case *ssa.UnOp:
		if v.Op == token.MUL {
			return !model.IsError(v.Type()) && !isOfObject(v)
		}
		return isState(v.X)
	case *ssa.Call:
		if builtin(&v.Call) == "len" {
			return isState(v.Call.Args[0])
		}
		// A getter or a feature gate, which is not asked about any object.
		return !slices.ContainsFunc(append([]ssa.Value{v.Call.Value}, v.Call.Args...), func(arg ssa.Value) bool {
			return model.IsError(arg.Type()) || isOfObject(arg)
		})
	case *ssa.BinOp:
		_, x := v.X.(*ssa.Const)
		_, y := v.Y.(*ssa.Const)
		if _, basic := v.X.Type().Underlying().(*types.Basic); !basic && !x && !y {
			return true
		}
		return !isOfObject(v.X) && !isOfObject(v.Y) && (isState(v.X) || isState(v.Y))
	}
	return false
}

// isOfObject reports whether a value is a Kubernetes object, or is read from one.
func isOfObject(v ssa.Value) bool {
	for !model.IsStorable(v.Type()) {
		switch x := v.(type) {
		case *ssa.UnOp:
			v = x.X
		case *ssa.FieldAddr:
			v = x.X
		case *ssa.IndexAddr:
			v = x.X
		case *ssa.Lookup:
			v = x.X
		case *ssa.MakeInterface:
			v = x.X
		default:
			return false
		}
	}
	return true
}

// canReach reports whether a doubtful ref can still be what it is in the current block. It cannot if a branch on the
// way may have picked out the other paths:
//
//	if apierrors.IsNotFound(err) { pod, isNew = &corev1.Pod{}, true }
//	if isNew { pod.Name = name }
//
// Where the other paths made a copy, they did so for some write, so any branch may.
func (r *run) canReach(to ref) bool {
	return to.doubt == ir.Sure || !slices.ContainsFunc(guardsOf(r.block, to.since), func(g guard) bool {
		x, with, equal := g.comparison()
		switch tests, failed := g.outcome(); {
		case g.isRoutine(), with != nil && with.IsNil() && !equal && r.isRootOf(x, to):
			return false
		case to.doubt == ir.OrCopy:
			return true
		case tests:
			return failed
		}
		return !g.loop && mayTell(g.cond, to.since, 0)
	})
}

func (r *run) isRootOf(v ssa.Value, to ref) bool {
	return r.registers[v].has(func(p *place) bool { return p.root == to.root && p.depth == 0 })
}

// mayTell reports whether a value may differ with the path by which a block was reached.
func mayTell(v ssa.Value, since *ssa.BasicBlock, depth int) bool {
	const maxOperands = 5
	basic, _ := v.Type().Underlying().(*types.Basic)
	isFlag := basic != nil && basic.Info()&types.IsBoolean != 0
	instr, computed := v.(ssa.Instruction)
	if _, constant := v.(*ssa.Const); constant || depth > maxOperands {
		return false
	} else if !computed {
		return isFlag || basic != nil && depth <= 1
	}
	// The test is made, or its operand chosen, no later than the object.
	if early := since == nil || instr.Block().Dominates(since); early && basic != nil {
		if _, phi := v.(*ssa.Phi); phi || isFlag {
			return true
		}
	}
	if readsIdentity(v) {
		return true
	}
	switch v := v.(type) {
	case *ssa.UnOp:
		if v.Op == token.MUL && basic != nil && !isOfObject(v) {
			return true // a variable or a field, which may have been assigned with the object
		}
	case *ssa.BinOp:
		if _, basic := v.X.Type().Underlying().(*types.Basic); !basic && !isOfObjectField(v.X) && !isOfObjectField(v.Y) {
			return true // a test for nil, or for the same pointer
		}
	}
	return slices.ContainsFunc(instr.Operands(nil), func(operand *ssa.Value) bool {
		return *operand != nil && mayTell(*operand, since, depth+1)
	})
}

func isOfObjectField(v ssa.Value) bool { return !model.IsStorable(v.Type()) && isOfObject(v) }

// readsIdentity reports whether a value is a field of the metadata that every stored object has, or its address.
func readsIdentity(v ssa.Value) bool {
	var field string
	switch v := v.(type) {
	case *ssa.UnOp:
		return readsIdentity(v.X)
	case *ssa.ChangeType:
		return readsIdentity(v.X)
	case *ssa.FieldAddr:
		if model.IsObjectMeta(v.X.Type()) {
			field = fieldName(v.X.Type(), v.Field)
		}
	case *ssa.Call:
		if fn := calleeObject(&v.Call); fn != nil && len(arguments(&v.Call)) == 1 && model.IsStorable(arguments(&v.Call)[0].Type()) {
			field = strings.TrimPrefix(fn.Name(), "Get")
		}
	}
	return field == "ResourceVersion" || field == "UID" || field == "CreationTimestamp" || field == "Name"
}

// showsUnstored reports whether a guard shows that an object is yet to be created, and so is in no cache:
//
//	if set.UID == "" { set.Spec.Replicas = n }
//	if set.CreationTimestamp.IsZero() {
func (g guard) showsUnstored() bool {
	x, with, equal := g.comparison()
	if g.either || !equal {
		return false
	}
	if call, ok := x.(*ssa.Call); ok && len(call.Call.Args) == 1 {
		fn := calleeObject(&call.Call)
		if with == nil && fn != nil && fn.Name() == "IsZero" || constText(with) == "0" && builtin(&call.Call) == "len" {
			return readsIdentity(call.Call.Args[0])
		}
	}
	return constText(with) == `""` && readsIdentity(x)
}

// showsGone reports whether a guard shows that a client has not found an object of the kind that a lister gave
// earlier. That is then one which the code has kept, and which the cache has dropped:
//
//	if _, err := widgets.Get(ctx, old.Name, options); apierrors.IsNotFound(err) { old.DeletionTimestamp = &now }
func (g guard) showsGone(to ref) bool {
	test, ok := g.cond.(*ssa.Call)
	if !ok || !g.holds || g.either || to.root.kind != ir.RootCached || len(test.Call.Args) != 1 {
		return false
	}
	fn := test.Call.StaticCallee()
	err, extracted := test.Call.Args[0].(*ssa.Extract)
	if fn == nil || !extracted || model.ReasonsTestedBy(fn.String()) != ir.NotFound {
		return false
	}
	read, ok := err.Tuple.(*ssa.Call)
	if !ok || read.Call.Signature().Params().Len() == 0 || to.as == "" {
		return false
	}
	sig := read.Call.Signature()
	obj := calleeObject(&read.Call)
	return obj != nil && obj.Name() == "Get" && model.Is(sig.Params().At(0).Type(), "context", "Context") && dynamicOf(sig.Results().At(0).Type()) == to.as
}

// isOption reports whether a condition is a flag in a struct, which the callers that hold a cached object may leave
// unset. A flag of the receiver's is the same for all of them.
//
//	if opts.Repair { pod.Spec.Hostname = pod.Name }
func isOption(fn *ssa.Function, cond ssa.Value) bool {
	holder, selects := cond, false
	for {
		switch x := holder.(type) {
		case *ssa.UnOp:
			holder = x.X
		case *ssa.Field:
			holder, selects = x.X, true
		case *ssa.FieldAddr:
			holder, selects = x.X, true
		case *ssa.Global:
			return false
		default:
			return selects && !isOfObject(cond) && (fn.Signature.Recv() == nil || holder != fn.Params[0])
		}
	}
}

// needsOf returns the comparisons of parameters with constants among some guards.
func needsOf(fn *ssa.Function, guards []guard) []ir.Need {
	var needs []ir.Need
	for _, g := range guards {
		x, with, equal := g.comparison()
		if p, ok := x.(*ssa.Parameter); ok && !g.either {
			needs = append(needs, ir.Need{Param: int32(slices.Index(fn.Params, p)), Const: constText(with), Equal: equal})
		}
	}
	return needs
}

func constText(c *ssa.Const) string {
	switch {
	case c == nil:
		return "true"
	case c.Value == nil:
		return "nil"
	}
	return c.Value.ExactString()
}
