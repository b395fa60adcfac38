package lower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// showsUpdate reports whether the selection of a field that is otherwise not followed tells what an update changes.
// Any may in a predicate that is given the event, and elsewhere the labels do where one is assigned:
//
//	return !reflect.DeepEqual(e.ObjectOld.(*appsv1.Deployment).Spec, e.ObjectNew.(*appsv1.Deployment).Spec)
//	w.Labels["tier"] = tier
func (s *slicer) showsUpdate(selection ssa.Value) bool {
	if slices.ContainsFunc(s.fn.Params, func(p *ssa.Parameter) bool { return model.IsUpdateEvent(p.Type()) }) {
		return true
	}
	addr, ok := selection.(*ssa.FieldAddr)
	return ok && isLabels(addr) && slices.ContainsFunc(*addr.Referrers(), func(user ssa.Instruction) bool {
		load, ok := user.(*ssa.UnOp)
		return ok && slices.ContainsFunc(*load.Referrers(), func(user ssa.Instruction) bool {
			update, ok := user.(*ssa.MapUpdate)
			return ok && update.Map == load
		})
	})
}

func isLabels(addr *ssa.FieldAddr) bool {
	_, isMap := addr.Type().Underlying().(*types.Pointer).Elem().Underlying().(*types.Map)
	return isMap && model.IsObjectMeta(addr.X.Type()) && model.Struct(addr.X.Type()).Field(addr.Field).Name() == "Labels"
}

// setLabel translates the assignment of a label as that of an annotation is. It returns nil for any other map.
func setLabel(v *ssa.MapUpdate) *draft {
	if load, ok := v.Map.(*ssa.UnOp); ok {
		if addr, ok := load.X.(*ssa.FieldAddr); ok && isLabels(addr) {
			return storeEntry(addr, v.Key)
		}
	}
	return nil
}

// storeEntry forgets a map in the metadata, and keeps the key that is assigned if that is a constant.
func storeEntry(addr *ssa.FieldAddr, key ssa.Value) *draft {
	if _, constant := key.(*ssa.Const); !constant {
		key = nil
	}
	return effect(ir.OpStore, addr, nil, key)
}
