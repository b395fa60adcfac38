package index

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

// indexWrites records what any function of the package may write, whether or not a reconciler
// reaches it. The "never set" cases rest on this, so it errs towards listing too much.
func (l *indexer) indexWrites() {
	for _, fn := range l.Funcs {
		if l.InTest(fn) {
			continue
		}
		traits := l.Lowered[fn].Traits
		owners := l.owners(lower.Outermost(fn))
		if traits&ir.ReadsGeneration != 0 && traits&ir.SetsGeneration != 0 {
			l.Out.SetsGeneration = append(l.Out.SetsGeneration, owners...)
		}
		for instr := range lower.Instructions(fn) {
			for _, v := range l.writtenValues(instr, traits) {
				if text, ok := lower.Identifier(v); ok {
					for _, owner := range owners {
						l.Out.Mentions = append(l.Out.Mentions, ir.Mention{Text: text, Owner: owner})
					}
				}
			}
			if call, ok := instr.(*ssa.Call); ok {
				l.indexStatusWrite(call.Common())
				if l.comparesSpecs(fn, call.Common()) {
					l.Out.FixedSpecs = append(l.Out.FixedSpecs, l.TypeOf(fn.Signature.Recv().Type()).Name)
				}
			}
		}
	}
	slices.SortFunc(l.Out.Mentions, func(a, b ir.Mention) int {
		return cmp.Or(cmp.Compare(a.Text, b.Text), cmp.Compare(a.Owner, b.Owner))
	})
	l.Out.Mentions = slices.Compact(l.Out.Mentions)
	slices.Sort(l.Out.SetsGeneration)
	l.Out.SetsGeneration = slices.Compact(l.Out.SetsGeneration)
	slices.Sort(l.Out.Subresources)
	l.Out.Subresources = slices.Compact(l.Out.Subresources)
}

// owners returns the types with a status that a function and its closures handle. The empty name
// is among them if it could be handling any.
func (l *indexer) owners(fn *ssa.Function) []ir.TypeName {
	var owners []ir.TypeName
	add := func(t types.Type) {
		name := l.TypeOf(t).Name
		if shape := l.Shapes[name]; shape != nil && (shape.Conditions != nil || shape.Generation != nil) && !slices.Contains(owners, name) {
			owners = append(owners, name)
		}
	}
	var visit func(*ssa.Function)
	visit = func(fn *ssa.Function) {
		for _, p := range fn.Params {
			add(p.Type())
		}
		for instr := range lower.Instructions(fn) {
			if v, ok := instr.(ssa.Value); ok {
				add(v.Type())
			}
		}
		for _, anon := range fn.AnonFuncs {
			visit(anon)
		}
	}
	visit(fn)
	generic := slices.ContainsFunc(fn.Params, func(p *ssa.Parameter) bool {
		return types.IsInterface(p.Type()) && model.IsObjectLike(p.Type())
	})
	if generic || len(owners) == 0 || fn.Synthetic != "" {
		owners = append(owners, "")
	}
	return owners
}

// writtenValues returns the operands of an instruction that may end up as a condition's type.
func (l *indexer) writtenValues(instr ssa.Instruction, traits ir.Traits) []ssa.Value {
	edits := traits&ir.EditsConditions != 0 || instr.Parent().Synthetic != ""
	switch v := instr.(type) {
	case *ssa.Return:
		return v.Results
	case *ssa.Phi:
		if edits {
			return v.Edges
		}
	case *ssa.MapUpdate:
		if edits {
			return []ssa.Value{v.Key, v.Value}
		}
	case *ssa.Store:
		if addr, ok := v.Addr.(*ssa.FieldAddr); ok {
			if f := l.Field(addr.X.Type(), addr.Field); f == nil || f.Role == ir.RoleConditionField && f.Name != "Type" || lower.Untracked(f) {
				return nil
			}
		}
		if edits && !types.IsInterface(v.Val.Type()) {
			return []ssa.Value{v.Val}
		}
	case ssa.CallInstruction:
		return l.writtenArguments(v.Common())
	}
	return nil
}

