package generation

import (
	"go/ast"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// stampedWith returns a condition type with those that a stamp on it would reach through a helper's literal.
func (s *Stamps) stampedWith(conditionType string) []string {
	if s.typesAt == nil {
		s.typesAt = map[*ir.Instr][]string{}
		for _, c := range literals(s.r) {
			if in := c.Literal.Instruction(); c.Stamped == trace.No {
				s.typesAt[in] = trace.With(s.typesAt[in], c.Type)
			}
		}
	}
	found := []string{conditionType}
	for i := 0; i < len(found); i++ {
		for _, shared := range s.typesAt {
			if slices.Contains(shared, found[i]) {
				found = trace.Union(found, shared)
			}
		}
	}
	return found
}

// exemptSites returns the unstamped literals of a type that are only written where nothing is reported, as during
// deletion.
func (s *Stamps) exemptSites(conditionType string) []trace.Site {
	var sites []trace.Site
	settled := map[*ir.Instr]bool{}
	for e, set := range trace.All[trace.SetCondition](&s.r.Trace) {
		switch c := set.After; {
		case c.Type != conditionType || c.Literal == nil || c.Set == ir.Absent || set.Carried:
		case !e.Exempt || c.Stamped != trace.No:
			settled[c.Literal.Instruction()] = true
		default:
			sites = trace.With(sites, *c.Literal)
		}
	}
	return slices.DeleteFunc(sites, func(site trace.Site) bool { return settled[site.Instruction()] })
}

// hasUnseen reports whether the reconciler's code has an unstamped literal of a type that the engine did not follow to
// a write. It keeps only a few of the values that a helper may return.
func (s *Stamps) hasUnseen(f *fix.Fixer, conditionType string) bool {
	if s.unseen == nil {
		s.unseen = s.unseenTypes(f)
	}
	return s.unseen[conditionType]
}

func (s *Stamps) unseenTypes(f *fix.Fixer) map[string]bool {
	sites := map[trace.Site]bool{}
	for _, set := range trace.All[trace.SetCondition](&s.r.Trace) {
		if set.After.Literal != nil {
			sites[*set.After.Literal] = true
		}
	}
	for _, set := range trace.All[trace.SetNestedCondition](&s.r.Trace) {
		sites[*set.After.Literal] = true
	}
	seen, decls := map[*ast.CompositeLit]bool{}, map[*ast.FuncDecl]bool{}
	for site := range sites {
		pos := site.Place().Pos
		if src := f.SourceAt(pos); src != nil && site.Context.IsOwn() {
			seen[literalAt(f.NewDraft(s.r, src), site)] = true
			decls[fix.Innermost[*ast.FuncDecl](src.PathTo(pos))] = true
		}
	}
	delete(decls, nil)
	unseen := map[string]bool{}
	for decl := range decls {
		for _, lit := range UnstampedIn(f, decl) {
			if typ := f.Element(lit, "Type"); typ != nil && !seen[lit] {
				if name, ok := f.StringOf(typ); ok {
					unseen[name] = true
				}
			}
		}
	}
	return unseen
}
