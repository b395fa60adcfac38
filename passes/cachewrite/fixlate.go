package cachewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// copyAtWrite replaces the object by a copy just before a function's writes to it, so that only the paths that write
// pay for one. No other name for the object, or for a part of it, may be used from there on.
//
//	if pod.Spec.NodeName == drained {
//		pod = pod.DeepCopy()
//		pod.Labels["drained"] = "true"
func copyAtWrite(f *fix.Fixer, src *fix.Source, w ir.CacheWrite, at token.Pos) []analysis.SuggestedFix {
	v := writtenThrough(f, src, w, at)
	if v == nil {
		return nil
	}
	signature, body := src.PathTo(v.Pos()).Function()
	first, last, ok := spanOfWrites(f, src, w, v)
	if body == nil || !ok {
		return nil
	}
	path := src.PathTo(first)
	list, i := path.Statement()
	for list != nil && list[len(list)-1].End() <= last {
		path = src.PathOf(list[i])[1:]
		list, i = path.Statement()
	}
	if list == nil || list[i].Pos() < v.Pos() {
		return nil
	}
	c := lateCopy{f, v, body, src.PathOf(list[i])}
	names, kept := c.otherNames()
	if inner, _ := c.at.Function(); inner != signature || kept || !c.takes(w, append(names, v)) {
		return nil
	}
	if !c.serves(last) || c.isMissed(names) || isCompared(f, body.List, v) {
		return nil
	}
	d, copied := f.NewDraft(nil, src), v.Name()+".DeepCopy()"
	if isAnyObject(v.Type()) {
		// A nil interface has no method to call, and the test for it may be further in.
		d.Require(!fix.Has(body, func(e *ast.BinaryExpr) bool { return e.Pos() >= list[i].Pos() && f.Variable(e.X) == v }))
		copied = v.Name() + ".DeepCopyObject().(" + d.Name(typeName(v.Type()), list[i].Pos()) + ")"
	}
	return copyBefore(d, list[i:], v, copied)
}

func typeName(t types.Type) *types.TypeName {
	if alias, ok := t.(*types.Alias); ok {
		return alias.Obj()
	}
	return model.Named(t).Obj()
}

// spanOfWrites returns the first and the last of a function's writes through a variable. It reports false if the
// same object is also written by another name.
func spanOfWrites(f *fix.Fixer, src *fix.Source, w ir.CacheWrite, v *types.Var) (first, last token.Pos, ok bool) {
	var all []token.Pos
	for _, other := range f.Engine.CacheWrites() {
		pos := f.Engine.PlaceOfSpot(other.At).Pos
		switch {
		case !fix.Holds(src.Syntax, pos):
		case writtenThrough(f, src, other, pos) == v:
			all = append(all, pos)
		case other.Got == w.Got && other.At.In == w.At.In:
			return 0, 0, false
		}
	}
	return slices.Min(all), slices.Max(all), true
}

// A lateCopy is a copy of a variable, to be made before the statement at which a path starts.
type lateCopy struct {
	*fix.Fixer
	v    *types.Var
	body *ast.BlockStmt
	at   fix.Path
}

// serves reports whether the copy is made once, and is still in the variable at the last write.
func (c lateCopy) serves(last token.Pos) bool {
	return c.loopAround(c.v) == nil && !c.HasLabel(c.body.Pos(), c.body.End()) &&
		!slices.ContainsFunc(c.Assignments(c.body, c.v), func(a *ast.AssignStmt) bool { return c.at[0].Pos() <= a.Pos() && a.End() <= last })
}

// loopAround returns the outermost loop that repeats the copy while a variable lives on, or nil.
func (c lateCopy) loopAround(v *types.Var) ast.Node {
	for _, n := range slices.Backward(c.at[1:]) {
		switch n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			if v.Pos() < n.Pos() {
				return n
			}
		}
	}
	return nil
}

// takes reports whether one of some variables is where the function comes by the object. If none is, the write is
// to another argument.
func (c lateCopy) takes(w ir.CacheWrite, names []*types.Var) bool {
	got := c.Engine.PlaceOfSpot(w.Got).Pos
	if !fix.Holds(c.body, got) {
		return w.Source.Via == ir.ViaEvent && slices.ContainsFunc(names, func(v *types.Var) bool { return v.Kind() == types.ParamVar })
	}
	assign := fix.Innermost[*ast.AssignStmt](c.SourceAt(got).PathTo(got))
	return assign != nil && slices.Contains(names, c.Variable(assign.Lhs[0]))
}

// isMissed reports whether code may look for the edit in the original, by one of its other names.
func (c lateCopy) isMissed(names []*types.Var) bool {
	end := c.body.End()
	list, i := c.at.Statement()
	jumps := slices.ContainsFunc(list[i:], func(s ast.Stmt) bool { return fix.Has(s, fix.AnyNode[*ast.BranchStmt]) })
	if ret, returns := list[len(list)-1].(*ast.ReturnStmt); returns && !jumps {
		end = ret.End()
	}
	src := c.SourceAt(c.body.Pos())
	return slices.ContainsFunc(names, func(name *types.Var) bool {
		// What is declared outside the function, and its results, outlive it.
		signature, _ := c.at.Function()
		if name.Pos() < signature.Pos() || name.Kind() == types.ResultVar {
			return true
		}
		return fix.Has(c.body, func(id *ast.Ident) bool {
			if c.Info.Uses[id] != name {
				return false
			}
			use, loop := src.PathOf(id), c.loopAround(name)
			_, inside := use.Function()
			if ranged, ok := use[1].(*ast.RangeStmt); ok && ranged == loop {
				return false // each turn has an object of its own
			}
			return inside != c.body || fix.Innermost[*ast.DeferStmt](use) != nil || fix.Innermost[*ast.GoStmt](use) != nil ||
				c.at[0].Pos() <= id.Pos() && id.Pos() < end || loop != nil && fix.Holds(loop, id.Pos())
		})
	})
}
