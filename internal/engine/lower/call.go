package lower

import (
	"go/constant"
	"go/token"
	"go/types"
	"hash/crc32"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

type calleeKey struct {
	obj types.Object
	on  types.Type
	sig *types.Signature
}

// Call describes the callee of a call that is not to a builtin, and returns the values that the
// instruction takes as arguments.
func (l *Lowerer) Call(c *ssa.CallCommon) (*ir.Call, []ssa.Value) {
	withValue := func() []ssa.Value { return append([]ssa.Value{c.Value}, c.Args...) }
	if c.IsInvoke() {
		return l.callee(c.Method, c.Signature(), c.Value.Type()), withValue()
	}
	if isTemplate(c) {
		return &ir.Call{Name: "fmt.Sprintf", Harmless: true, Results: []ir.Sort{ir.SortOther}, Model: ir.Model{Effect: ir.Template, Operand: 1}}, c.Args
	}
	switch v := c.Value.(type) {
	case *ssa.Function:
		if obj, ok := origin(v).Object().(*types.Func); ok && obj.Name() != "init" {
			if obj.Signature().Recv() == nil {
				return l.callee(obj, c.Signature(), nil), c.Args
			}
			if c.Signature().Recv() != nil {
				return l.callee(obj, c.Signature(), c.Args[0].Type()), c.Args
			}
			// A method expression takes the receiver as its first parameter: client.StatusWriter.Update(writer, ctx, w).
			_, pointer := c.Args[0].Type().Underlying().(*types.Pointer)
			if method := types.NewMethodSet(c.Args[0].Type()).Lookup(obj.Pkg(), obj.Name()); method != nil && len(method.Index()) == 1 || types.IsInterface(c.Args[0].Type()) {
				if _, wants := obj.Signature().Recv().Type().(*types.Pointer); wants == pointer {
					return l.callee(obj, obj.Signature(), c.Args[0].Type()), c.Args
				}
			}
		}
	case *ssa.UnOp:
		if global, ok := v.X.(*ssa.Global); ok && v.Op == token.MUL && global.Object() != nil {
			if call := l.callee(global.Object(), c.Signature(), nil); call.Harmless || call.Model.Effect != ir.NoEffect {
				return call, c.Args
			}
		}
	}
	call := l.CallSignature(c.Signature(), 1)
	call.Signature = hashSignature(c.Signature())
	return call, withValue()
}

func hashSignature(sig *types.Signature) ir.Signature {
	var text []byte
	for _, tuple := range []*types.Tuple{sig.Params(), sig.Results()} {
		for v := range tuple.Variables() {
			if text = append(appendType(text, v.Type()), ','); slices.Contains(text, '?') {
				return ir.AnySignature
			}
		}
		text = append(text, ';')
	}
	return ir.Signature(crc32.ChecksumIEEE(text))
}

func (l *Lowerer) callee(obj types.Object, sig *types.Signature, on types.Type) *ir.Call {
	key := calleeKey{obj, on, sig}
	if call, ok := l.callees[key]; ok {
		return call
	}
	offset := 0
	if on != nil {
		offset = 1
	}
	call := l.CallSignature(sig, offset)
	l.callees[key] = call
	call.Receiver = on != nil
	call.Name = ir.FuncName(Qualified(obj))
	if fn, ok := obj.(*types.Func); ok {
		call.Name = l.objectName(fn)
	}
	if on != nil && types.IsInterface(on) {
		call.Method, call.Siblings, call.Signature = obj.Name(), siblings(obj, on), hashSignature(sig)
		call.On = TypeParameter(on)
	}
	call.Model = model.Lookup(model.NewCallee(obj, sig, on))
	if !call.Remote && obj.Pkg() != nil && !model.FillsArgument(obj.Pkg().Name(), obj.Name(), on != nil || takesInterface(sig)) {
		call.Untyped = untyped(obj, offset)
	}
	if obj.Pkg() == nil {
		call.Harmless = true // error.Error
		return call
	}
	path := obj.Pkg().Path()
	lowered := obj.Pkg() == l.Types || l.Imports.Declaring(Qualified(obj)) != nil
	call.Harmless = !lowered && (model.Modelled(path) || model.Standard(path))
	if !lowered && call.Model.Effect == ir.NoEffect {
		call.Model = model.PointerHelper(obj, sig)
	}
	call.Remote = call.Remote && path != "context" || model.LeavesProcess(path) && returnsError(call)
	return call
}

// untyped returns a bit for each argument that is passed as an empty interface, as any object, or as a type
// parameter that may be any type.
func untyped(obj types.Object, offset int) uint32 {
	fn, ok := obj.(*types.Func)
	if !ok {
		return 0
	}
	sig := fn.Origin().Signature()
	var bits uint32
	for i := range min(sig.Params().Len(), 32-offset) {
		t := sig.Params().At(i).Type()
		if pointer, ok := t.(*types.Pointer); ok {
			t = pointer.Elem()
		}
		if iface, ok := t.Underlying().(*types.Interface); ok && iface.Empty() || model.IsAnyObject(t) {
			bits |= 1 << (i + offset)
		}
	}
	return bits
}

// siblings returns up to three other methods that the package of an interface's method adds to it.
func siblings(method types.Object, on types.Type) []string {
	var names []string
	if iface, ok := on.Underlying().(*types.Interface); ok && method.Pkg() != nil && !model.Modelled(method.Pkg().Path()) {
		for m := range iface.Methods() {
			if m.Pkg() == method.Pkg() && m.Name() != method.Name() && len(names) < 3 {
				names = append(names, m.Name())
			}
		}
	}
	return names
}

// CallSignature describes a call by its signature alone. Its parameters start at the given argument.
func (l *Lowerer) CallSignature(sig *types.Signature, offset int) *ir.Call {
	call := &ir.Call{Variadic: sig.Variadic()}
	for i := range sig.Results().Len() {
		call.Results = append(call.Results, sortOf(sig.Results().At(i).Type()))
	}
	if len(call.Results) > 0 {
		call.Result = l.ConcreteType(sig.Results().At(0).Type())
	}
	for i := range sig.Params().Len() {
		t := sig.Params().At(i).Type()
		if model.Sealed(t) && i+offset < 32 {
			call.Sealed |= 1 << (i + offset)
		}
		// Taking a context and being able to fail is how Go marks a call that waits on the outside.
		call.Remote = call.Remote || model.Is(t, "context", "Context") && returnsError(call)
	}
	return call
}

func returnsError(call *ir.Call) bool {
	return len(call.Results) > 0 && call.Results[len(call.Results)-1] == ir.SortError
}

// usedArguments drops the arguments that cannot matter, such as what a log line prints. A method
// without a model keeps them, as its receiver decides which body runs.
func usedArguments(call *ir.Call, args []ssa.Value) []ssa.Value {
	switch call.Model.Effect {
	case ir.Log, ir.LogError, ir.NoReturn:
		return nil
	case ir.Message:
		if call.Receiver {
			return nil
		}
		return args[:1] // the format
	case ir.Event:
		kept := make([]ssa.Value, len(args))
		if i := int(call.Model.Operand) + 1; i < len(args) {
			kept[i] = args[i]
		}
		return kept
	case ir.NoEffect:
		if call.Harmless && !call.Receiver && ir.PackageOf(string(call.Name)) == "fmt" {
			return nil
		}
	}
	return args
}

// mustRun reports whether a call matters even if its result does not.
func mustRun(call *ir.Call, args []ssa.Value) bool {
	switch call.Model.Effect {
	case ir.NoEffect:
	case ir.MetaField, ir.ObjectKey, ir.IsZero, ir.DeepCopy, ir.Identity, ir.PointerTo, ir.Deref, ir.Ternary,
		ir.NewError, ir.JoinErrors, ir.Constant, ir.Encode, ir.Message, ir.Template, ir.Content, ir.RawPatch, ir.Diff, ir.ContextValue:
		return false
	case ir.Reflect:
		return call.Model.Text == "edit"
	default:
		return true
	}
	if !call.Harmless || call.Remote {
		return true
	}
	for _, arg := range args {
		switch v := Unconverted(arg).(type) {
		case *ssa.MakeClosure:
			return true
		case *ssa.Alloc:
			if !model.IsObject(v.Type()) {
				return true // the callee may fill it in
			}
		}
	}
	return false
}

// Unconverted strips the conversions that leave a value as it is.
func Unconverted(v ssa.Value) ssa.Value {
	for {
		switch c := v.(type) {
		case *ssa.MakeInterface:
			v = c.X
		case *ssa.ChangeType:
			v = c.X
		case *ssa.ChangeInterface:
			v = c.X
		case *ssa.Convert:
			v = c.X
		default:
			return v
		}
	}
}

// appendType spells as much of a type as identical ones always share, whatever aliases and parameter names they
// are written with. A type parameter is a question mark.
func appendType(text []byte, t types.Type) []byte {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return append(text, '?')
	case *types.Named:
		for arg := range t.TypeArgs().Types() {
			text = appendType(text, arg)
		}
		return append(text, Qualified(t.Obj())...)
	case *types.Basic:
		return append(text, 'A'+byte(t.Kind()))
	case interface{ Elem() types.Type }:
		return appendType(append(text, '*'), t.Elem())
	case *types.Signature:
		for _, tuple := range []*types.Tuple{t.Params(), t.Results()} {
			for v := range tuple.Variables() {
				text = appendType(text, v.Type())
			}
		}
	}
	return append(text, '_')
}

