package lower

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// withAssertedResult gives a read of an untyped cache the type that its result is asserted to have.
//
//	item, exists, err := c.indexer.GetByKey(key)
//	w := item.(*v1.Widget)
func (l *Lowerer) withAssertedResult(call *ir.Call, v *ssa.Call) *ir.Call {
	if effect := call.Model.Effect; effect != ir.Fetch && effect != ir.FetchIfExists || call.Result.Name != "" {
		return call
	}
	typed := *call
	if typed.Result = l.assertedResult(v); typed.Result.Name == "" && call.Model.Effect == ir.FetchIfExists {
		typed.Model = ir.Model{} // a store may hold anything
	}
	return &typed
}

// assertedResult returns the one type of object that the first result of a call is asserted to have, if any.
func (l *Lowerer) assertedResult(call *ssa.Call) ir.Type {
	if call == nil {
		return ir.Type{}
	}
	var asserted ir.Type
	for _, user := range *call.Referrers() {
		result, ok := user.(*ssa.Extract)
		if !ok || result.Index != 0 {
			continue
		}
		for _, user := range *result.Referrers() {
			if assert, ok := user.(*ssa.TypeAssert); ok && !types.IsInterface(assert.AssertedType) && model.IsObject(assert.AssertedType) {
				if asserted.Name != "" && asserted != l.TypeOf(assert.AssertedType) {
					return ir.Type{}
				}
				asserted = l.TypeOf(assert.AssertedType)
			}
		}
	}
	return asserted
}
