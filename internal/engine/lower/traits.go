package lower

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/failure"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sideeffect"
)

// ownTraits returns what the kept instructions do, not counting callees that have graphs.
func (s *slicer) ownTraits() ir.Traits {
	var t ir.Traits
	for i, p := range s.fn.Params {
		if sortOf(p.Type()) == ir.SortObject {
			if s.f.Objects == nil {
				s.f.Objects = make([]ir.TypeName, len(s.fn.Params))
			}
			s.f.Objects[i] = s.ConcreteType(p.Type()).Name
		}
		if model.IsError(p.Type()) || carriesError(p.Type()) {
			t |= ir.TakesError
		}
		if sort := sortOf(p.Type()); sort == ir.SortConditions || sort == ir.SortCondition {
			t |= ir.ReadsStatus | ir.ReadsConditions
		}
		if mayHoldObject(p.Type(), 0) && retained(p) {
			t |= ir.Retains
		}
	}
	s.f.Infallible = infallible(s.fn)
	for i, v := range s.fn.FreeVars {
		if i < 64 && assigned(v) {
			s.f.Assigns |= 1 << i
		}
	}
	for instr := range Instructions(s.fn) {
		if d := s.drafts[instr]; d != nil && d.kept {
			t |= s.instrTraits(d)
		}
	}
	if !s.retainsArgument() {
		t &^= ir.Leaks
	}
	return t
}

// retainsArgument is the trait Retains without the receiver.
func (s *slicer) retainsArgument() bool {
	params := s.fn.Params
	if s.fn.Signature.Recv() != nil {
		params = params[1:]
	}
	return slices.ContainsFunc(params, func(p *ssa.Parameter) bool { return mayHoldObject(p.Type(), 0) && retained(p) })
}

func (s *slicer) instrTraits(d *draft) ir.Traits {
	var t ir.Traits
	switch d.Op {
	case ir.OpFieldAddr, ir.OpField, ir.OpLoad:
		if d.root {
			t |= ir.Derefs
		}
		if d.Field != nil && (d.Field.Role != ir.RoleNone || isStatusType(d.Field.Owner)) {
			t |= ir.ReadsStatus
			switch d.Field.Role {
			case ir.RoleGeneration:
				t |= ir.ReadsGeneration
			case ir.RoleConditions:
				t |= ir.ReadsConditions
			}
		}
	case ir.OpStore:
		if t |= s.storeTraits(d); d.root && d.Sort != ir.SortConditions && d.args[1] != nil && isAppend(d.args[1]) {
			t |= leaks(d.args[1])
		}
	case ir.OpMapUpdate:
		t |= leaks(d.args[2])
	case ir.OpSetKey:
		if _, made := d.args[0].(*ssa.MakeMap); !made {
			t |= leaks(d.args[2])
		}
		if key, ok := d.args[1].(*ssa.Const); ok && key.Value != nil && key.Value.String() == `"status"` {
			t |= ir.EditsStatus
		}
	case ir.OpSendError:
		t |= ir.Enqueues
	case ir.OpSend:
		t |= ir.Enqueues | leaks(d.args...)
	case ir.OpLookup:
		if key, ok := d.args[1].(*ssa.Const); ok && key.Value != nil && ir.MeansPause(key.Value.String()) {
			t |= ir.ReadsStatus
		}
	case ir.OpCall, ir.OpDefer, ir.OpGo, ir.OpBound:
		t |= s.callTraits(d)
	}
	return t
}

// leaks returns the traits of putting some values where they are not followed.
func leaks(values ...ssa.Value) ir.Traits {
	if slices.ContainsFunc(values, func(v ssa.Value) bool { return mayHoldPrimary(Unconverted(v).Type()) }) {
		return ir.Leaks | ir.Forwards
	}
	return 0
}

// mayHoldPrimary is mayHoldObject less what operators collect by the dozen: objects by value, which are
// copies, and the untyped values of templates and manifests.
func mayHoldPrimary(t types.Type) bool {
	if slice, ok := t.Underlying().(*types.Slice); ok {
		t = slice.Elem()
	}
	if iface, ok := t.Underlying().(*types.Interface); ok && iface.Empty() {
		return false
	}
	_, byValue := t.Underlying().(*types.Struct)
	return mayHoldObject(t, 0) && (!byValue || !model.IsObject(t) && !model.IsCondition(t) && !isStatusType(ir.TypeName(TypeString(t))))
}

