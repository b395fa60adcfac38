package lower

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// findConstructions lists the places that make a reconciler. One type may serve several kinds, each with a
// handler of its own:
//
//	&frame[*v1.Widget]{client: c, handler: widgets}
//	generic.New[*v1.Gadget](c, gadgets)
func (l *lowerer) findConstructions() {
	funcs := slices.DeleteFunc(slices.Clone(l.funcs), l.inTest)
	for _, fn := range funcs {
		for instr := range instructions(fn) {
			if literal, ok := instr.(*ssa.Alloc); ok && model.Struct(literal.Type()) != nil && literal.Comment == "complit" && model.HasMethod(literal.Type(), "Reconcile") {
				l.addConstruction(literal, l.typeOf(literal.Type()).Name, typeArguments(literal.Type()), l.fieldValues(literal), nil)
			}
		}
	}
	for _, fn := range funcs {
		for instr := range instructions(fn) {
			call, ok := instr.(*ssa.Call)
			if !ok || call.Call.StaticCallee() == nil {
				continue
			}
			if callee := l.resolve(l.funcName(call.Call.StaticCallee())); callee != nil && callee.Makes != nil {
				var values []fieldValue
				for i, field := range callee.Makes.Params {
					if field != "" && i < len(call.Call.Args) {
						values = append(values, fieldValue{field, call.Call.Args[i]})
					}
				}
				l.addConstruction(call, callee.Makes.Type, call.Call.StaticCallee().TypeArgs(), values, callee.Makes)
			}
		}
	}
}

type fieldValue struct {
	field ir.FieldKey
	value ssa.Value
}

// fieldValues returns the interfaces and functions in a literal.
func (l *lowerer) fieldValues(literal *ssa.Alloc) []fieldValue {
	var values []fieldValue
	for _, user := range *literal.Referrers() {
		if addr, ok := user.(*ssa.FieldAddr); ok {
			for _, user := range *addr.Referrers() {
				if store, ok := user.(*ssa.Store); ok && store.Addr == addr && dynamic(store.Val.Type()) {
					values = append(values, fieldValue{l.field(literal.Type(), addr.Field).Key(), store.Val})
				}
			}
		}
	}
	return values
}

func typeArguments(t types.Type) []types.Type {
	if named := model.Named(t); named != nil {
		return slices.Collect(named.TypeArgs().Types())
	}
	return nil
}

// addConstruction records a literal, or the call of a constructor that has made a part of it.
func (l *lowerer) addConstruction(at ssa.Instruction, typ ir.TypeName, typeArgs []types.Type, values []fieldValue, part *ir.Construction) {
	fn := at.Parent()
	c := ir.Construction{In: l.funcName(fn), Pos: l.pos(at.Pos()), Type: typ}
	if part != nil {
		c.Object, c.Bindings = part.Object, slices.Clone(part.Bindings)
	}
	params, open := make([]ir.FieldKey, len(fn.Params)), false
	for _, arg := range typeArgs {
		if open = open || typeParameter(arg).Param != 0; c.Object == "" && !types.IsInterface(arg) && model.IsObject(arg) {
			c.Object = l.typeOf(arg).Name
		}
	}
	for _, v := range values {
		if i := slices.IndexFunc(fn.Params, func(p *ssa.Parameter) bool { return p == unconverted(v.value) && dynamic(p.Type()) }); i >= 0 {
			params[i], open = v.field, true
		} else if targets := l.targets(v.value, map[ssa.Value]bool{}); len(targets) == 1 && l.isLowered(targets[0]) {
			c.Bindings = append(c.Bindings, ir.Binding{Field: v.field, Target: targets[0]})
		}
	}
	if open && fn.Parent() == nil {
		c.Params, l.lowered[fn].Makes = params, &c
	} else {
		l.out.Constructions = append(l.out.Constructions, c)
	}
}

// isLowered reports whether a value is an object, or of a type or function whose code is read.
func (l *lowerer) isLowered(t ir.Target) bool {
	name := cmp.Or(string(t.Func), string(t.Type.Name))
	return strings.HasPrefix(name, l.out.Path+".") || l.Imports.Declaring(name) != nil || l.shapes[t.Type.Name] != nil
}
