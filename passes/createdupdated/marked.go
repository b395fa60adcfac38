package createdupdated

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// judgeMarks finds work that is done only for an object which an in-memory set lacks, where the set takes the
// object in whether or not the work succeeds. The retry then skips it.
//
//	if _, seen := r.seen.LoadOrStore(req.NamespacedName, true); !seen {
//		err = r.Depot.Publish(ctx, w.Name)
func (p *passes) judgeMarks() []report.Finding {
	var findings []report.Finding
	for _, b := range p.Branches {
		if b.TestsError || !b.Edges[0].Taken || !b.Edges[1].Taken || (b.DidOn(0)|b.DidOn(1))&trace.Works == 0 {
			continue
		}
		if l, unseen, ok := p.lookupOf(b); ok {
			findings = append(findings, p.judgeMark(b, unseen, l)...)
		}
	}
	return findings
}

// A lookup asks a set that outlives the pass for the primary.
type lookup struct {
	set string // the field or the variable
	in  *ir.Func
	pos token.Pos
}

// lookupOf returns the lookup that decides a branch, and the edge for a key that the set lacks.
func (p *passes) lookupOf(b *trace.Branch) (l lookup, unseen int, ok bool) {
	v, zeroEdge := tested(p.Program, b)
	f, def := v.frame, v.definition()
	if def != nil && def.Op == ir.OpExtract {
		def = f.value(def.Args[0]).definition()
	}
	var set, key value
	switch {
	case def == nil:
		return lookup{}, 0, false
	case def.Op == ir.OpLookup && def.Sort == ir.SortSet:
		set, key = f.value(def.Args[0]), f.value(def.Args[1])
	case def.Op == ir.OpCall && def.Call.Model.Effect == ir.Seen:
		set, key = f.argument(def, def.Call.Model.Object), f.argument(def, def.Call.Model.Operand)
	default:
		l, answer, ok := p.lookupWithin(def, b.At)
		if answer {
			zeroEdge = 1 - zeroEdge
		}
		return l, zeroEdge, ok
	}
	l = lookup{in: f.fn, pos: p.Source.PlaceIn(f.fn, def.Pos).Pos}
	set, _ = source(p.Program, set)
	if global, _ := set.constant(); global.Kind == ir.ConstGlobal && set.fields == nil {
		l.set = ir.TypeName(global.Text).Short()
	} else if len(set.fields) > 0 && (global.Kind == ir.ConstGlobal || set.isGiven()) {
		l.set = set.fields[len(set.fields)-1]
	}
	n := p.nameOf(key, maxParts)
	isPrimary := b.Edges[0].Always&trace.FromSeen != 0 || !n.vague && !slices.ContainsFunc(n.words, func(w string) bool { return w != "Namespace" && w != "UID" })
	return l, zeroEdge, l.set != "" && isPrimary
}

// lookupWithin returns the lookup in a helper that returns one constant for a key that a set lacks, which is the
// answer, and the other one for the rest.
func (p *passes) lookupWithin(call *ir.Instr, test trace.Site) (l lookup, answer, ok bool) {
	for _, b := range p.Branches {
		ctx := b.At.Context
		if !ctx.Func.Predicate || !ctx.Caller.IsValid() || ctx.Caller.Instruction() != call || !ctx.Caller.LeadsTo(test) {
			continue
		}
		if l, unseen, ok := p.lookupOf(b); ok {
			yes, no := answers(b, unseen), answers(b, 1-unseen)
			return l, len(yes) == 1 && yes[0], len(yes) == 1 && len(no) == 1 && yes[0] != no[0]
		}
	}
	return lookup{}, false, false
}

// answers returns the constant booleans that a function returns on one side of a branch. With a deferred call, it
// stores them first.
func answers(b *trace.Branch, edge int) []bool {
	var found []bool
	f := &frame{fn: b.At.Context.Func}
	for _, block := range b.Exclusive(edge) {
		for _, in := range f.fn.Blocks[block].Instrs {
			if in.Op != ir.OpReturn && in.Op != ir.OpStore || len(in.Args) == 0 {
				continue
			}
			if c, _ := f.value(in.Args[len(in.Args)-1]).constant(); c.Kind == ir.ConstBool {
				found = trace.With(found, c.Int != 0)
			}
		}
	}
	return found
}

func (p *passes) judgeMark(b *trace.Branch, unseen int, l lookup) []report.Finding {
	set := p.usesOf(l.set)
	for _, work := range p.calls {
		if !b.Controls(unseen, work.at) || work.mayDelete("") || !work.works(p.Program, p.Reconciler, b.At.Context) || set.mayForgetAfter(work.at) ||
			slices.ContainsFunc(p.calls, func(c *call) bool { return p.isAlike(c, work) && !b.Controls(unseen, c.at) }) {
			continue
		}
		if mark := set.markDespite(work.at, l); mark.IsValid() {
			name := describe(work)
			return []report.Finding{{
				ID: catalog.CreatedUpdatedEventKind, At: b.At.Place(), Subject: name,
				Message: fmt.Sprintf("%s runs only for an object that the in-memory set %s lacks, and that keeps the object after a failure, so the retry skips it", name, l.set),
				Path: []trace.Note{
					{At: trace.Place{Pos: mark, Position: p.pass.Fset.Position(mark)}, Text: "the object is added here"},
					{At: work.at.Place(), Text: "even if this fails"},
				},
			}}
		}
	}
	return nil
}

