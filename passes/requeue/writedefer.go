package requeue

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// The names that a fix gives to a function's error result, and to the error of its deferred write.
const (
	resultName = "retErr"
	writeName  = "statusErr"
)

// assignToResult makes the error of a deferred write the function's, if that has none. Unlike a join, this needs no
// import and changes no error that is returned today:
//
//	defer func() {
//		if err := r.Status().Update(ctx, w); err != nil {
//			log.Error(err, "storing the status")
//			if retErr == nil { // added
//				retErr = err
//			}
//		}
//	}()
func assignToResult(d *fix.Draft, w droppedWrite) []analysis.SuggestedFix {
	path := d.Src.PathOf(w.first)
	decl, closure := fix.Innermost[*ast.FuncDecl](path), fix.Innermost[*ast.FuncLit](path)
	if decl == nil || decl.Type.Results == nil || w.isDeliberate(d.Src, w.last) || !callersPassOn(d.Fixer, decl, nil) {
		return nil
	}
	results := d.Info.Defs[decl.Name].(*types.Func).Signature().Results()
	result := results.At(results.Len() - 1)
	if !model.IsError(result.Type()) || result == w.err || !hasLastWord(d.Fixer, decl, closure, w, result) {
		return nil
	}
	title, to, from := "Return the error of the deferred status write", result.Name(), writeName
	if w.err != nil {
		from = w.err.Name()
	}
	if to == "" {
		to = resultName
		nameResults(d, decl)
		title += ", through a named result"
	} else if hider := d.Lookup(to, w.last.End()-1); hider != result {
		if hider == nil || hider != w.err || !fix.Holds(closure.Body, hider.Pos()) {
			return nil
		}
		rename(d, closure, hider)
		// Another variable of that name may be next in line.
		_, next := hider.Parent().Parent().LookupParent(to, w.last.Pos())
		d.Require(next == result)
		from, title = writeName, title+", and rename the "+to+" that hides the result"
	}
	if w.handler == nil {
		d.Require(to != from)
		w.test(d, from, from+" != nil && "+to+" == nil", to+" = "+from)
	} else {
		w.handle(d, "if "+to+" == nil {\n"+to+" = "+from+"\n}")
	}
	return d.Fix(title)
}

// hasLastWord reports whether a function defers a closure in its outermost block, and nothing that runs after the write
// there uses its result. Calls that are deferred later run earlier.
func hasLastWord(f *fix.Fixer, decl *ast.FuncDecl, closure *ast.FuncLit, w droppedWrite, result *types.Var) bool {
	i := slices.IndexFunc(decl.Body.List, func(s ast.Stmt) bool {
		deferred, ok := s.(*ast.DeferStmt)
		return ok && deferred.Call.Fun == closure
	})
	return i >= 0 && !slices.ContainsFunc(decl.Body.List[:i], func(s ast.Stmt) bool { return isWatched(f, s, result) }) &&
		!fix.Has(closure, func(id *ast.Ident) bool { return id.Pos() > w.call.End() && f.Info.Uses[id] == result }) &&
		// A later turn may succeed.
		!fix.Has(closure, func(loop *ast.ForStmt) bool { return fix.Holds(loop, w.call.Pos()) }) &&
		!fix.Has(closure, func(loop *ast.RangeStmt) bool { return fix.Holds(loop, w.call.Pos()) })
}

// nameResults turns (ctrl.Result, error) into (_ ctrl.Result, retErr error).
func nameResults(d *fix.Draft, decl *ast.FuncDecl) {
	d.Require(!fix.MentionsName(decl, resultName))
	results := decl.Type.Results
	last := results.List[len(results.List)-1]
	for _, field := range results.List[:len(results.List)-1] {
		d.Insert(field.Pos(), "_ ")
	}
	if text := resultName + " " + d.Src.Of(last); results.Opening.IsValid() {
		d.Replace(last, text)
	} else {
		d.Replace(last, "("+text+")")
	}
}

// rename gives a variable of a closure the name for a write's error.
func rename(d *fix.Draft, closure *ast.FuncLit, v types.Object) {
	d.Require(!fix.MentionsName(closure, writeName))
	for id := range fix.All[*ast.Ident](closure) {
		if d.Info.ObjectOf(id) == v {
			d.Replace(id, writeName)
		}
	}
}