func isAppend(v ssa.Value) bool {
	call, ok := v.(*ssa.Call)
	if !ok {
		return false
	}
	builtin, ok := call.Call.Value.(*ssa.Builtin)
	return ok && builtin.Name() == "append"
}

func infallible(fn *ssa.Function) bool {
	returns := false
	for instr := range Instructions(fn) {
		if ret, ok := instr.(*ssa.Return); ok && len(ret.Results) > 0 {
			last, constant := ret.Results[len(ret.Results)-1].(*ssa.Const)
			if returns = constant && last.IsNil() && model.IsError(last.Type()); !returns {
				return false
			}
		}
	}
	return returns
}

func isStatusType(name ir.TypeName) bool { return strings.HasSuffix(string(name), "Status") }

func (s *slicer) storeTraits(d *draft) ir.Traits {
	var t ir.Traits
	if d.Sort == ir.SortConditions && d.root {
		t |= ir.EditsStatus | ir.EditsConditions
	}
	if d.Field != nil && d.Field.Role == ir.RoleConditionField && (d.Field.Name == "Type" || d.Field.Name == "Status") {
		t |= ir.EditsConditions
	}
	if d.Field != nil && d.Field.Role == ir.RoleObservedGeneration {
		t |= ir.SetsGeneration
	}
	if d.root && isStatusType(s.TypeOf(d.args[0].Type()).Name) {
		t |= ir.EditsStatus
		if model.Struct(d.args[0].Type()) != nil {
			t |= ir.ReplacesStatus
		}
	}
	for addr := d.args[0]; ; {
		switch a := addr.(type) {
		case *ssa.IndexAddr:
			if model.IsConditions(a.X.Type()) {
				return t | ir.EditsStatus | ir.EditsConditions
			}
			addr = a.X
		case *ssa.FieldAddr:
			f := s.Field(a.X.Type(), a.Field)
			if f.Role == ir.RoleStatus || isStatusType(f.Owner) || f.Role == ir.RoleConditionField && d.root {
				return t | ir.EditsStatus
			}
			addr = a.X
		default:
			return t
		}
	}
}

func (s *slicer) callTraits(d *draft) ir.Traits {
	call := d.Call
	t := call.Model.Effect.Traits()
	if model.IsMocking(ir.PackageOf(string(call.Name))) {
		t |= ir.Mocks
	}
	switch call.Model.Effect {
	case ir.PatchByName:
		if subresources, constant := d.args[len(d.args)-1].(*ssa.Const); constant && subresources.IsNil() {
			t &^= ir.WritesStatus
		}
	case ir.MetaField:
		if call.Model.Text == "Generation" {
			t |= ir.ReadsGeneration
		}
		if call.Model.Text != "Name" && call.Model.Text != "UID" && call.Model.Text != "Namespace" {
			t |= ir.ReadsStatus
		}
	case ir.Template:
		t |= ir.ReadsStatus // so that a helper which only builds a patch is entered
	case ir.SetNested:
		t |= ir.EditsStatus
	case ir.ApplyField:
		switch call.Model.Text {
		case "ObservedGeneration":
			t |= ir.SetsGeneration | ir.EditsStatus
		case "Conditions", "Type":
			t |= ir.EditsConditions | ir.EditsStatus
		case "Status":
			t |= ir.EditsStatus
		}
	case ir.NoEffect:
		if call.Name == "" || call.Method != "" || s.Imports.Declaring(string(call.Name)) == nil && !strings.HasPrefix(string(call.Name), s.Out.Path+".") {
			t |= unresolvedTraits(d)
		}
	}
	return t
}

func unresolvedTraits(d *draft) ir.Traits {
	var t ir.Traits
	if d.Call.Remote || !d.Call.Harmless && returnsError(d.Call) && (d.Call.Name == "" || d.Call.Method != "") {
		t |= ir.Remote
	}
	if !d.Call.Harmless && slices.ContainsFunc(d.args, func(v ssa.Value) bool { return v != nil && mayHoldObject(v.Type(), 0) }) {
		t |= ir.Forwards
	}
	// Behind an interface, these are the only sign of what a generic helper does.
	switch d.Call.Method {
	case "SetObservedGeneration":
		t |= ir.SetsGeneration | ir.EditsStatus
	case "SetConditions":
		t |= ir.EditsConditions | ir.EditsStatus
	}
	return t
}

