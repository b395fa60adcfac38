package fix

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/pattern"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// UnsavedBump moves a bump above the status write that it follows, or the base of a patch above the bump.
func (m *Mender) UnsavedBump(r *trace.Reconciler, e *trace.Exit) []analysis.SuggestedFix {
	src := m.sourceAt(e.SetGeneration.Pos)
	if src == nil || bumpsInPart(r) {
		return nil
	}
	for _, other := range r.Exits {
		if other.SetGeneration == e.SetGeneration && other.Judged() && (other.Stored.Ready == trace.ReadyInherited && other.Memory.Ready == trace.ReadyInherited || other.Class != trace.Done) {
			return nil // storing it would vouch for an old Ready=True, or for a failure
		}
	}
	if e.Base.IsValid() {
		if !holds(src.syntax, e.Base.Pos) {
			return nil
		}
		return m.hoistBase(r, e.Base)
	}
	list, at := src.pathTo(e.SetGeneration.Pos).statement()
	if list == nil || !m.isBump(m.stepOf(list[at], e.SetGeneration)) || e.Stored.Ready == trace.ReadyInherited {
		return nil
	}
	write, to := m.lastStep(list[:at], e.Write)
	if !write.found() {
		return nil
	}
	d, object := m.newDraft(r, src), m.sent(write, e.Write)
	d.require(m.mentions(list[at], object) && m.leavesOnlyOnFailure(list, to))
	field := r.GenerationField[strings.LastIndexByte(r.GenerationField, '.')+1:]
	for i := to; i < at; i++ {
		d.require(!mentionsName(list[i], field))
		if i > to && !m.checksError(list[i-1], list[i]) {
			d.require(!leaves(list[i]) && !m.mayReplace(list[i], object))
		}
	}
	d.move(list[at], list[to])
	return d.fix("Assign " + field + " before the status write")
}

// bumpsInPart reports whether a reconciler that stores no bump when it is done would, once it did, still
// have done exits without one. That would trade one finding for another.
func bumpsInPart(r *trace.Reconciler) bool {
	done := func(stored trace.Generation, bumps bool) bool {
		return slices.ContainsFunc(r.Exits, func(e *trace.Exit) bool {
			return e.Judged() && e.Class == trace.Done && e.Stored.Generation == stored && e.SetGeneration.IsValid() == bumps
		})
	}
	return done(trace.GenerationOld, true) && done(trace.GenerationOld, false) && !done(trace.GenerationSet, true)
}

var assignsOrSets = pattern.MustParse(`(Or (AssignStmt [_] _ _) (CallExpr _ [value]))`)

// isBump reports whether a step that sets observedGeneration does nothing else:
//
//	w.Status.ObservedGeneration = w.Generation
//	obj.SetObservedGeneration(obj.GetGeneration())
func (m *Mender) isBump(s step) bool {
	b := m.match(assignsOrSets, s.stmt)
	if b == nil || s.call == nil {
		return b != nil
	}
	value := b.expr("value")
	return value != nil && s.call.Pos() == s.stmt.Pos() && strings.Contains(m.callee(s.call).Name, "Generation") && isBasic(m.typeOf(value), types.IsInteger)
}

// leavesOnlyOnFailure reports whether a statement with a write goes on to the next unless that fails.
func (m *Mender) leavesOnlyOnFailure(list []ast.Stmt, i int) bool {
	branch, ok := list[i].(*ast.IfStmt)
	if !ok {
		return !leaves(list[i])
	}
	return branch.Else == nil && m.failedIn(branch.Cond) != nil
}

var plainIf = pattern.MustParse(`(IfStmt nil cond _ nil)`)

// checksError reports whether a statement only handles the error that the one before it assigned:
//
//	err = r.Status().Update(ctx, w)
//	if err != nil { ... }
func (m *Mender) checksError(before, stmt ast.Stmt) bool {
	assign, assigns := before.(*ast.AssignStmt)
	cond := m.match(plainIf, stmt).expr("cond")
	return assigns && cond != nil && m.failedIn(cond) != nil && m.variable(assign.Lhs[len(assign.Lhs)-1]) == m.failedIn(cond)
}

// Loss mends a late base or a write to the wrong endpoint.
func (m *Mender) Loss(r *trace.Reconciler, loss trace.Loss) []analysis.SuggestedFix {
	switch loss.Kind {
	case trace.LateBase:
		return m.hoistBase(r, loss.By.At)
	case trace.WrongEndpoint:
		return m.reroute(r, loss.By.At)
	}
	return nil
}

