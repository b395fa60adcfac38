package lower

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// checksArgument reports whether a block ends by testing that a pointer, interface, function or struct was passed
// to the function, as a parameter or in a struct of them. Such a struct is passed by value, and is no part of an API type.
func checksArgument(b *ssa.BasicBlock) bool {
	branch, ok := b.Instrs[len(b.Instrs)-1].(*ssa.If)
	if !ok {
		return false
	}
	test, ok := branch.Cond.(*ssa.BinOp)
	if !ok || test.Op != token.EQL || model.IsError(test.X.Type()) {
		return false
	}
	switch test.X.Type().Underlying().(type) {
	case *types.Interface, *types.Signature, *types.Struct:
	case *types.Pointer:
		if s := model.Struct(test.X.Type()); s == nil || isEncoded(s) && !model.IsObject(test.X.Type()) {
			return false // it may be an optional part of a spec
		}
	default:
		return false
	}
	if _, ok := test.X.(*ssa.Parameter); ok {
		return true
	}
	load, ok := test.X.(*ssa.UnOp)
	if !ok {
		return false
	}
	field, ok := load.X.(*ssa.FieldAddr)
	return ok && holdsParameter(field.X) && !isEncoded(model.Struct(field.X.Type()))
}

// holdsParameter reports whether an address is that of a parameter.
func holdsParameter(addr ssa.Value) bool {
	local, ok := addr.(*ssa.Alloc)
	return ok && slices.ContainsFunc(local.Parent().Params, func(p *ssa.Parameter) bool { return p.Pos() == local.Pos() })
}

// isEncoded reports whether a struct, which may be nil, has JSON tags.
func isEncoded(s *types.Struct) bool {
	return s != nil && s.NumFields() > 0 && strings.Contains(s.Tag(0), "json:")
}
