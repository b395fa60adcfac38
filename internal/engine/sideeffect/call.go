package sideeffect

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// calledObject returns the function, builtin or variable that a call names, or nil.
func (c *Checker) calledObject(call *ast.CallExpr) types.Object { return typeutil.Callee(c.info, call) }

// method returns nil twice unless the call is x.M(...) for a method M of the value x.
func (c *Checker) method(call *ast.CallExpr) (*ast.SelectorExpr, *types.Selection) {
	if sel, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		if selection := c.info.Selections[sel]; selection != nil && selection.Kind() == types.MethodVal {
			return sel, selection
		}
	}
	return nil, nil
}

func (p *proof) call(call *ast.CallExpr) {
	for _, arg := range call.Args {
		p.walk(arg)
	}
	fun := ast.Unparen(call.Fun)
	if p.info.Types[fun].IsType() {
		return
	}
	if lit, ok := fun.(*ast.FuncLit); ok {
		p.walk(lit)
		return
	}
	if sel, ok := fun.(*ast.SelectorExpr); ok && p.info.Selections[sel] != nil {
		p.require(p.info.Selections[sel].Kind() == types.MethodVal)
		if p.Model(call).Effect == ir.UpdateStatus {
			p.walk(p.clientset(sel.X))
		} else {
			p.walk(sel.X)
		}
	}
	// In f(g()), the arguments cannot be matched with the parameters.
	if len(call.Args) == 1 {
		_, several := p.typeOf(call.Args[0]).(*types.Tuple)
		p.require(!several)
	}
	if p.failed {
		return
	}
	switch obj := p.calledObject(call).(type) {
	case *types.Builtin:
		p.callBuiltin(obj, call)
	case *types.Var:
		if isGlobal(obj) {
			p.callLibrary(call) // such as ctrl.LoggerFrom
		} else {
			p.callClosure(obj)
		}
	case *types.Func:
		if p.goesByBody(obj, call) {
			p.callFunction(obj, call)
		} else {
			p.callLibrary(call)
		}
	default:
		p.failed = true
	}
}

// goesByBody reports whether a callee is judged by its code. Some models match by name and signature,
// and a project's own Eventf or UpdateStatus may do more than the library's.
func (p *proof) goesByBody(fn *types.Func, call *ast.CallExpr) bool {
	effect := p.Model(call).Effect
	if p.isDeepCopy(call) || slices.Contains(conditionEdits, effect) || slices.Contains(conditionReads, effect) {
		return false
	}
	return p.hasBody(fn)
}

func (c *Checker) hasBody(fn *types.Func) bool {
	return c.Decl(fn) != nil || c.lowered(fn.Origin()) != nil
}

func (p *proof) callBuiltin(builtin *types.Builtin, call *ast.CallExpr) {
	switch builtin.Name() {
	case "len", "cap", "min", "max", "make", "new":
	case "append", "delete", "clear":
		p.edit(p.regions(call.Args[0]))
	default:
		p.failed = true
	}
}

// callClosure allows a variable that only ever holds one function literal:
//
//	fail := func(err error) error { ... }
//	return fail(err)
func (p *proof) callClosure(v *types.Var) {
	lit := p.closure(v)
	if p.require(lit != nil); lit != nil && !slices.Contains(p.own, ast.Node(lit)) {
		p.own = append(p.own, lit)
		p.walk(lit)
	}
}

func (p *proof) callFunction(fn *types.Func, call *ast.CallExpr) {
	effects := p.function(fn)
	if effects == nil {
		p.failed = true
		return
	}
	p.checkFormatters(call)
	sig := fn.Origin().Signature()
	for _, edit := range effects.Edits {
		arg := ir.Receiver
		if edit.Var != sig.Recv() {
			arg = ir.Arg(slices.Index(slices.Collect(sig.Params().Variables()), edit.Var))
		}
		regions := p.argument(call, arg)
		if sig.Variadic() && int(arg) == sig.Params().Len()-1 {
			regions = p.allReferences(call.Args[min(int(arg), len(call.Args)):])
		}
		switch t := edit.Var.Type(); {
		case model.IsObjectLike(t):
			p.editObject(regions, edit.Written)
		case isStatus(t):
			p.edit(regions)
		case edit.Object == nil:
			p.edit(narrow(narrow(regions, private, shared), scope, status))
		default:
			p.editObject(objectIn(regions, edit.Object), edit.Written)
		}
		if edit.Written {
			p.useContexts(call)
		}
	}
}