// retained reports whether a parameter, or a pointer into it, is stored, returned or captured.
func retained(v ssa.Value) bool {
	for _, user := range *v.Referrers() {
		switch u := user.(type) {
		case *ssa.Return, *ssa.MakeClosure, *ssa.Phi, *ssa.Send, *ssa.Select, *ssa.MapUpdate:
			return true
		case *ssa.Store:
			if u.Val == v {
				return true
			}
		case *ssa.MakeInterface, *ssa.ChangeType, *ssa.ChangeInterface, *ssa.TypeAssert, *ssa.Extract, *ssa.FieldAddr, *ssa.UnOp, *ssa.Call:
			derived := u.(ssa.Value)
			if _, tuple := derived.Type().(*types.Tuple); (tuple || mayHoldObject(derived.Type(), 0)) && retainedOnce(derived, v) {
				return true
			}
		}
	}
	return false
}

func retainedOnce(derived, from ssa.Value) bool {
	if call, ok := derived.(*ssa.Call); ok {
		// A call's result may be its argument. One step is enough to see a wrapper.
		_, param := from.(*ssa.Parameter)
		return param && slices.ContainsFunc(*call.Referrers(), func(u ssa.Instruction) bool {
			switch u.(type) {
			case *ssa.Return, *ssa.Store:
				return true
			}
			return false
		})
	}
	return retained(derived)
}

func assigned(v ssa.Value) bool {
	return slices.ContainsFunc(*v.Referrers(), func(user ssa.Instruction) bool {
		switch u := user.(type) {
		case *ssa.Store:
			return u.Addr == v
		case *ssa.FieldAddr:
			return assigned(u)
		case *ssa.UnOp, *ssa.DebugRef:
			return false
		}
		return true
	})
}

// proveStatusOnly marks the functions whose calls a fix may copy. It reads their syntax, since the graphs
// lack what was sliced away.
func (l *Lowerer) proveStatusOnly() {
	checker := sideeffect.NewChecker(l.Info, l.Files, l.Imports)
	for _, fn := range l.Funcs {
		if obj, ok := fn.Object().(*types.Func); ok {
			l.Lowered[fn].Proof = checker.Proof(obj)
		}
	}
}

// MaxWeight caps a function's weight, which doubles with each level of a call diamond.
const MaxWeight = 1 << 24

// propagateTraits gives each function the traits and the weight of what it calls or creates.
func (l *Lowerer) propagateTraits() {
	l.proveStatusOnly()
	callees := make(map[*ir.Func][]*ir.Func, len(l.Out.Funcs))
	for _, f := range l.Out.Funcs {
		for name := range f.References {
			if callee := l.Resolve(name); callee != nil {
				callees[f] = append(callees[f], callee)
			}
		}
	}
	for changed := true; changed; {
		changed = false
		for _, f := range l.Out.Funcs {
			for _, callee := range callees[f] {
				if t := f.Traits | callee.Traits&ir.Transitive; t != f.Traits {
					f.Traits, changed = t, true
				}
			}
		}
	}
	weighed := map[*ir.Func]bool{}
	var weigh func(*ir.Func)
	weigh = func(f *ir.Func) {
		if weighed[f] || l.ByName[f.Name] != f {
			return
		}
		weighed[f] = true
		for _, callee := range callees[f] {
			if weigh(callee); callee.Traits&ir.Relevant != 0 {
				f.Weight = min(MaxWeight, f.Weight+callee.Weight)
			}
		}
	}
	for _, f := range l.Out.Funcs {
		weigh(f)
	}
}

// dropInertBodies keeps facts small: of a function that the engine would never enter, only the
// traits remain.
func (l *Lowerer) dropInertBodies() {
	failures := failure.NewReader(l.Resolve)
	for _, fn := range l.Funcs {
		f := l.Lowered[fn]
		initializer := fn.Synthetic != "" && fn.Parent() == nil
		entry := slices.ContainsFunc(l.Out.Entries, func(e ir.Entry) bool { return e.Func == f.Name })
		if f.Traits&(ir.Relevant|ir.Forwards|ir.Retains|ir.Derefs|ir.TakesError|ir.Watches) == 0 &&
			!f.Small() && !initializer && !entry && fn.Parent() == nil {
			f.FailsOnFixed = f.Fallible && failures.OfFunc(f) == ir.FailsOnFixed
			f.Blocks, f.Consts = nil, nil
		}
	}
}

// carriesError reports whether a type is a small struct with an error in it, as one that results are built with is:
//
//	return r.result(err).after(delay).build()
func carriesError(t types.Type) bool {
	const maxFields = 6
	s := model.Struct(t)
	return s != nil && s.NumFields() <= maxFields && slices.ContainsFunc(slices.Collect(s.Fields()), func(f *types.Var) bool { return model.IsError(f.Type()) })
}
