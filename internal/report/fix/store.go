package fix

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/analysis/edit"
	"honnef.co/go/tools/go/ast/astutil"
	"honnef.co/go/tools/go/types/typeutil"
	"honnef.co/go/tools/pattern"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
)

// errorOf returns the error that is known not to be nil at a step, or nil.
func (x *exit) errorOf(s step) *types.Var { return x.failedAt(x.src.pathOf(s.stmt)) }

func (x *exit) errorName() string {
	if x.err == nil {
		return ""
	}
	return x.err.Name()
}

// mapError returns the changes that put this exit's error, as a value, where a sibling's code has its own.
func (x *exit) mapError(d *draft, n ast.Node, theirs *types.Var, value string, changes []analysis.TextEdit) []analysis.TextEdit {
	var edits []analysis.TextEdit
	for id := range all[*ast.Ident](n) {
		v := x.variable(id)
		if v == nil || !model.IsError(v.Type()) || holds(n, v.Pos()) || covered(changes, id) {
			continue
		}
		text := value
		if _, selected := x.src.pathOf(id)[1].(*ast.SelectorExpr); selected {
			text = x.errorName()
		}
		// Any other error variable may be nil here, or hidden by one that the copy declares.
		shadow := x.lookup(x.errorName(), id.Pos())
		d.require(v == theirs && text != "" && (shadow == nil || !holds(n, shadow.Pos())))
		d.require(x.err == nil || types.AssignableTo(x.err.Type(), v.Type()))
		edits = append(edits, edit.ReplaceWithString(id, text))
	}
	return edits
}

// returnedError returns the error that the return gives, or nil if it gives none or does not spell it out.
func (x *exit) returnedError() ast.Expr {
	results := x.results()
	if len(results) == 0 || len(results) != len(x.ret.Results) || !model.IsError(x.typeOf(results[len(results)-1])) {
		return nil
	}
	return x.ret.Results[len(results)-1]
}

func (x *exit) returnsNil() bool { return x.returnedError() != nil && x.isNil(x.returnedError()) }

func (x *exit) returnsNewError() bool {
	call, ok := x.returnedError().(*ast.CallExpr)
	return ok && x.does(call, ir.NewError)
}

// returnsOwnError reports whether the return gives an error that is certainly not nil.
func (x *exit) returnsOwnError() bool {
	return x.returnsNewError() || x.err != nil && x.variable(x.returnedError()) == x.err
}

// results returns the type of each result of the exit's function.
func (x *exit) results() []ast.Expr {
	var types []ast.Expr
	if typ, _ := x.path.function(); typ.Results != nil {
		for _, f := range typ.Results.List {
			types = append(types, slices.Repeat([]ast.Expr{f.Type}, max(1, len(f.Names)))...)
		}
	}
	return types
}

func (m *Mender) returnsError(call *ast.CallExpr) bool {
	if call == nil || m.signature(call) == nil {
		return false
	}
	results := m.signature(call).Results()
	return results.Len() > 0 && model.IsError(results.At(results.Len()-1).Type())
}

// maxCopiedLines keeps a fix from repeating what ought to be a helper, such as a retry loop.
const maxCopiedLines = 12

var (
	checkedCall = pattern.MustParse(`(IfStmt (AssignStmt _ ":=" _) _ _ nil)`)
	zeroValue   = pattern.MustParse(`(Or (CompositeLit _ []) (Builtin "nil"))`)
)

// store adds statements before the return, and then a copy of a write, whose own error is handled as
// it is where it stands if that fits here.
func (x *exit) store(d *draft, added []string, s step, theirs *types.Var, changes []analysis.TextEdit) {
	copyOf := func(n ast.Node, value string) string {
		d.require(x.src.line(n.End())-x.src.line(n.Pos()) < maxCopiedLines && !has(n, anyNode[*ast.FuncLit]))
		return d.copy(n, x.ret.Pos(), append(x.mapError(d, n, theirs, value, changes), changes...)...)
	}
	passesError := func(n ast.Node) bool {
		return has(n, func(id *ast.Ident) bool {
			_, selected := x.src.pathOf(id)[1].(*ast.SelectorExpr)
			return theirs != nil && x.variable(id) == theirs && !selected && !covered(changes, id)
		})
	}
	switch stmt := s.stmt.(type) {
	case *ast.ExprStmt:
		d.insertBefore(x.ret, append(added, copyOf(stmt, x.errorName()))...)
		return
	case *ast.AssignStmt:
		if !slices.ContainsFunc(stmt.Lhs, func(e ast.Expr) bool { return !astutil.IsBlank(e) }) {
			d.insertBefore(x.ret, append(added, copyOf(stmt, x.errorName()))...)
			return
		}
	case *ast.IfStmt:
		if x.match(checkedCall, stmt) != nil && x.failedIn(stmt.Cond) != nil && (x.err != nil || !passesError(stmt)) {
			d.insertBefore(x.ret, append(added, copyOf(stmt, x.errorName()))...)
			return
		}
	case *ast.ReturnStmt:
		last, own := stmt.Results[len(stmt.Results)-1], x.returnedError()
		if !holds(last, s.call.Pos()) || !passesError(last) || !x.returnsOwnError() {
			break
		}
		// The write is joined with the error, or is a helper that is handed the error and returns it.
		text := x.src.spliced(x.ret, []analysis.TextEdit{edit.ReplaceWithString(own, copyOf(last, x.src.of(own)))})
		if len(stmt.Results) < len(x.ret.Results) {
			text = "return " + copyOf(last, x.src.of(own))
			d.require(!slices.ContainsFunc(x.ret.Results[:len(x.ret.Results)-1], func(e ast.Expr) bool { return x.match(zeroValue, e) == nil }))
		}
		d.require(len(x.src.commentsIn(x.ret)) == 0 && x.onlyReads(own)) // the copy may name the error twice
		d.insertBefore(x.ret, added...)
		d.rewrite(x.ret, text)
		return
	}
	// A helper that is handed the error may return it, which would change what this exit returns.
	d.require(!passesError(s.call))
	d.insertBefore(x.ret, append(added, x.checked(d, copyOf(s.call, x.errorName()), s.call))...)
}

// checked returns a statement that makes a call, and leaves with its error if it has one.
func (x *exit) checked(d *draft, text string, call *ast.CallExpr) string {
	results := x.results()
	if !x.returnsError(call) || len(results) == 0 || !model.IsError(x.typeOf(results[len(results)-1])) {
		d.refuse()
		return ""
	}
	name, blanks, zeros := "err", "", ""
	if x.lookup(name, x.ret.Pos()) != nil {
		name = "statusErr"
	}
	for range x.signature(call).Results().Len() - 1 {
		blanks += "_, "
	}
	for _, result := range results[:len(results)-1] {
		zeros += x.zero(d, result) + ", "
	}
	return "if " + blanks + name + " := " + text + "; " + name + " != nil {\nreturn " + zeros + name + "\n}"
}

func (x *exit) zero(d *draft, typ ast.Expr) string {
	t := x.typeOf(typ)
	_, isStruct := t.Underlying().(*types.Struct)
	_, isParameter := t.(*types.TypeParam)
	switch {
	case isStruct:
		return d.copy(typ, x.ret.Pos()) + "{}"
	case isBasic(t, types.IsBoolean):
		return "false"
	case isBasic(t, types.IsNumeric):
		return "0"
	case isBasic(t, types.IsString):
		return `""`
	}
	d.require(typeutil.IsPointerLike(t) && !isParameter)
	return "nil"
}
