package index

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/lower"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// indexOwners lists the owner references that the package makes. Most are made in builders that no run enters.
func (l *indexer) indexOwners() {
	for _, fn := range l.Funcs {
		if l.InTest(fn) {
			continue
		}
		for instr := range lower.Instructions(fn) {
			switch v := instr.(type) {
			case *ssa.Call:
				l.ownerFromCall(v)
			case *ssa.FieldAddr:
				l.ownerFromField(v)
			}
		}
	}
}

// ownerFromCall matches a library's setter or constructor:
//
//	controllerutil.SetOwnerReference(w, child, scheme)
//	metav1.NewControllerRef(w, kind)
func (l *indexer) ownerFromCall(call *ssa.Call) {
	callee := lower.CalleeObject(call.Common())
	if load, ok := call.Call.Value.(*ssa.UnOp); ok {
		if global, ok := load.X.(*ssa.Global); ok {
			callee = global.Object()
		}
	}
	if callee == nil || callee.Pkg() == nil {
		return
	}
	switch args := call.Call.Args; model.OwningOf(callee) {
	case model.SetsOwner:
		l.addOwners(call, args[0], args[1], false)
	case model.SetsController:
		l.addOwners(call, args[0], args[1], true)
	case model.MakesController:
		l.addOwners(call, args[0], nil, true)
	case model.MarksController:
		l.addOwners(call, nil, nil, true)
	}
}

// ownerFromField matches a reference that is written out, by its UID, and one that is made a controller's later:
//
//	metav1.OwnerReference{Kind: "Widget", Name: w.Name, UID: w.UID}
//	ref.Controller = ptr.To(true)
func (l *indexer) ownerFromField(addr *ssa.FieldAddr) {
	if !model.IsOwnerReference(addr.X.Type()) || storedIn(addr) == nil {
		return
	}
	assigns := func(name string) bool {
		users := addr.X.Referrers()
		return users != nil && slices.ContainsFunc(*users, func(user ssa.Instruction) bool {
			other, ok := user.(*ssa.FieldAddr)
			return ok && l.Field(other.X.Type(), other.Field).Name == name && storedIn(other) != nil
		})
	}
	switch l.Field(addr.X.Type(), addr.Field).Name {
	case "UID":
		l.addOwners(addr, objectBehind(storedIn(addr)), nil, assigns("Controller"))
	case "Controller":
		if !assigns("UID") {
			l.addOwners(addr, nil, nil, true)
		}
	}
}

func storedIn(addr *ssa.FieldAddr) ssa.Value {
	for _, user := range *addr.Referrers() {
		if store, ok := user.(*ssa.Store); ok && store.Addr == addr {
			return store.Val
		}
	}
	return nil
}

// objectBehind returns the object that a field of the metadata is read from, or nil.
func objectBehind(v ssa.Value) ssa.Value {
	for !model.IsObjectLike(v.Type()) || model.IsObjectMeta(v.Type()) {
		switch x := v.(type) {
		case *ssa.UnOp:
			v = x.X
		case *ssa.FieldAddr:
			v = x.X
		case *ssa.Field:
			v = x.X
		case *ssa.Call:
			if v = x.Call.Value; !x.Call.IsInvoke() && len(x.Call.Args) == 1 {
				v = x.Call.Args[0]
			}
		default:
			return nil
		}
	}
	return v
}

// addOwners records a reference. One without a child is taken to be for the objects that its function builds.
func (l *indexer) addOwners(at ssa.Instruction, owner, child ssa.Value, controller bool) {
	for _, pair := range l.kindPairs(owner, child, maxOwnerDepth) {
		children := []ir.TypeName{pair[1]}
		if child == nil {
			children = l.kindsBuiltAround(at.Parent(), maxOwnerDepth)
		}
		for _, kind := range children {
			ref := ir.OwnerReference{In: l.FuncName(at.Parent()), Pos: l.Pos(at.Pos()), Owner: pair[0], Child: kind, Controller: controller}
			if !slices.Contains(l.Out.Owners, ref) {
				l.Out.Owners = append(l.Out.Owners, ref)
			}
		}
	}
}

// maxOwnerDepth is how far up the calls of a helper the types of its arguments are looked for.
const maxOwnerDepth = 3

