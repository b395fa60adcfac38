package entry

import (
	"cmp"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/lower"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// findConstructions lists the places that make a reconciler. One type may serve several kinds, each with a
// handler of its own:
//
//	&frame[*v1.Widget]{client: c, handler: widgets}
//	generic.New[*v1.Gadget](c, gadgets)
func (l *finder) findConstructions() {
	funcs := slices.DeleteFunc(slices.Clone(l.Funcs), l.InTest)
	for _, fn := range funcs {
		for instr := range lower.Instructions(fn) {
			if literal, ok := instr.(*ssa.Alloc); ok && model.Struct(literal.Type()) != nil && literal.Comment == "complit" && model.HasMethod(literal.Type(), "Reconcile") {
				l.addConstruction(literal, l.TypeOf(literal.Type()).Name, typeArguments(literal.Type()), l.fieldValues(literal), nil)
			}
		}
	}
	for _, fn := range funcs {
		for instr := range lower.Instructions(fn) {
			call, ok := instr.(*ssa.Call)
			if !ok || call.Call.StaticCallee() == nil {
				continue
			}
			if callee := l.Resolve(l.FuncName(call.Call.StaticCallee())); callee != nil && callee.Makes != nil {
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
func (l *finder) fieldValues(literal *ssa.Alloc) []fieldValue {
	var values []fieldValue
	for _, user := range *literal.Referrers() {
		if addr, ok := user.(*ssa.FieldAddr); ok {
			for _, user := range *addr.Referrers() {
				if store, ok := user.(*ssa.Store); ok && store.Addr == addr && lower.IsDynamic(store.Val.Type()) {
					values = append(values, fieldValue{l.Field(literal.Type(), addr.Field).Key(), store.Val})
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
func (l *finder) addConstruction(at ssa.Instruction, typ ir.TypeName, typeArgs []types.Type, values []fieldValue, part *ir.Construction) {
	fn := at.Parent()
	c := ir.Construction{In: l.FuncName(fn), Pos: l.Pos(at.Pos()), Type: typ}
	if part != nil {
		c.Object, c.Bindings = part.Object, slices.Clone(part.Bindings)
	}
	params, open := make([]ir.FieldKey, len(fn.Params)), false
	for _, arg := range typeArgs {
		if open = open || lower.TypeParameter(arg).Param != 0; c.Object == "" && !types.IsInterface(arg) && model.IsObject(arg) {
			c.Object = l.TypeOf(arg).Name
		}
	}
	for _, v := range values {
		if i := slices.IndexFunc(fn.Params, func(p *ssa.Parameter) bool { return p == lower.Unconverted(v.value) && lower.IsDynamic(p.Type()) }); i >= 0 {
			params[i], open = v.field, true
		} else if targets := l.Targets(v.value, map[ssa.Value]bool{}); len(targets) == 1 && l.isLowered(targets[0]) {
			c.Bindings = append(c.Bindings, ir.Binding{Field: v.field, Target: targets[0]})
		}
	}
	if open && fn.Parent() == nil {
		c.Params, l.Lowered[fn].Makes = params, &c
	} else {
		l.Out.Constructions = append(l.Out.Constructions, c)
	}
}

// isLowered reports whether a value is an object, or of a type or function whose code is read.
func (l *finder) isLowered(t ir.Target) bool {
	name := cmp.Or(string(t.Func), string(t.Type.Name))
	return strings.HasPrefix(name, l.Out.Path+".") || l.Imports.Declaring(name) != nil || l.Shapes[t.Type.Name] != nil
}