// hoistBase takes the base of a patch before all the edits that it has swallowed.
func (m *Mender) hoistBase(r *trace.Reconciler, base trace.Place) []analysis.SuggestedFix {
	src := m.sourceAt(base.Pos)
	if src == nil || bumpsInPart(r) && slices.ContainsFunc(r.Exits, func(e *trace.Exit) bool { return e.Base == base }) {
		return nil
	}
	p := src.pathTo(base.Pos)
	list, _ := p.statement()
	call, decl := p.call(base.Pos), innermost[*ast.FuncDecl](p)
	if list == nil || call == nil || decl == nil || !m.does(call, ir.MergeFrom, ir.DeepCopy) {
		return nil
	}
	snapshot := m.snapshotIn(call)
	if snapshot == nil {
		return nil
	}
	list, at := src.pathOf(snapshot).statement()
	to := m.firstEdit(list[:at], swallowed(r, base))
	object := m.root(snapshot)
	if to < 0 || object == nil {
		return nil
	}

	d := m.newDraft(r, src)
	for _, stmt := range list[to:at] {
		d.require(!m.mayReplace(stmt, object))
	}
	if v := m.declaredBy(list[at]); v != nil {
		d.require(m.onlyPatchesStatus(decl, v) && !slices.ContainsFunc(list[to:at], func(s ast.Stmt) bool { return mentionsName(s, v.Name()) }))
		d.move(list[at], list[to])
	} else {
		// The copy is made in the call of the patch, and needs a name.
		name := m.baseName(decl, call)
		patch := innermost[*ast.CallExpr](src.pathOf(call)[1:])
		d.require(patch != nil && holds(call, snapshot.Pos()) && m.does(patch, ir.SubPatch) && !mentionsName(decl, name))
		d.require(!m.hasLabel(list[to].Pos(), snapshot.Pos()))
		d.insertBefore(list[to], name+" := "+d.copy(snapshot, list[to].Pos()))
		d.replace(snapshot, name)
	}
	return d.fix("Take the base of the patch before the edit")
}

// baseName numbers the bases of a function, so that two fixes do not declare one name.
func (m *Mender) baseName(decl *ast.FuncDecl, base *ast.CallExpr) string {
	n := 1
	for call := range all[*ast.CallExpr](decl) {
		if call.End() <= base.Pos() && m.does(call, ir.MergeFrom) && has(call.Args[0], anyNode[*ast.CallExpr]) {
			n++
		}
	}
	if n == 1 {
		return "base"
	}
	return "base" + strconv.Itoa(n)
}

// swallowed returns the edits that a base already held.
func swallowed(r *trace.Reconciler, base trace.Place) []trace.Place {
	var edits []trace.Place
	for _, loss := range r.Losses {
		if loss.Kind == trace.LateBase && loss.By.At == base {
			edits = append(edits, loss.Edit)
		}
	}
	for _, e := range r.Exits {
		if e.Base == base && e.Judged() && e.Stored.Generation == trace.GenerationOld {
			edits = append(edits, e.SetGeneration)
		}
	}
	return edits
}

// firstEdit returns the index of the first statement that leads to one of the edits, or -1 unless
// each is made by some statement.
func (m *Mender) firstEdit(list []ast.Stmt, edits []trace.Place) int {
	first := -1
	for _, edit := range edits {
		i := slices.IndexFunc(list, func(stmt ast.Stmt) bool { return m.leadsTo(stmt, edit.Pos) })
		if i < 0 {
			return -1
		}
		if first < 0 || i < first {
			first = i
		}
	}
	return first
}

// snapshotIn returns the deep copy that a base is made of, in the call or in the declaration of its argument.
func (m *Mender) snapshotIn(base *ast.CallExpr) *ast.CallExpr {
	var e ast.Expr = base
	if m.does(base, ir.MergeFrom) {
		if e = base.Args[0]; m.root(e) != nil && !has(e, anyNode[*ast.CallExpr]) {
			e = m.initial(m.root(e))
		}
	}
	if call, ok := e.(*ast.CallExpr); ok && m.does(call, ir.DeepCopy) {
		return call
	}
	return nil
}

// declaredBy returns the variable that a statement declares as a copy or a patch, and that is all it does:
//
//	patch := client.MergeFrom(w.DeepCopy())
func (m *Mender) declaredBy(stmt ast.Stmt) *types.Var {
	if has(stmt, func(call *ast.CallExpr) bool { return !m.does(call, ir.MergeFrom, ir.DeepCopy) }) {
		return nil
	}
	return m.variable(m.match(declaration, stmt).expr("name"))
}

var declaration = pattern.MustParse(`(AssignStmt [name] ":=" _)`)

// onlyPatchesStatus reports whether a variable has no use but as the base of status patches. Any
// other would see an older object once it is moved.
func (m *Mender) onlyPatchesStatus(decl *ast.FuncDecl, v *types.Var) bool {
	src := m.sourceAt(decl.Pos())
	return !has(decl, func(id *ast.Ident) bool {
		if m.info.Uses[id] != v {
			return false
		}
		for _, n := range src.pathOf(id) {
			switch n := n.(type) {
			case *ast.CallExpr:
				if !m.does(n, ir.MergeFrom) {
					return !m.does(n, ir.SubPatch) || len(n.Args) < 3 || !holds(n.Args[2], id.Pos())
				}
			case ast.Stmt:
				patch := m.declaredBy(n)
				return patch == nil || !m.onlyPatchesStatus(decl, patch)
			}
		}
		return true
	})
}