// kindPairs returns the types that an owner and its child may have. Where they are parameters of a helper for any
// object, each call of that gives a pair. Either value may be nil.
func (l *indexer) kindPairs(owner, child ssa.Value, depth int) [][2]ir.TypeName {
	values, known := [2]ssa.Value{passedIn(owner), passedIn(child)}, [2]ir.TypeName{}
	var helper *ssa.Function
	for i, v := range values {
		if v == nil {
			continue
		}
		if known[i] = l.kindOf(v.Type()); known[i] == "" {
			if param, ok := v.(*ssa.Parameter); ok {
				helper = param.Parent()
			}
		}
	}
	if helper == nil || depth == 0 || len(l.Callers[helper]) == 0 {
		return [][2]ir.TypeName{known}
	}
	var pairs [][2]ir.TypeName
	for _, call := range l.Callers[helper] {
		args := values
		for i, p := range helper.Params {
			for j, v := range values {
				if v == p && known[j] == "" && i < len(call.Common().Args) {
					args[j] = call.Common().Args[i]
				}
			}
		}
		for _, pair := range l.kindPairs(args[0], args[1], depth-1) {
			if !slices.Contains(pairs, pair) {
				pairs = append(pairs, pair)
			}
		}
	}
	return pairs
}

// passedIn strips conversions, and sees through a variable that is assigned once and that a closure shares.
func passedIn(v ssa.Value) ssa.Value {
	v = lower.Unconverted(v)
	load, ok := v.(*ssa.UnOp)
	if !ok || !types.IsInterface(v.Type()) {
		return v
	}
	variable := load.X
	if free, ok := variable.(*ssa.FreeVar); ok {
		for instr := range lower.Instructions(free.Parent().Parent()) {
			if closure, ok := instr.(*ssa.MakeClosure); ok && closure.Fn == free.Parent() {
				variable = closure.Bindings[slices.Index(free.Parent().FreeVars, free)]
			}
		}
	}
	var stored []ssa.Value
	if local, ok := variable.(*ssa.Alloc); ok {
		for _, user := range *local.Referrers() {
			if store, ok := user.(*ssa.Store); ok && store.Addr == local {
				stored = append(stored, store.Val)
			}
		}
	}
	if len(stored) != 1 {
		return v
	}
	return lower.Unconverted(stored[0])
}

// kindOf returns the kind that a type stands for, or "" if it may be any.
func (l *indexer) kindOf(t types.Type) ir.TypeName {
	if types.IsInterface(t) || !model.IsObject(t) || model.HoldsAnyKind(l.TypeOf(t).Name) {
		return ""
	}
	return l.TypeOf(t).Name
}

// kindsBuiltAround returns the kinds of the objects that a function fills in or, if it only returns a reference or
// metadata, those of its callers. The empty kind stands for any.
func (l *indexer) kindsBuiltAround(fn *ssa.Function, depth int) []ir.TypeName {
	fn = lower.Outermost(fn)
	var kinds []ir.TypeName
	add := func(more ...ir.TypeName) {
		for _, kind := range more {
			if !slices.Contains(kinds, kind) {
				kinds = append(kinds, kind)
			}
		}
	}
	var visit func(*ssa.Function)
	visit = func(fn *ssa.Function) {
		for instr := range lower.Instructions(fn) {
			switch v := instr.(type) {
			case *ssa.FieldAddr:
				if model.IsObjectMeta(v.Type()) && isFilledIn(v) {
					add(l.kindOf(v.X.Type()))
				}
			case *ssa.Call:
				if callee := lower.CalleeObject(v.Common()); callee != nil && callee.Name() == "SetOwnerReferences" && !takesMetadata(v) {
					add("")
				}
			}
		}
		for _, anon := range fn.AnonFuncs {
			visit(anon)
		}
	}
	if visit(fn); len(kinds) == 0 && depth > 0 {
		for _, call := range l.Callers[fn] {
			add(l.kindsBuiltAround(call.Parent(), depth-1)...)
		}
	}
	if len(kinds) == 0 {
		return []ir.TypeName{""}
	}
	return kinds
}

// isFilledIn reports whether the metadata at an address is assigned whole, or is given owner references.
func isFilledIn(meta *ssa.FieldAddr) bool {
	return storedIn(meta) != nil || slices.ContainsFunc(*meta.Referrers(), func(user ssa.Instruction) bool {
		switch v := user.(type) {
		case *ssa.FieldAddr:
			return model.Struct(meta.Type()).Field(v.Field).Name() == "OwnerReferences" && storedIn(v) != nil
		case *ssa.Call:
			callee := lower.CalleeObject(v.Common())
			return callee != nil && callee.Name() == "SetOwnerReferences"
		}
		return false
	})
}

// takesMetadata reports whether a method is called on the metadata of an object whose type is known there.
func takesMetadata(call *ssa.Call) bool {
	if call.Call.IsInvoke() || len(call.Call.Args) == 0 {
		return false
	}
	_, ok := call.Call.Args[0].(*ssa.FieldAddr)
	return ok
}