// takesInterface reports whether a function is given something with methods, other than an object, such as a client.
func takesInterface(sig *types.Signature) bool {
	for p := range sig.Params().Variables() {
		if iface, ok := p.Type().Underlying().(*types.Interface); ok && !iface.Empty() && !model.IsAnyObject(p.Type()) {
			return true
		}
	}
	return false
}

// isTemplate reports whether a call fills in JSON text, and not a message:
//
//	fmt.Sprintf(`{"status":{"phase":%q}}`, phase)
func isTemplate(c *ssa.CallCommon) bool {
	fn := c.StaticCallee()
	if fn == nil || fn.Name() != "Sprintf" || fn.Pkg == nil || fn.Pkg.Pkg.Path() != "fmt" {
		return false
	}
	format, ok := c.Args[0].(*ssa.Const)
	return ok && model.IsJSON(constant.StringVal(format.Value))
}

// fillsTemplate reports whether an array holds the arguments of such a call.
func fillsTemplate(varargs *ssa.Alloc) bool {
	return slices.ContainsFunc(*varargs.Referrers(), func(user ssa.Instruction) bool {
		slice, ok := user.(*ssa.Slice)
		return ok && slices.ContainsFunc(*slice.Referrers(), func(user ssa.Instruction) bool {
			call, ok := user.(*ssa.Call)
			return ok && isTemplate(call.Common())
		})
	})
}

// CalleeObject returns the function or interface method that is called, or nil for a function value.
func CalleeObject(c *ssa.CallCommon) types.Object {
	if c.IsInvoke() {
		return c.Method
	} else if fn := StaticCallee(c); fn != nil {
		return fn.Object()
	}
	return nil
}
