package fix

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
)

const stampField = "ObservedGeneration"

// Stamp gives a condition literal its ObservedGeneration.
func (m *Mender) Stamp(r *trace.Reconciler, literal trace.Literal) []analysis.SuggestedFix {
	if !m.wantsStamps(r) || !m.mayStamp(r) {
		return nil
	}
	return m.stamp(r, literal)
}

// wantsStamps reports whether a condition without a generation is a finding that the project sees.
func (m *Mender) wantsStamps(r *trace.Reconciler) bool {
	return r.Conditions.Stamped.IsValid() || r.GenerationField == "" && m.settings.Reports(catalog.ObservedGenCondition, catalog.Strict)
}

// mayStamp reports whether a stamp would bring no other condition a warning that stays: the first one
// turns the strict findings on all the others into warnings.
func (m *Mender) mayStamp(r *trace.Reconciler) bool {
	return r.Conditions.Stamped.IsValid() || !slices.ContainsFunc(r.Conditions.Unstamped, func(l trace.Literal) bool { return m.stamp(r, l) == nil })
}

func (m *Mender) stamp(r *trace.Reconciler, literal trace.Literal) []analysis.SuggestedFix {
	src := m.sourceAt(literal.At.Pos)
	if src == nil {
		return nil
	}
	lit := m.literalAt(src, literal.At.Pos)
	if lit == nil {
		return nil
	}
	d := m.newDraft(r, src)
	added := d.addField(lit, stampField, d.generation(r, lit, lit.Pos()))
	if src.line(lit.Lbrace) == src.line(lit.Rbrace) {
		d.add(added)
	} else {
		// The other values may have to be aligned anew. A literal whose type is implied needs one to parse.
		const typ = "T"
		text, ok := formatted(typ+src.spliced(lit, []analysis.TextEdit{edit.Delete(edit.Range{lit.Pos(), lit.Lbrace}), added}), src.indent(lit.Lbrace))
		d.require(ok && !src.hasLongString(lit))
		d.replace(edit.Range{lit.Lbrace, lit.End()}, strings.TrimPrefix(strings.TrimSpace(text), typ))
	}
	return d.fix("Set the condition's ObservedGeneration")
}

