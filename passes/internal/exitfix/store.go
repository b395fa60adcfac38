package exitfix

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/analysis/edit"
	"honnef.co/go/tools/go/ast/astutil"
	"honnef.co/go/tools/pattern"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// errorOf returns the error that is known not to be nil at a step, or nil.
func (x *exit) errorOf(s fix.Step) *types.Var { return x.FailedAt(x.src.PathOf(s.Stmt)) }

func (x *exit) errorName() string {
	if x.err == nil {
		return ""
	}
	return x.err.Name()
}

// mapError returns the changes that put this exit's error, as a value, where a sibling's code has its own.
func (x *exit) mapError(d *fix.Draft, n ast.Node, theirs *types.Var, value string, changes []analysis.TextEdit) []analysis.TextEdit {
	var edits []analysis.TextEdit
	for id := range fix.All[*ast.Ident](n) {
		v := x.Variable(id)
		if v == nil || !model.IsError(v.Type()) || fix.Holds(n, v.Pos()) || fix.Covered(changes, id) {
			continue
		}
		text := value
		if _, selected := x.src.PathOf(id)[1].(*ast.SelectorExpr); selected {
			text = x.errorName()
		}
		// Any other error variable may be nil here, or hidden by one that the copy declares.
		shadow := x.Lookup(x.errorName(), id.Pos())
		d.Require(v == theirs && text != "" && (shadow == nil || !fix.Holds(n, shadow.Pos())))
		d.Require(x.err == nil || types.AssignableTo(x.err.Type(), v.Type()))
		edits = append(edits, edit.ReplaceWithString(id, text))
	}
	return edits
}

// returnedError returns the error that the return gives, or nil if it gives none or does not spell it out.
func (x *exit) returnedError() ast.Expr {
	results := x.results()
	if len(results) == 0 || len(results) != len(x.ret.Results) || !model.IsError(x.TypeOf(results[len(results)-1])) {
		return nil
	}
	return x.ret.Results[len(results)-1]
}

func (x *exit) returnsNil() bool { return x.returnedError() != nil && x.IsNil(x.returnedError()) }

func (x *exit) returnsNewError() bool {
	call, ok := x.returnedError().(*ast.CallExpr)
	return ok && x.Does(call, ir.NewError)
}

// returnsOwnError reports whether the return gives an error that is certainly not nil.
func (x *exit) returnsOwnError() bool {
	return x.returnsNewError() || x.err != nil && x.Variable(x.returnedError()) == x.err
}

// results returns the type of each result of the exit's function.
func (x *exit) results() []ast.Expr {
	var types []ast.Expr
	if typ, _ := x.path.Function(); typ.Results != nil {
		for _, f := range typ.Results.List {
			types = append(types, slices.Repeat([]ast.Expr{f.Type}, max(1, len(f.Names)))...)
		}
	}
	return types
}

func returnsError(f *fix.Fixer, call *ast.CallExpr) bool {
	if call == nil || f.Signature(call) == nil {
		return false
	}
	results := f.Signature(call).Results()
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
//
//	_ = r.Status().Update(ctx, w)
//	if err := r.Status().Update(ctx, w); err != nil { ... }
//	return errors.Join(err, r.Status().Update(ctx, w))
func (x *exit) store(d *fix.Draft, added []string, s fix.Step, theirs *types.Var, changes []analysis.TextEdit) {
	copyOf := func(n ast.Node, value string) string {
		d.Require(x.src.Line(n.End())-x.src.Line(n.Pos()) < maxCopiedLines && !fix.Has(n, fix.AnyNode[*ast.FuncLit]))
		return d.Copy(n, x.ret.Pos(), append(x.mapError(d, n, theirs, value, changes), changes...)...)
	}
	passesError := func(n ast.Node) bool {
		return fix.Has(n, func(id *ast.Ident) bool {
			_, selected := x.src.PathOf(id)[1].(*ast.SelectorExpr)
			return theirs != nil && x.Variable(id) == theirs && !selected && !fix.Covered(changes, id)
		})
	}
	switch stmt := s.Stmt.(type) {
	case *ast.ExprStmt:
		d.InsertBefore(x.ret, append(added, copyOf(stmt, x.errorName()))...)
		return
	case *ast.AssignStmt:
		if !slices.ContainsFunc(stmt.Lhs, func(e ast.Expr) bool { return !astutil.IsBlank(e) }) {
			d.InsertBefore(x.ret, append(added, copyOf(stmt, x.errorName()))...)
			return
		}
	case *ast.IfStmt:
		if x.Match(checkedCall, stmt) != nil && x.FailedIn(stmt.Cond) != nil && (x.err != nil || !passesError(stmt)) {
			d.Require(!fix.Leaves(stmt) || x.OnlyReads(x.ret)) // leaving early would skip what the return calls
			d.InsertBefore(x.ret, append(added, copyOf(stmt, x.errorName()))...)
			return
		}
	case *ast.ReturnStmt:
		last, own := stmt.Results[len(stmt.Results)-1], x.returnedError()
		if !fix.Holds(last, s.Call.Pos()) || !passesError(last) || !x.returnsOwnError() {
			break
		}
		// The write is joined with the error, or is a helper that is handed the error and returns it.
		text := x.src.Spliced(x.ret, []analysis.TextEdit{edit.ReplaceWithString(own, copyOf(last, x.src.Of(own)))})
		if len(stmt.Results) < len(x.ret.Results) {
			text = "return " + copyOf(last, x.src.Of(own))
			d.Require(!slices.ContainsFunc(x.ret.Results[:len(x.ret.Results)-1], func(e ast.Expr) bool { return x.Match(zeroValue, e) == nil }))
		}
		d.Require(len(x.src.CommentsIn(x.ret)) == 0 && x.OnlyReads(own)) // the copy may name the error twice
		d.InsertBefore(x.ret, added...)
		d.Rewrite(x.ret, text)
		return
	}
	// A helper that is handed the error may return it, which would change what this exit returns.
	d.Require(!passesError(s.Call))
	d.Require(x.OnlyReads(x.ret)) // a failed write skips it
	d.InsertBefore(x.ret, append(added, x.checked(d, copyOf(s.Call, x.errorName()), s.Call))...)
}

// checked returns a statement that makes a call, and leaves with its error if it has one.
func (x *exit) checked(d *fix.Draft, text string, call *ast.CallExpr) string {
	results := x.results()
	if !returnsError(x.Fixer, call) || len(results) == 0 || !model.IsError(x.TypeOf(results[len(results)-1])) {
		d.Refuse()
		return ""
	}
	name, blanks, zeros := "err", "", ""
	if x.Lookup(name, x.ret.Pos()) != nil {
		name = "statusErr"
	}
	for range x.Signature(call).Results().Len() - 1 {
		blanks += "_, "
	}
	for _, result := range results[:len(results)-1] {
		zeros += x.zero(d, result) + ", "
	}
	return "if " + blanks + name + " := " + text + "; " + name + " != nil {\nreturn " + zeros + name + "\n}"
}

func (x *exit) zero(d *fix.Draft, typ ast.Expr) string {
	t := x.TypeOf(typ)
	_, isStruct := t.Underlying().(*types.Struct)
	_, isParameter := t.(*types.TypeParam)
	switch {
	case isStruct:
		return d.Copy(typ, x.ret.Pos()) + "{}"
	case fix.IsBasic(t, types.IsBoolean):
		return "false"
	case fix.IsBasic(t, types.IsNumeric):
		return "0"
	case fix.IsBasic(t, types.IsString):
		return `""`
	}
	d.Require(fix.IsReference(t) && !isParameter)
	return "nil"
}