func (l *indexer) writtenArguments(c *ssa.CallCommon) []ssa.Value {
	if _, builtin := c.Value.(*ssa.Builtin); builtin {
		return nil
	}
	call, _ := l.Call(c)
	params := c.Signature().Params()
	args := c.Args[max(0, len(c.Args)-params.Len()):]
	if call.Model.Effect != ir.NoEffect {
		if i := int(call.Model.Operand); i >= 0 && i < len(args) &&
			(call.Model.Effect.Traits()&ir.EditsConditions != 0 || call.Model.Effect == ir.ApplyField && call.Model.Text == "Type") {
			return args[i : i+1]
		}
		return nil
	}
	if callee := l.Resolve(call.Name); call.Harmless || callee != nil && callee.Traits&(ir.EditsConditions|ir.Forwards|ir.Retains) == 0 {
		return nil
	}
	var written []ssa.Value
	for i, arg := range args {
		if name := strings.ToLower(params.At(i).Name()); name != "reason" && name != "message" {
			written = append(written, arg)
		}
	}
	return written
}

func (l *indexer) indexStatusWrite(c *ssa.CallCommon) {
	if _, builtin := c.Value.(*ssa.Builtin); builtin {
		return
	}
	call, args := l.Call(c)
	if e := call.Model.Effect; e == ir.SubUpdate || e == ir.SubPatch || e == ir.UpdateStatus {
		if i := int(call.Model.Object) + 1; i < len(args) && model.IsObject(lower.Unconverted(args[i]).Type()) {
			l.Out.Subresources = append(l.Out.Subresources, l.TypeOf(lower.Unconverted(args[i]).Type()).Name)
		}
	}
}

// comparesSpecs matches the call by which a Knative type refuses any change of its spec. One with options may
// leave fields out.
//
//	func (w *Widget) Validate(ctx context.Context) *apis.FieldError {
//		original := apis.GetBaseline(ctx).(*Widget)
//		diff, err := kmp.ShortDiff(original.Spec, w.Spec)
func (l *indexer) comparesSpecs(fn *ssa.Function, c *ssa.CallCommon) bool {
	sig := fn.Signature
	if sig.Recv() == nil || sig.Results().Len() != 1 || !model.IsKnativeFieldError(sig.Results().At(0).Type()) {
		return false
	}
	if _, builtin := c.Value.(*ssa.Builtin); builtin {
		return false
	}
	if call, _ := l.Call(c); call.Model.Effect != ir.Equality && ir.PackageOf(string(call.Name)) != model.KnativeCompare {
		return false
	}
	specs := 0
	for _, arg := range c.Args {
		v := lower.Unconverted(arg)
		if load, ok := v.(*ssa.UnOp); ok {
			v = load.X
		}
		if f, ok := v.(*ssa.FieldAddr); ok && types.Identical(f.X.Type(), sig.Recv().Type()) && l.Field(f.X.Type(), f.Field).Name == "Spec" {
			specs++
		} else if _, options := v.(*ssa.Slice); options {
			return false
		}
	}
	return specs == 2
}

// findWrapper notes if the package is one that Knative generates around ReconcileKind.
func (l *indexer) findWrapper() {
	var wrapper ir.Wrapper
	for _, name := range l.Types.Scope().Names() {
		t := l.Types.Scope().Lookup(name).Type()
		if method, _, _ := types.LookupFieldOrMethod(t, false, nil, "ReconcileKind"); method != nil && types.IsInterface(t) {
			if sig, ok := method.Type().(*types.Signature); ok && sig.Params().Len() == 2 {
				wrapper.Object = l.ConcreteType(sig.Params().At(1).Type()).Name
			}
		}
	}
	writes := false
	for _, f := range l.Out.Funcs {
		writes = writes || f.Traits&ir.WritesStatus != 0
		for i := range f.Blocks {
			for _, in := range f.Blocks[i].Instrs {
				wrapper.Processes = wrapper.Processes || in.Call != nil && in.Call.Model.Effect == ir.PostProcess
			}
		}
	}
	if wrapper.Object != "" {
		wrapper.Writes = writes
		l.Out.Wrappers = append(l.Out.Wrappers, wrapper)
	}
}
