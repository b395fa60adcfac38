package sideeffect

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// A region is memory that an expression may lead to. Regions ignore the order of statements.
type region struct {
	kind   regionKind
	root   *types.Var // nil for shared and private
	object types.Type // as in [Edit]
}

type regionKind uint8

const (
	shared  regionKind = iota // a global, the reconciler, a spec, or what was not followed
	private                   // allocated by the code itself
	status                    // a status, or a part of one
	object                    // a whole object, of which only the status may be edited
	scope                     // a struct that may have an object in a field
)

func only(kind regionKind) []region { return []region{{kind: kind}} }

func editable(regions []region) bool {
	return !slices.ContainsFunc(regions, func(r region) bool { return r.kind != private && r.kind != status })
}

func (p *proof) record(edit Edit) {
	if !slices.Contains(p.Edits, edit) {
		p.Edits = append(p.Edits, edit)
	}
}

// edit allows a store into private memory or a status.
func (p *proof) edit(regions []region) {
	p.require(editable(regions))
	for _, r := range regions {
		if r.kind == status {
			p.record(Edit{Var: r.root, Object: r.object})
		}
	}
}

// editObject allows an edit of an object's status. One that is written must be an object that the code
// was given, since one that it builds may stand for any in the cluster.
func (p *proof) editObject(regions []region, written bool) {
	p.require(len(regions) > 0)
	for _, r := range regions {
		if r.kind == object {
			p.record(Edit{r.root, r.object, written})
		} else {
			p.require(r.kind == private && !written)
		}
	}
}

// narrow returns the regions with those of one kind replaced by a part of them.
func narrow(regions []region, from, to regionKind) []region {
	regions = slices.Clone(regions)
	for i := range regions {
		if regions[i].kind == from {
			regions[i].kind = to
		}
	}
	return regions
}

func statusOf(regions []region) []region { return narrow(regions, object, status) }

// objectIn returns the regions of the field of a scope that holds an object.
func objectIn(regions []region, t types.Type) []region {
	var found []region
	for _, r := range regions {
		if r.kind == scope {
			found = append(found, region{object, r.root, t})
		} else {
			found = append(found, region{kind: shared})
		}
	}
	return found
}

// selectFields follows a path of fields, as in [types.Selection.Index].
func selectFields(regions []region, t types.Type, path []int) []region {
	for _, i := range path {
		s := model.Struct(t)
		if s == nil {
			return only(shared)
		}
		field := s.Field(i)
		switch {
		case model.IsObject(t) && field.Name() == "Status":
			regions = statusOf(regions)
		case model.IsObjectLike(field.Type()) && !model.IsObjectMeta(field.Type()):
			regions = objectIn(regions, field.Type())
		case IsStatusOfScope(t, field.Type()):
			regions = narrow(narrow(regions, object, shared), scope, status)
		default:
			regions = narrow(narrow(regions, object, shared), scope, shared)
		}
		t = field.Type()
	}
	return regions
}

// location returns the regions in which an addressable expression or a map element lies.
func (p *proof) location(e ast.Expr) []region {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		switch v, ok := p.info.ObjectOf(e).(*types.Var); {
		case !ok || isGlobal(v):
		case p.owns(v):
			return only(private)
		case isStatus(v.Type()) && !isPointer(v.Type()):
			return []region{{kind: status, root: v}}
		}
		return only(shared)
	case *ast.SelectorExpr:
		if s := p.info.Selections[e]; s != nil && !s.Indirect() && !model.IsObject(s.Recv()) {
			return p.location(e.X)
		}
	}
	return p.regions(e)
}

// address returns the regions of &e.
func (p *proof) address(e ast.Expr) []region {
	if _, literal := ast.Unparen(e).(*ast.CompositeLit); literal || model.IsObject(p.typeOf(e)) {
		return p.regions(e)
	}
	return slices.Concat(p.location(e), p.references(e))
}

// references returns the regions that a copy of a value still leads to.
func (p *proof) references(e ast.Expr) []region {
	if t := p.typeOf(e); p.info.Types[e].IsNil() || !hasReferences(t) {
		return nil
	}
	return p.regions(e)
}

func (p *proof) allReferences(list []ast.Expr) []region {
	var regions []region
	for _, e := range list {
		if pair, ok := e.(*ast.KeyValueExpr); ok {
			e = pair.Value
		}
		regions = append(regions, p.references(e)...)
	}
	return regions
}

