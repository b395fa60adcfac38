package generation

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/analysis/edit"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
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

// MayAdd reports whether a new condition may be given a stamp, wherever in the reconciler it is put.
func (s *Stamps) MayAdd(f *fix.Fixer) bool {
	if trace.Has[trace.Refetch](&s.r.Trace) && (trace.Has[trace.Work](&s.r.Trace) || trace.Has[trace.Write](&s.r.Trace)) {
		return false // the object at hand may have been fetched after the work, and have a newer generation
	}
	return s.WarnsOfNoOther(f)
}

// WarnsOfNoOther reports whether a stamp would bring no other condition a warning that stays: the first one
// turns the strict findings on all the others into warnings.
func (s *Stamps) WarnsOfNoOther(f *fix.Fixer) bool {
	return s.Carried.IsValid() || !slices.ContainsFunc(s.Missing, func(l Literal) bool { return s.Add(f, l) == nil })
}

// Add returns the fix that gives a condition the field, whether or not that is wanted.
// There is none unless all the reconciler's other values of that condition can be given it too: the generation would
// otherwise come and go with the status.
func (s *Stamps) Add(f *fix.Fixer, literal Literal) []analysis.SuggestedFix {
	if s.added == nil {
		s.added = map[trace.Place][]analysis.SuggestedFix{}
	}
	affected := s.stampedWith(literal.Type)
	for _, other := range s.Missing {
		if !slices.Contains(affected, other.Type) {
			continue
		}
		if _, ok := s.added[other.At]; !ok {
			s.added[other.At] = s.add(f, other)
		}
		if s.added[other.At] == nil {
			return nil
		}
	}
	return s.added[literal.At]
}

func (s *Stamps) add(f *fix.Fixer, literal Literal) []analysis.SuggestedFix {
	src := f.SourceAt(literal.At.Pos)
	if src == nil || s.hasUnseen(f, literal.Type) {
		return nil
	}
	const title = "Set the condition's ObservedGeneration"
	sites, exempt := s.sitesAt(literal.At), s.exemptSites(literal.Type)
	d := f.NewDraft(s.r, src)
	s.addToLiterals(d, slices.Concat(sites, exempt))
	if fixes := d.Fix(title); fixes != nil {
		return fixes
	}
	d = f.NewDraft(s.r, src)
	s.addToResult(d, literal.At.Pos, sites)
	s.addToLiterals(d, exempt)
	return d.Fix(title)
}

// sitesAt returns the unstamped literals that are reported at a place: there, or in a helper that is called there.
func (s *Stamps) sitesAt(at trace.Place) []trace.Site {
	var sites []trace.Site
	for _, c := range literals(s.r) {
		if c.Stamped == trace.No && !slices.Contains(sites, *c.Literal) && c.Literal.PlaceAbout(c.Type) == at {
			sites = append(sites, *c.Literal)
		}
	}
	return sites
}

// addToLiterals adds the field to literals, which must all be in the draft's file.
func (s *Stamps) addToLiterals(d *fix.Draft, sites []trace.Site) {
	var done []*ast.CompositeLit
	for _, site := range sites {
		lit := literalAt(d, site)
		if lit == nil || precedesSpecEdit(d, ir.TypeName(s.r.Primary), lit) {
			d.Refuse()
			return
		}
		if slices.Contains(done, lit) {
			continue
		}
		done = append(done, lit)
		// A helper's literal is also that of its other callers.
		value := s.freshValue(d, lit, lit.Pos(), func(other trace.Site) bool { return other.Instruction() == site.Instruction() })
		added := AddField(d, lit, FieldName, value)
		if d.Src.Line(lit.Lbrace) == d.Src.Line(lit.Rbrace) {
			d.Add(added)
			continue
		}
		// The other values may have to be aligned anew. A literal whose type is implied needs one to parse.
		const typ = "T"
		text, ok := fix.Formatted(typ+d.Src.Spliced(lit, []analysis.TextEdit{edit.Delete(edit.Range{lit.Pos(), lit.Lbrace}), added}), d.Src.Indent(lit.Lbrace))
		d.Require(ok && !d.Src.HasLongString(lit))
		d.ReplaceLines(edit.Range{lit.Lbrace, lit.End()}, strings.TrimPrefix(strings.TrimSpace(text), typ))
	}
}

