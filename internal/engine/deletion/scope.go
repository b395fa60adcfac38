package deletion

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A concern is a set of things that a function does, itself or through its callees, to any object.
type concern uint8

const (
	usesFinalizers concern = 1 << iota
	testsDeletion
	writesObject // with a write that can hold finalizers
	sendsData    // with one that need not be given the object
	takesBase    // for a patch
)

// A Scope knows which functions bear on finalizers and deletion.
type Scope struct {
	code     *interp.Code
	concerns map[*ir.Func]concern
}

// NewScope returns the scope for a reconciler, or nil if that has nothing to do with finalizers. The contexts
// of its run for the status tell where calls through interfaces and function values lead.
func NewScope(code *interp.Code, reconciler *ir.Func, contexts []*trace.Context) *Scope {
	sc := &Scope{code: code, concerns: map[*ir.Func]concern{}}
	for _, ctx := range slices.Backward(contexts) {
		if found := sc.of(ctx.Func); ctx.Caller.IsValid() {
			caller := ctx.Caller.Context.Func
			sc.concerns[caller] = sc.of(caller) | found
		}
	}
	if !sc.has(reconciler, usesFinalizers) {
		return nil
	}
	return sc
}

// has reports whether a function, which may be nil, has any of some concerns.
func (sc *Scope) has(fn *ir.Func, any concern) bool { return fn != nil && sc.of(fn)&any != 0 }

func (sc *Scope) of(fn *ir.Func) concern {
	found, ok := sc.concerns[fn]
	if ok || fn.Traits&(ir.ReadsStatus|ir.WritesAPI|ir.Forwards) == 0 {
		return found
	}
	sc.concerns[fn] = 0 // for a recursive call
	for i := range fn.Blocks {
		for j := range fn.Blocks[i].Instrs {
			in := &fn.Blocks[i].Instrs[j]
			if found |= concernOf(in); in.Op == ir.OpCall && fn.Traits&ir.Forwards != 0 {
				if callee := sc.code.OnlyMethod(in.Call, len(in.Args)); callee != nil {
					found |= sc.of(callee)
				}
			}
		}
	}
	for name := range fn.References {
		if callee := sc.code.Func(name); callee != nil {
			found |= sc.of(callee)
		}
	}
	sc.concerns[fn] = found
	return found
}

func concernOf(in *ir.Instr) concern {
	var m ir.Model
	if in.Call != nil {
		if m = in.Call.Model; in.Call.Name == model.FinalizeAll {
			return usesFinalizers
		}
	}
	switch m.Effect {
	case ir.Finalizer, ir.Housekeeping:
		return usesFinalizers
	case ir.Deleted:
		return testsDeletion
	case ir.Apply, ir.PatchByName, ir.RawPatch:
		return writesObject | sendsData
	case ir.Update, ir.UpdateCopy, ir.PatcherPatch, ir.CreateOrUpdate, ir.CreateOrPatch:
		return writesObject
	case ir.NewPatcher, ir.MergeFrom:
		return takesBase
	}
	switch {
	case in.Field != nil && in.Field.Role == ir.RoleFinalizers, m.Effect == ir.MetaField && m.Text == finalizersField:
		return usesFinalizers
	case in.Field != nil && in.Field.Role == ir.RoleDeletion, m.Effect == ir.MetaField && m.Text == "DeletionTimestamp":
		return testsDeletion
	}
	return 0
}

// wanted returns the concerns for which a function that is given the primary is entered.
func (m *Model) wanted(s *interp.State) concern {
	wanted := usesFinalizers
	if of(s).Deleting == trace.Maybe {
		wanted |= testsDeletion
	}
	if m.isWaiting(s) {
		wanted |= writesObject
	}
	return wanted
}

// Inline implements [interp.Semantics].
func (m *Model) Inline(c *interp.Call) (inline, ok bool) {
	s, fn := c.State, c.Func
	if of(s).Stored == nil {
		return m.Model.Inline(c)
	}
	p, has := of(s), func(traits ir.Traits) bool { return fn.Traits&traits != 0 }
	given := m.isGiven(c) || slices.ContainsFunc(c.Args, m.Primary.Identifies)
	switch {
	case slices.ContainsFunc(c.Args, func(v *sym.Value) bool { return m.listOf(v) != nil }) && !has(ir.Relevant):
		return false, true
	case given && m.scope.has(fn, usesFinalizers),
		slices.ContainsFunc(c.Args, func(v *sym.Value) bool { return m.scope.has(v.Func, m.wanted(s)) }):
		return true, true
	case fn.Weight > 2*interp.FullBudget:
		return given && p.Deleting == trace.Maybe && m.scope.has(fn, testsDeletion) && !has(ir.WritesAPI) ||
			given && m.isWaiting(s) && (c.At.Context.Deferred || c.At.IsDefer()), true
	case given && m.scope.has(fn, m.wanted(s)),
		// It may store an edit, or overwrite it.
		given && m.isWaiting(s) && has(ir.Forwards|ir.GetsObject|ir.WritesStatus),
		// Its failure may be that of a status write, and no cleanup's.
		given && p.Deleting == trace.Yes && has(ir.WritesStatus),
		// It may fetch or return the primary, or something that holds it.
		given && c.Callee.Result.Name == m.Primary.Shape.Name,
		given && has(ir.GetsObject) && slices.ContainsFunc(c.Args, func(v *sym.Value) bool { return m.Primary.IsType(v.TypeName()) && !m.isCopy(s, v) }),
		given && len(c.Callee.Results) > 0 && c.Callee.Results[0] == ir.SortOther && !has(ir.WritesAPI) && (has(ir.Retains) || m.scope.has(fn, takesBase)):
		return true, true
	case fn.Weight > interp.SmallBudget || findsOwner(fn):
		return false, true
	}
	// What is left may decide how the pass ends.
	return has(ir.TakesError) || fn.Assigns != 0 || p.Deleting != trace.No && (s.HandlesFailure() || has(ir.GetsObject) && !has(ir.WritesAPI)), true
}

// findsOwner reports whether a function, which may be nil, gets an object, or returns nil where nothing refers to one:
//
//	for _, ref := range obj.OwnerReferences {
//		if ref.Kind == "Machine" { return getMachine(ctx, c, ref.Name) }
//	}
//	return nil, nil
func findsOwner(fn *ir.Func) bool {
	if fn == nil || fn.Traits&ir.GetsObject == 0 || fn.Traits&ir.WritesAPI != 0 || !fn.Fallible {
		return false
	}
	isNil := func(op ir.Operand) bool { return op < 0 && fn.Consts[-op-1].Kind == ir.ConstZero }
	givesNil := false
	for _, b := range fn.Blocks {
		for _, in := range b.Instrs {
			if in.Call != nil && in.Call.Model.Reasons&ir.NotFound != 0 {
				return false // its nil may stand for NotFound, which shows when it is entered
			}
			givesNil = givesNil || in.Op == ir.OpReturn && len(in.Args) == 2 && isNil(in.Args[0]) && isNil(in.Args[1])
		}
	}
	return givesNil
}
