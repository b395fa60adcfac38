package generation

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/analysis/edit"

	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// FieldName is the field of a condition that says which generation it is about.
const FieldName = "ObservedGeneration"

// Wanted reports whether a condition without a generation is a finding that the project sees.
func (s *Stamps) Wanted(f *fix.Fixer) bool {
	return s.Carried.IsValid() || s.r.GenerationField == "" && f.Settings.Reports(catalog.ObservedGenCondition, catalog.Strict)
}

// MayAdd reports whether a stamp would bring no other condition a warning that stays: the first one
// turns the strict findings on all the others into warnings.
func (s *Stamps) MayAdd(f *fix.Fixer) bool {
	if trace.Has[trace.Refetch](&s.r.Trace) && (trace.Has[trace.Work](&s.r.Trace) || trace.Has[trace.Write](&s.r.Trace)) {
		return false // the object at hand may have been fetched after the work, and have a newer generation
	}
	return s.Carried.IsValid() || !slices.ContainsFunc(s.Missing, func(l Literal) bool { return s.Add(f, l) == nil })
}

// Add returns the fix that adds the field to a literal, whether or not that is wanted.
func (s *Stamps) Add(f *fix.Fixer, literal Literal) []analysis.SuggestedFix {
	src := f.SourceAt(literal.At.Pos)
	if src == nil {
		return nil
	}
	lit := literalAt(f, src, literal.At.Pos)
	if lit == nil {
		return nil
	}
	d := f.NewDraft(s.r, src)
	added := AddField(d, lit, FieldName, s.ValueFor(d, lit, lit.Pos()))
	if src.Line(lit.Lbrace) == src.Line(lit.Rbrace) {
		d.Add(added)
	} else {
		// The other values may have to be aligned anew. A literal whose type is implied needs one to parse.
		const typ = "T"
		text, ok := fix.Formatted(typ+src.Spliced(lit, []analysis.TextEdit{edit.Delete(edit.Range{lit.Pos(), lit.Lbrace}), added}), src.Indent(lit.Lbrace))
		d.Require(ok && !src.HasLongString(lit))
		d.ReplaceLines(edit.Range{lit.Lbrace, lit.End()}, strings.TrimPrefix(strings.TrimSpace(text), typ))
	}
	return d.Fix("Set the condition's ObservedGeneration")
}

