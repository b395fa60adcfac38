package lower

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
)

// isStatusPointer reports whether an address is that of a status which its object points to. See [ir.Instr.InPlace].
// That a shallow copy of the object shares such a status goes unseen.
//
//	type Widget struct {
//		Status *WidgetStatus
func (s *slicer) isStatusPointer(addr ssa.Value) bool {
	field, ok := addr.(*ssa.FieldAddr)
	if !ok {
		return false
	}
	_, pointer := field.Type().Underlying().(*types.Pointer).Elem().Underlying().(*types.Pointer)
	return pointer && s.Field(field.X.Type(), field.Field).Role == ir.RoleStatus
}

// loadsStatusPointer reports whether a value is read from such an address.
func (s *slicer) loadsStatusPointer(v ssa.Value) bool {
	load, ok := v.(*ssa.UnOp)
	return ok && load.Op == token.MUL && s.isStatusPointer(load.X)
}

// isLastUse reports whether a function has no more use for the pointer that it stores, so that a copy of what
// that points to will do.
func isLastUse(store *ssa.Store) bool {
	users, block := store.Val.Referrers(), store.Block()
	return users == nil || !slices.ContainsFunc(*users, func(user ssa.Instruction) bool {
		if _, debug := user.(*ssa.DebugRef); debug {
			return false
		} else if user.Block() == block {
			return slices.Index(block.Instrs, user) > slices.Index(block.Instrs, ssa.Instruction(store))
		}
		return !user.Block().Dominates(block)
	})
}