func (p *proof) callLibrary(call *ast.CallExpr) {
	callee, m := p.Callee(call), p.Model(call)
	p.checkFormatters(call)
	switch {
	case p.isDeepCopy(call), slices.Contains(conditionReads, m.Effect):
	case slices.Contains(conditionEdits, m.Effect):
		p.edit(statusOf(p.argument(call, m.Object)))
	case m.Effect == ir.Manage: // which may initialize the conditions
		p.edit(statusOf(p.argument(call, m.Operand)))
	case m.Effect == ir.UpdateStatus, (m.Effect == ir.SubUpdate || m.Effect == ir.SubPatch) && p.isOnStatusWriter(call):
		p.editObject(p.argument(call, m.Object), true)
		p.useContexts(call)
	case isAccessor(callee):
		if callee.Signature.Params().Len() > 0 {
			p.edit(statusOf(p.argument(call, ir.Receiver)))
			p.require(editable(p.allReferences(call.Args)))
		}
	case !isLibrary(callee):
		p.failed = true
	case m.Effect == ir.Search && m.Text == "delete":
		p.edit(p.argument(call, m.Object))
	case m.Effect == ir.ErrorMatch:
		// errors.As(err, &target) assigns. What it assigns cannot be followed, so the target gets no definition.
		for _, arg := range call.Args[min(1, len(call.Args)):] {
			if address, ok := ast.Unparen(arg).(*ast.UnaryExpr); ok {
				p.edit(p.location(address.X))
			} else {
				p.require(model.IsError(p.typeOf(arg)))
			}
		}
	default:
		p.require(computes(callee, m) || logs(callee, m))
	}
}

// isOnStatusWriter tells status from the other subresources, such as scale:
//
//	r.Status().Update(ctx, w)
//	r.SubResource("status").Update(ctx, w)
func (p *proof) isOnStatusWriter(call *ast.CallExpr) bool {
	sel, _ := p.method(call)
	if sel == nil {
		return false
	}
	writer, ok := ast.Unparen(sel.X).(*ast.CallExpr)
	if !ok || p.Model(writer).Effect != ir.SubResource {
		return false
	}
	if len(writer.Args) == 0 {
		return p.Model(writer).Text == "status"
	}
	name := p.info.Types[writer.Args[0]].Value
	return name != nil && name.ExactString() == `"status"`
}

// clientset strips the getters that client-gen puts between a clientset and a typed client:
//
//	c.client.ShopV1().Widgets(w.Namespace).UpdateStatus(ctx, w, opts)
func (p *proof) clientset(e ast.Expr) ast.Expr {
	const getters = 2 // for the group and for the resource
	for range getters {
		call, ok := ast.Unparen(e).(*ast.CallExpr)
		if !ok || len(call.Args) > 1 || !types.IsInterface(p.typeOf(call)) {
			break
		}
		sel, _ := p.method(call)
		if fn, ok := p.calledObject(call).(*types.Func); !ok || sel == nil || p.hasBody(fn) {
			break
		}
		for _, arg := range call.Args {
			p.require(!hasReferences(p.typeOf(arg)))
			p.walk(arg)
		}
		e = sel.X
	}
	return e
}

// isDeepCopy matches the generated methods of API types, whose bodies are too full of pointers to follow.
func (p *proof) isDeepCopy(e ast.Expr) bool {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok || p.Model(call).Effect != ir.DeepCopy {
		return false
	}
	callee := p.Callee(call)
	return isLibrary(callee) || model.IsObjectLike(callee.On) || isStatus(callee.On)
}

// checkFormatters checks the methods that a logger or fmt would call on the arguments:
//
//	log.Info("giving up", "pool", r.pool) // calls r.pool.String(), which may lock
func (p *proof) checkFormatters(call *ast.CallExpr) {
	sig, ok := p.typeOf(call.Fun).Underlying().(*types.Signature)
	if !ok {
		return
	}
	for i, arg := range call.Args {
		param := sig.Params().At(min(i, sig.Params().Len()-1)).Type()
		if list, ok := param.(*types.Slice); ok {
			param = list.Elem()
		}
		if !types.IsInterface(param) || model.IsObjectLike(param) {
			continue
		}
		for _, name := range formatters {
			obj, _, _ := types.LookupFieldOrMethod(p.typeOf(arg), false, nil, name)
			if fn, ok := obj.(*types.Func); ok && p.hasBody(fn) {
				effects := p.function(fn)
				p.require(effects != nil && len(effects.Edits) == 0)
			}
		}
	}
}