// precedesSpecEdit reports whether the function of a literal goes on to assign to the spec of the
// primary. Storing that raises the generation, and a condition that tells of a step done once would stay behind for good:
//
//	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Restored", Status: metav1.ConditionTrue})
//	w.Spec.RestoreFrom = ""
func precedesSpecEdit(d *fix.Draft, primary ir.TypeName, lit *ast.CompositeLit) bool {
	_, body := d.Src.PathOf(lit).Function()
	return body != nil && fix.Has(body, func(assign *ast.AssignStmt) bool {
		return assign.Pos() > lit.End() && slices.ContainsFunc(assign.Lhs, func(to ast.Expr) bool {
			return fix.Has(to, func(sel *ast.SelectorExpr) bool {
				return sel.Sel.Name == "Spec" && model.Is(d.TypeOf(sel.X), ir.PackageOf(string(primary)), primary.Short())
			})
		})
	})
}

// literalAt returns the literal of a site, or nil if that is not in the draft's file or cannot take the field.
func literalAt(d *fix.Draft, site trace.Site) *ast.CompositeLit {
	pos := site.Place().Pos
	if !site.Context.IsOwn() || !fix.Holds(d.Src.Syntax, pos) {
		return nil
	}
	for _, n := range d.Src.PathTo(pos) {
		if address, ok := n.(*ast.UnaryExpr); ok {
			n = address.X
		}
		if lit, ok := n.(*ast.CompositeLit); ok && (d.Element(lit, "Type") != nil || d.Element(lit, "Status") != nil) && mayTakeStamp(d.Fixer, lit) {
			return lit
		}
	}
	return nil
}

// addToResult stamps what a constructor returns, if a variable takes it:
//
//	ready := conditions.NewReady()
//	ready.ObservedGeneration = w.Generation
func (s *Stamps) addToResult(d *fix.Draft, pos token.Pos, sites []trace.Site) {
	p := d.Src.PathTo(pos)
	call := p.Call(pos)
	list, i := p.Statement()
	if call == nil || list == nil {
		d.Refuse()
		return
	}
	// A pointer could be to a condition that other objects share.
	assign, ok := list[i].(*ast.AssignStmt)
	if !ok || len(assign.Lhs) != 1 || assign.Rhs[0] != call || d.Variable(assign.Lhs[0]) == nil ||
		!model.IsCondition(d.TypeOf(call)) || fix.IsReference(d.TypeOf(call)) {
		d.Refuse()
		return
	}
	value := s.freshValue(d, call, assign.End(), func(other trace.Site) bool { return slices.Contains(sites, other) })
	d.InsertAfter(assign, d.Src.Of(assign.Lhs[0])+"."+FieldName+" = "+value)
}

// UnstampedIn returns the conditions in a tree that lack an ObservedGeneration.
func UnstampedIn(f *fix.Fixer, n ast.Node) []*ast.CompositeLit {
	return slices.DeleteFunc(slices.Collect(fix.All[*ast.CompositeLit](n)), func(lit *ast.CompositeLit) bool { return !LacksStamp(f, lit) })
}

// LacksStamp reports whether a literal is a condition with a Status, and could have an ObservedGeneration too.
func LacksStamp(f *fix.Fixer, lit *ast.CompositeLit) bool {
	return f.Element(lit, "Status") != nil && mayTakeStamp(f, lit)
}

func mayTakeStamp(f *fix.Fixer, lit *ast.CompositeLit) bool {
	t := f.TypeOf(lit)
	if !model.IsCondition(t) || f.Element(lit, FieldName) != nil {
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