// literalAt returns the unstamped condition at a position, or the only one in the helper that is
// called there. It returns nil if that is not in the same file.
func (m *Mender) literalAt(src *source, pos token.Pos) *ast.CompositeLit {
	p := src.pathTo(pos)
	if lit := innermost[*ast.CompositeLit](p); lit != nil && lit.Pos() == pos && m.lacksStamp(lit) {
		return lit
	}
	call := p.call(pos)
	if call == nil {
		return nil
	}
	found := m.unstampedIn(call)
	if decl := m.declOf(call.Fun); len(found) == 0 && decl != nil && holds(src.syntax, decl.Pos()) {
		found = m.unstampedIn(decl)
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

func (m *Mender) unstampedIn(n ast.Node) []*ast.CompositeLit {
	return slices.DeleteFunc(slices.Collect(all[*ast.CompositeLit](n)), func(lit *ast.CompositeLit) bool { return !m.lacksStamp(lit) })
}

func (m *Mender) lacksStamp(lit *ast.CompositeLit) bool {
	t := m.typeOf(lit)
	if !model.IsCondition(t) || m.element(lit, "Status") == nil || m.element(lit, stampField) != nil {
		return false
	}
	// A promoted field cannot be named in a literal.
	return slices.ContainsFunc(slices.Collect(model.Struct(t).Fields()), func(f *types.Var) bool {
		return f.Name() == stampField && types.Identical(f.Type(), types.Typ[types.Int64])
	})
}

// addField returns the edit that adds a last element to a literal that has some.
func (d *draft) addField(lit *ast.CompositeLit, name, value string) analysis.TextEdit {
	src, last := d.sourceAt(lit.Pos()), lit.Elts[len(lit.Elts)-1]
	if src == nil {
		d.refuse()
		return analysis.TextEdit{}
	}
	if src.line(last.End()) == src.line(lit.Rbrace) {
		return edit.ReplaceWithString(edit.Range{last.End(), last.End()}, ", "+name+": "+value)
	}
	pos := src.lineStart(lit.Rbrace)
	d.require(src.startsLine(lit.Rbrace))
	return edit.ReplaceWithString(edit.Range{pos, pos}, src.indent(last.Pos())+name+": "+value+",\n")
}

// generation returns an expression, for use at a position, of the generation that a literal is about.
func (d *draft) generation(r *trace.Reconciler, lit *ast.CompositeLit, at token.Pos) string {
	decl := innermost[*ast.FuncDecl](d.src.pathTo(at))
	if decl == nil {
		d.refuse()
		return ""
	}
	// The other conditions of the function know best, above all where the object is fetched again and
	// may have moved on to a generation that this pass has not seen.
	var usual ast.Expr
	if stamped := r.Conditions.Stamped.Pos; holds(decl, stamped) {
		list, i := d.src.pathTo(stamped).statement()
		for other := range all[*ast.CompositeLit](list[i]) {
			if value := d.element(other, stampField); value != nil && model.IsCondition(d.typeOf(other)) {
				usual = value
			}
		}
	}
	if usual != nil {
		trial := d.newDraft(r, d.src)
		if text := trial.copy(usual, at); !trial.isSpoilt() && !trial.addsImports() && (d.variable(usual) == nil || !d.isReassigned(decl, usual)) {
			return text
		}
	}
	object := d.primaryNear(r, decl, lit)
	if object == nil {
		d.refuse()
		return ""
	}
	t, text := d.typeOf(object), d.copy(object, at)
	if _, getter := usual.(*ast.CallExpr); !getter && d.field(t, "Generation") != nil {
		return text + ".Generation"
	}
	d.require(model.HasMethod(t, "GetGeneration"))
	return text + ".GetGeneration()"
}

func (d *draft) isReassigned(decl *ast.FuncDecl, e ast.Expr) bool {
	return len(d.assignments(decl, d.variable(e))) > 0
}

// primaryNear returns the primary that a literal's function works on, or nil if that could be one of several.
func (d *draft) primaryNear(r *trace.Reconciler, decl *ast.FuncDecl, lit *ast.CompositeLit) ast.Expr {
	candidate := func(t types.Type) bool { return isPrimary(r, t) || types.IsInterface(t) && model.IsObjectLike(t) }
	variables := d.variables(decl, candidate)
	fetches := holds(decl, r.PrimaryEvidence.At.Pos)
	p := d.src.pathOf(lit)
	list, i := p.statement()
	if list == nil {
		return nil
	}
	for e := range all[ast.Expr](list[i]) {
		v := d.root(e)
		if v == nil || !candidate(d.typeOf(e)) || has(e, anyNode[*ast.CallExpr]) || holds(lit, e.Pos()) {
			continue
		}
		if address, ok := e.(*ast.UnaryExpr); ok {
			e = address.X
		}
		// A copy that a callback or a helper fetches for itself may be newer than the one being reconciled.
		if holds(decl.Type, v.Pos()) || d.isCopy(v) || len(variables) == 0 || len(variables) == 1 && fetches {
			return e
		}
		return nil
	}
	if len(variables) != 1 || !isPrimary(r, variables[0].Type()) || !fetches && !holds(decl.Type, variables[0].Pos()) {
		return nil
	}
	for id := range all[*ast.Ident](decl) {
		if d.info.Uses[id] == variables[0] {
			return id
		}
	}
	return nil
}

// isCopy reports whether a variable is declared as a deep copy of something.
func (m *Mender) isCopy(v *types.Var) bool {
	call, ok := m.initial(v).(*ast.CallExpr)
	return ok && m.callee(call).Name == "DeepCopy"
}

// isPrimary reports whether a type is, or points to, that of a reconciler's primary.
func isPrimary(r *trace.Reconciler, t types.Type) bool {
	named := model.Named(t)
	if named == nil || named.Obj().Pkg() == nil {
		return false
	}
	path, name := named.Obj().Pkg().Path(), "."+named.Obj().Name()
	return r.Primary == model.Canonical(path)+name || r.Primary == model.Unversioned(path)+name
}