// literalAt returns the unstamped condition at a position, or the only one in the helper that is
// called there. It returns nil if that is not in the same file.
func literalAt(f *fix.Fixer, src *fix.Source, pos token.Pos) *ast.CompositeLit {
	p := src.PathTo(pos)
	if lit := fix.Innermost[*ast.CompositeLit](p); lit != nil && lit.Pos() == pos && LacksStamp(f, lit) {
		return lit
	}
	call := p.Call(pos)
	if call == nil {
		return nil
	}
	found := UnstampedIn(f, call)
	if decl := f.DeclOf(call.Fun); len(found) == 0 && decl != nil && fix.Holds(src.Syntax, decl.Pos()) {
		found = UnstampedIn(f, decl)
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// UnstampedIn returns the conditions in a tree that lack an ObservedGeneration.
func UnstampedIn(f *fix.Fixer, n ast.Node) []*ast.CompositeLit {
	return slices.DeleteFunc(slices.Collect(fix.All[*ast.CompositeLit](n)), func(lit *ast.CompositeLit) bool { return !LacksStamp(f, lit) })
}

// LacksStamp reports whether a literal is a condition with a Status, and could have an ObservedGeneration too.
func LacksStamp(f *fix.Fixer, lit *ast.CompositeLit) bool {
	t := f.TypeOf(lit)
	if !model.IsCondition(t) || f.Element(lit, "Status") == nil || f.Element(lit, FieldName) != nil {
		return false
	}
	// A promoted field cannot be named in a literal.
	return slices.ContainsFunc(slices.Collect(model.Struct(t).Fields()), func(v *types.Var) bool {
		return v.Name() == FieldName && types.Identical(v.Type(), types.Typ[types.Int64])
	})
}

// AddField returns the edit that adds a last element to a literal that has some.
func AddField(d *fix.Draft, lit *ast.CompositeLit, name, value string) analysis.TextEdit {
	src, last := d.SourceAt(lit.Pos()), lit.Elts[len(lit.Elts)-1]
	if src == nil {
		d.Refuse()
		return analysis.TextEdit{}
	}
	if src.Line(last.End()) == src.Line(lit.Rbrace) {
		return edit.ReplaceWithString(edit.Range{last.End(), last.End()}, ", "+name+": "+value)
	}
	pos := src.LineStart(lit.Rbrace)
	d.Require(src.StartsLine(lit.Rbrace))
	return edit.ReplaceWithString(edit.Range{pos, pos}, src.Indent(last.Pos())+name+": "+value+",\n")
}

// ValueFor returns an expression, for use at a position, of the generation that a literal is about.
func (s *Stamps) ValueFor(d *fix.Draft, lit *ast.CompositeLit, at token.Pos) string {
	decl := fix.Innermost[*ast.FuncDecl](d.Src.PathTo(at))
	if decl == nil {
		d.Refuse()
		return ""
	}
	// The other conditions of the function know best, above all where the object is fetched again and
	// may have moved on to a generation that this pass has not seen.
	var usual ast.Expr
	if stamped := s.Carried.Pos; fix.Holds(decl, stamped) {
		list, i := d.Src.PathTo(stamped).Statement()
		for other := range fix.All[*ast.CompositeLit](list[i]) {
			if value := d.Element(other, FieldName); value != nil && model.IsCondition(d.TypeOf(other)) {
				usual = value
			}
		}
	}
	if usual != nil {
		trial := d.NewDraft(s.r, d.Src)
		if text := trial.Copy(usual, at); !trial.IsSpoilt() && !trial.AddsImports() && (d.Variable(usual) == nil || !isReassigned(d, decl, usual)) {
			return text
		}
	}
	object := primaryNear(d, s.r, decl, lit)
	if object == nil {
		d.Refuse()
		return ""
	}
	t, text := d.TypeOf(object), d.Copy(object, at)
	if _, getter := usual.(*ast.CallExpr); !getter && d.Field(t, "Generation") != nil {
		return text + ".Generation"
	}
	d.Require(model.HasMethod(t, "GetGeneration"))
	return text + ".GetGeneration()"
}

func isReassigned(d *fix.Draft, decl *ast.FuncDecl, e ast.Expr) bool {
	return len(d.Assignments(decl, d.Variable(e))) > 0
}

// primaryNear returns the primary that a literal's function works on, or nil if that could be one of several.
//
//	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{...}) // w
func primaryNear(d *fix.Draft, r *trace.Reconciler, decl *ast.FuncDecl, lit *ast.CompositeLit) ast.Expr {
	candidate := func(t types.Type) bool { return fix.IsPrimary(r, t) || types.IsInterface(t) && model.IsObjectLike(t) }
	variables := d.Variables(decl, candidate)
	fetches := fix.Holds(decl, r.PrimaryEvidence.At.Pos)
	p := d.Src.PathOf(lit)
	list, i := p.Statement()
	if list == nil {
		return nil
	}
	for e := range fix.All[ast.Expr](list[i]) {
		v := d.Root(e)
		if v == nil || !candidate(d.TypeOf(e)) || fix.Has(e, fix.AnyNode[*ast.CallExpr]) || fix.Holds(lit, e.Pos()) {
			continue
		}
		if address, ok := e.(*ast.UnaryExpr); ok {
			e = address.X
		}
		// A copy that a callback or a helper fetches for itself may be newer than the one being reconciled.
		if fix.Holds(decl.Type, v.Pos()) || isCopy(d.Fixer, v) || len(variables) == 0 || len(variables) == 1 && fetches {
			return e
		}
		return nil
	}
	if len(variables) != 1 || !fix.IsPrimary(r, variables[0].Type()) || !fetches && !fix.Holds(decl.Type, variables[0].Pos()) {
		return nil
	}
	for id := range fix.All[*ast.Ident](decl) {
		if d.Info.Uses[id] == variables[0] {
			return id
		}
	}
	return nil
}

// isCopy reports whether a variable is declared as a deep copy of something.
func isCopy(f *fix.Fixer, v *types.Var) bool {
	call, ok := f.Initial(v).(*ast.CallExpr)
	return ok && f.Callee(call).Name == "DeepCopy"
}