// regions returns all the memory that an expression is in or leads to.
func (p *proof) regions(e ast.Expr) []region {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if v, ok := p.info.ObjectOf(e).(*types.Var); ok {
			return p.variable(v)
		}
	case *ast.SelectorExpr:
		if s := p.info.Selections[e]; s != nil && s.Kind() == types.FieldVal {
			return selectFields(p.regions(e.X), s.Recv(), s.Index())
		}
	case *ast.IndexExpr:
		return p.regions(e.X)
	case *ast.SliceExpr:
		return p.regions(e.X)
	case *ast.StarExpr:
		return p.regions(e.X)
	case *ast.TypeAssertExpr:
		if model.IsObjectLike(p.typeOf(e.X)) {
			return p.regions(e.X)
		}
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return p.address(e.X)
		}
	case *ast.CompositeLit:
		// An object or a scope that is put in a literal is not followed out of it again.
		return append(narrow(narrow(p.allReferences(e.Elts), object, shared), scope, shared), region{kind: private})
	case *ast.CallExpr:
		return p.returned(e)
	}
	return only(shared)
}

// argument returns the regions of an argument, or of the receiver.
func (p *proof) argument(call *ast.CallExpr, arg ir.Arg) []region {
	if 0 <= arg && int(arg) < len(call.Args) {
		return p.references(call.Args[arg])
	}
	sel, selection := p.method(call)
	if arg != ir.Receiver || sel == nil {
		return only(shared)
	}
	regions, path := p.regions(sel.X), selection.Index()
	if t := p.typeOf(sel.X); !isPointer(t) && !types.IsInterface(t) && isPointer(selection.Obj().(*types.Func).Signature().Recv().Type()) {
		regions = p.address(sel.X)
	}
	return selectFields(regions, selection.Recv(), path[:len(path)-1])
}

func (p *proof) returned(call *ast.CallExpr) []region {
	if p.info.Types[call.Fun].IsType() {
		if !hasReferences(p.typeOf(call.Args[0])) {
			return only(private)
		}
		return p.regions(call.Args[0])
	}
	obj, m := p.calledObject(call), p.Model(call)
	if _, builtin := obj.(*types.Builtin); builtin {
		if call.Ellipsis.IsValid() && !elementsHaveReferences(p.typeOf(call)) {
			return p.regions(call.Args[0])
		}
		values := slices.DeleteFunc(slices.Clone(call.Args), func(e ast.Expr) bool { return p.info.Types[e].IsType() })
		return append(p.allReferences(values), region{kind: private})
	}
	switch {
	case p.isDeepCopy(call) && m.Object == ir.Receiver:
		// A copy stands for its original when it is written.
		return narrow(p.argument(call, m.Object), shared, private)
	case isAccessor(p.Callee(call)):
		return statusOf(p.argument(call, ir.Receiver))
	case m.Effect == ir.Manage:
		return statusOf(p.argument(call, m.Operand))
	case m.Effect == ir.PointerTo:
		return append(p.argument(call, m.Object), region{kind: private})
	case m.Effect == ir.FindCondition, m.Effect == ir.Search, m.Effect == ir.DeepCopy:
		return statusOf(p.argument(call, m.Object))
	case slices.Contains(conditionReads, m.Effect):
		return only(private)
	}
	fn, ok := obj.(*types.Func)
	if !ok || !isStatus(p.typeOf(call)) || !isStatus(fn.Origin().Signature().Results().At(0).Type()) || p.function(fn) == nil {
		return only(shared)
	}
	// See [proof.checkResults].
	regions := only(private)
	for i, v := range parameters(fn.Signature()) {
		if fn.Signature().Recv() != nil {
			i--
		}
		if t := v.Type(); model.IsObjectLike(t) || isStatus(t) || len(objectsIn(t)) > 0 {
			regions = append(regions, statusOf(p.argument(call, ir.Arg(i)))...)
		}
	}
	return regions
}

// variable returns the regions of all the values that a variable may have.
func (p *proof) variable(v *types.Var) []region {
	if isGlobal(v) {
		return only(shared)
	}
	// Which object a variable around the code holds is for the caller to judge.
	if !p.owns(v) && !isStatus(v.Type()) {
		return []region{given(v)}
	}
	var regions []region
	p.resolve(v, func(def definition) {
		switch def.kind {
		case parameter:
			regions = append(regions, given(v))
		case zero:
			regions = append(regions, region{kind: private})
		case assigned:
			regions = append(regions, p.references(def.value)...)
		case unknown:
			regions = append(regions, region{kind: shared})
		}
	})
	for i, r := range regions {
		if r.kind == private && !p.owns(v) {
			regions[i] = given(v)
		}
	}
	return regions
}

// given returns the region of a variable whose value comes from outside the code.
func given(v *types.Var) region {
	switch t := v.Type(); {
	case model.IsObjectLike(t):
		return region{object, v, t}
	case isStatus(t):
		return region{kind: status, root: v}
	case model.Struct(t) != nil:
		return region{kind: scope, root: v}
	}
	return region{kind: shared}
}
