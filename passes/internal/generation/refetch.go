package generation

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// lateFetches returns the re-fetches of the primary that come after some work, and before one of the literals that
// isSite picks is made a condition.
func (s *Stamps) lateFetches(isSite func(trace.Site) bool) []trace.Site {
	if !trace.Has[trace.Refetch](&s.r.Trace) {
		return nil
	}
	var found []trace.Site
	// The zero site stands for the work.
	trace.Fold(s.r, nil, func(late []trace.Site, e *trace.Event) []trace.Site {
		var literal *trace.Site
		switch what := e.What.(type) {
		case trace.Work, trace.Write:
			return trace.With(late, trace.Site{})
		case trace.Refetch:
			if len(late) > 0 {
				return trace.With(late, e.At)
			}
		case trace.SetCondition:
			literal = what.After.Literal
		case trace.SetNestedCondition:
			literal = what.After.Literal
		}
		if literal != nil && isSite(*literal) {
			found = trace.Union(found, late)
		}
		return late
	})
	return slices.DeleteFunc(slices.Clone(found), func(at trace.Site) bool { return !at.IsValid() })
}

// isRefetched reports whether a variable is only there to fetch the primary again.
func (s *Stamps) isRefetched(f *fix.Fixer, v *types.Var) bool {
	for e := range trace.All[trace.Refetch](&s.r.Trace) {
		if pos := e.At.Place().Pos; v.Parent() != nil && v.Parent().Contains(pos) && fetchedInto(f, e.At) == v {
			return true
		}
	}
	return false
}

// fetchedInto returns the variable that a fetch fills, if that is declared for it with a new object. Otherwise it
// returns nil.
//
//	latest := &Widget{}
//	err := r.Get(ctx, key, latest)
func fetchedInto(f *fix.Fixer, fetch trace.Site) *types.Var {
	pos := fetch.Place().Pos
	src := f.SourceAt(pos)
	if src == nil || !fetch.Context.IsOwn() {
		return nil
	}
	call := src.PathTo(pos).Call(pos)
	if call == nil || !f.Does(call, ir.Get) {
		return nil
	}
	v := f.Variable(withoutAddress(f.Object(call)))
	if v == nil || v.Kind() != types.LocalVar {
		return nil
	}
	if _, isNew := withoutAddress(f.Initial(v)).(*ast.CompositeLit); !isNew && fix.IsReference(v.Type()) {
		return nil
	}
	// The variable of the first fetch may be filled again.
	decl := fix.Innermost[*ast.FuncDecl](src.PathTo(pos))
	if decl == nil || fix.Has(decl, func(other *ast.CallExpr) bool {
		return other.Pos() < call.Pos() && f.Does(other, ir.Get) && f.Root(f.Object(other)) == v
	}) {
		return nil
	}
	return v
}

func withoutAddress(e ast.Expr) ast.Expr {
	if address, ok := e.(*ast.UnaryExpr); ok {
		return address.X
	}
	return e
}

// privateCopy is fetchedInto for a copy whose generation gets to no other object: its function only uses parts of it,
// hands it to libraries, and copies it for the base of a patch.
func privateCopy(f *fix.Fixer, fetch trace.Site) *types.Var {
	v := fetchedInto(f, fetch)
	if v == nil {
		return nil
	}
	src := f.SourceAt(v.Pos())
	escapes := fix.Has(fix.Innermost[*ast.FuncDecl](src.PathTo(v.Pos())), func(id *ast.Ident) bool {
		if f.Info.Uses[id] != v {
			return false
		}
		p := src.PathOf(id)[1:]
		if _, ok := p[0].(*ast.UnaryExpr); ok {
			p = p[1:]
		}
		switch use := p[0].(type) {
		case *ast.SelectorExpr:
			if use.Sel.Name == "DeepCopy" {
				return !isPatchBase(f, p[2:])
			}
			_, selected := p[1].(*ast.SelectorExpr)
			return strings.HasPrefix(use.Sel.Name, "DeepCopy") || model.IsObjectMeta(f.TypeOf(use)) && !selected
		case *ast.CallExpr:
			return f.ModelOf(use).Effect == 0
		}
		return true
	})
	if escapes {
		return nil
	}
	return v
}

// isPatchBase reports whether a copy, whose parent starts a path, is given to MergeFrom or declares a variable that is.
func isPatchBase(f *fix.Fixer, p fix.Path) bool {
	switch parent := p[0].(type) {
	case *ast.CallExpr:
		return f.Does(parent, ir.MergeFrom)
	case *ast.AssignStmt:
		return fix.Has(p[len(p)-1], func(call *ast.CallExpr) bool {
			return f.Does(call, ir.MergeFrom) && f.Mentions(call, f.Variable(parent.Lhs[0]))
		})
	}
	return false
}