// setUses are the places where a package adds to and removes from an in-memory set. They are read from the
// syntax, since graphs leave out what is done to maps.
type setUses struct {
	*code
	adds, removals []token.Pos
}

func (c *code) usesOf(field string) setUses {
	u := setUses{code: c}
	isSet := func(e ast.Expr) bool {
		id, _ := e.(*ast.Ident)
		if sel, ok := e.(*ast.SelectorExpr); ok {
			id = sel.Sel
		}
		return id != nil && id.Name == field
	}
	for _, file := range c.pass.Files {
		for n := range ast.Preorder(file) {
			switch n := n.(type) {
			case *ast.AssignStmt:
				if index, ok := n.Lhs[0].(*ast.IndexExpr); ok && isSet(index.X) {
					if c.addsKey(n.Rhs[0]) {
						u.adds = append(u.adds, n.Pos())
					} else {
						u.removals = append(u.removals, n.Pos())
					}
				}
			case *ast.CallExpr:
				var verb string
				if method, ok := n.Fun.(*ast.SelectorExpr); ok && isSet(method.X) {
					verb = method.Sel.Name
				} else if builtin, ok := n.Fun.(*ast.Ident); ok && len(n.Args) > 0 && isSet(n.Args[0]) {
					verb = builtin.Name
				}
				switch verb {
				case "Store", "LoadOrStore", "Insert":
					u.adds = append(u.adds, n.Pos())
				case "Delete", "LoadAndDelete", "CompareAndDelete", "Clear", "delete", "clear":
					u.removals = append(u.removals, n.Pos())
				}
			}
		}
	}
	return u
}

// addsKey reports whether a map's new element is true or struct{}{}, as opposed to false or err == nil.
func (c *code) addsKey(element ast.Expr) bool {
	_, literal := element.(*ast.CompositeLit)
	v := c.pass.TypesInfo.Types[element].Value
	return literal || v != nil && v.String() == "true"
}

// mayForgetAfter reports whether a key may be removed in a pass in which a site has run.
func (u setUses) mayForgetAfter(work trace.Site) bool {
	for todo, i := slices.Clone(u.removals), 0; i < len(todo); i++ {
		path := u.enclosing(todo[i])
		late := slices.ContainsFunc(path, func(n ast.Node) bool {
			switch n.(type) {
			case *ast.DeferStmt, *ast.GoStmt, *ast.FuncLit:
				return true
			}
			return false
		})
		decl := declaration(path)
		for at := range work.Stack {
			if call := at.Place().Pos; decl != nil && holds(decl, call) && (late || call < todo[i]) {
				return true
			}
		}
		todo = trace.Union(todo, u.references(decl))
	}
	return false
}

// markDespite returns where the key that a lookup missed is added, if that happens even when some work fails.
func (u setUses) markDespite(work trace.Site, l lookup) token.Pos {
	for _, add := range u.adds {
		decl := declaration(u.enclosing(add))
		if decl == nil {
			continue
		}
		// It is added with the lookup or soon after, and the work comes later: in that function, or once it has returned.
		ahead := holds(decl, l.pos) && l.pos <= add
		for at := range work.Stack {
			ahead = ahead && (at.Context.Func != l.in || add < at.Place().Pos)
		}
		if ahead {
			return add
		}
		for _, mark := range append(u.references(decl), add) {
			for at := range work.Stack {
				if u.runsWith(mark, at.Place().Pos) && (mark == add || u.runsWith(add, decl.Body.Lbrace+1)) {
					return mark
				}
			}
		}
	}
	return token.NoPos
}

// runsWith reports whether a statement runs whenever a call in the same block does, and however that ends: it
// comes first, or nothing leaves in between.
func (u setUses) runsWith(statement, call token.Pos) bool {
	for _, n := range u.enclosing(statement) {
		switch n.(type) {
		case *ast.BlockStmt, *ast.CaseClause:
		default:
			continue
		}
		for inner := range ast.Preorder(n) {
			switch inner.(type) {
			case *ast.ReturnStmt, *ast.BranchStmt:
				if call < inner.End() && inner.Pos() < statement {
					return false
				}
			}
		}
		return holds(n, call)
	}
	return false
}

// references returns where the package mentions a function.
func (c *code) references(decl *ast.FuncDecl) []token.Pos {
	if decl == nil {
		return nil
	}
	var found []token.Pos
	for id, obj := range c.pass.TypesInfo.Uses {
		if fn, ok := obj.(*types.Func); ok && fn.Origin() == c.pass.TypesInfo.Defs[decl.Name] {
			found = append(found, id.Pos())
		}
	}
	slices.Sort(found)
	return found
}

func declaration(path []ast.Node) *ast.FuncDecl {
	for _, n := range path {
		if decl, ok := n.(*ast.FuncDecl); ok {
			return decl
		}
	}
	return nil
}

func holds(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }
