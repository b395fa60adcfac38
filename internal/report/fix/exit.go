package fix

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
	"github.com/reconcilelint/reconcilelint/internal/settings"
)

// Exit makes a return store all that it should: the top lowered, and the generation with it. The fix
// depends on the return alone, so observedgen and earlyexit offer the same one.
func (m *Mender) Exit(r *trace.Reconciler, at trace.Place) []analysis.SuggestedFix {
	fixes, ok := m.exits[at.Pos]
	if !ok {
		fixes = m.mendExit(r, at)
		m.exits[at.Pos] = fixes
	}
	return fixes
}

func (m *Mender) mendExit(r *trace.Reconciler, at trace.Place) []analysis.SuggestedFix {
	x := m.exitAt(r, at)
	if x == nil || !x.isOpenToFixes() {
		return nil
	}
	switch {
	case x.every(storesLowering):
		return x.addBump()
	case x.every(losesLowering):
		return x.addWrite()
	case x.every(func(e *trace.Exit) bool { return (leavesTopAlone(e) || x.onlySeeds(e)) && e.ReadyReturn == at }):
		return x.addLowering()
	}
	return nil // the paths need different things, or have told the user in another way
}

func storesLowering(e *trace.Exit) bool {
	return e.Memory.Ready == trace.ReadyLowered && (e.Stored.Ready == trace.ReadyLowered || e.Stored.Ready == trace.ReadyNotTrue)
}

func losesLowering(e *trace.Exit) bool {
	return e.Memory.Ready == trace.ReadyLowered && e.Stored.Ready != trace.ReadyLowered && !e.Compared && !e.WroteAfter
}

func leavesTopAlone(e *trace.Exit) bool {
	return e.Memory.Ready == e.Stored.Ready && (e.Stored.Ready == trace.ReadyInherited || e.Stored.Ready == trace.ReadyNotTrue) &&
		!e.Told && isEarly(e)
}

// onlySeeds reports whether a path has lowered the top only to start a new object off as Unknown.
func (x *exit) onlySeeds(e *trace.Exit) bool {
	src := x.sourceAt(e.Lowering.Pos)
	if src == nil || !isEarly(e) || e.Memory.Ready != trace.ReadyLowered || x.isLoweredInBranch(e) {
		return false
	}
	list, i := src.pathTo(e.Lowering.Pos).statement()
	return list != nil && len(x.constantsIn(list[i], "Unknown")) > 0
}

func isEarly(e *trace.Exit) bool { return e.Class == trace.Failure || e.Class == trace.Waiting }

// bumpsOnFailure reports whether a failure or waiting exit that stores status must store the generation too.
func bumpsOnFailure(r *trace.Reconciler) bool {
	return len(r.SetsGeneration) > 0 && r.Policy != settings.PolicySuccess && len(r.Guards) == 0
}

// An exit is a return that ends a branch, with the paths that leave by it.
type exit struct {
	*Mender
	r     *trace.Reconciler
	src   *source
	path  path
	ret   *ast.ReturnStmt
	block []ast.Stmt // ends with ret
	paths []*trace.Exit
	// err is the error that is known not to be nil in the branch, or nil.
	err *types.Var
}

func leavesBy(e *trace.Exit, at trace.Place) bool {
	return e.ReadyReturn == at || e.GenerationReturn == at
}

// exitAt returns nil if the place is not such a return, or no path that is judged leaves by it.
func (m *Mender) exitAt(r *trace.Reconciler, at trace.Place) *exit {
	src := m.sourceAt(at.Pos)
	if src == nil {
		return nil
	}
	p := src.pathTo(at.Pos)
	ret, ok := p[0].(*ast.ReturnStmt)
	if !ok {
		return nil
	}
	list, i := p.statement()
	if _, body := p.function(); list == nil || p[1] == body || innermost[*ast.FuncDecl](p) == nil {
		return nil
	}
	x := &exit{Mender: m, r: r, src: src, path: p, ret: ret, block: list[:i+1], err: m.failedAt(p)}
	for _, e := range r.Exits {
		if e.Judged() && leavesBy(e, at) {
			x.paths = append(x.paths, e)
		}
	}
	if len(x.paths) == 0 {
		return nil
	}
	return x
}

func (x *exit) some(test func(*trace.Exit) bool) bool { return slices.ContainsFunc(x.paths, test) }

func (x *exit) every(test func(*trace.Exit) bool) bool {
	return !x.some(func(e *trace.Exit) bool { return !test(e) })
}

func (x *exit) class() trace.Class {
	if x.some(func(e *trace.Exit) bool { return e.Class == trace.Failure }) {
		return trace.Failure
	}
	return x.paths[0].Class
}

func (x *exit) body() *ast.BlockStmt {
	_, body := x.path.function()
	return body
}

// isOpenToFixes reports whether all that leaves by the return is known, and nobody has waived it.
func (x *exit) isOpenToFixes() bool {
	for _, r := range x.engine.Reconcilers {
		for _, e := range r.Exits {
			here := e.ReadyReturn.Pos == x.ret.Pos() || e.GenerationReturn.Pos == x.ret.Pos()
			if here && (r != x.r || e.Unknown || e.Exempt == trace.NotFetched) {
				return false
			}
		}
	}
	// A top that is lowered outside the work that a guard skips is never raised again.
	if len(x.r.Guards) > 0 && x.some(func(e *trace.Exit) bool { return e.Guard == nil || e.SetGeneration.IsValid() }) {
		return false
	}
	// A fix for one rule would go against an ignore comment for the other, and leave it unused.
	return !report.Ignored(x.pass, catalog.EarlyExit, x.ret.Pos()) && !report.Ignored(x.pass, catalog.ObservedGen, x.ret.Pos())
}

// A write is the status write that is to store what a fix adds.
type write struct {
	place trace.Place
	// step is not found for a write that is made once the function has returned.
	step step
	// anchor is the statement of the exit's branch before which edits go.
	anchor ast.Stmt
}

// ownWrite returns the write that the exit makes already, in its branch or after its return.
func (x *exit) ownWrite() (write, bool) {
	i := slices.IndexFunc(x.paths, func(e *trace.Exit) bool { return e.Wrote })
	if i < 0 {
		return write{}, false
	}
	first := x.paths[i]
	// A path without the write found the status unchanged, which it no longer will be.
	if !x.every(func(e *trace.Exit) bool {
		return !e.Wrote || e.Write == first.Write && e.WroteAfter == first.WroteAfter
	}) {
		return write{}, false
	}
	if first.WroteAfter {
		return write{place: first.Write, anchor: x.ret}, !x.returnsWork()
	}
	s, at := x.lastStep(x.block, first.Write)
	if !s.found() || !x.leavesOnlyOnFailure(x.block, at) && s.stmt != x.ret {
		return write{}, false
	}
	for i := at + 1; i < len(x.block)-1; i++ {
		if leaves(x.block[i]) && !x.checksError(x.block[i-1], x.block[i]) {
			return write{}, false // another exit shares the write
		}
	}
	return write{first.Write, s, s.stmt}, true
}

// returnsWork reports whether the return itself calls something that may do more than make an error.
func (x *exit) returnsWork() bool {
	return has(x.ret, func(e ast.Expr) bool { return isContext(x.typeOf(e)) || isPrimary(x.r, x.typeOf(e)) && x.isArgument(e) })
}

func (x *exit) isArgument(e ast.Expr) bool {
	_, ok := x.src.pathOf(e)[1].(*ast.CallExpr)
	return ok
}

func (x *exit) needsBump() bool {
	return bumpsOnFailure(x.r) && x.some(func(e *trace.Exit) bool { return isEarly(e) && e.Memory.Generation == trace.GenerationOld })
}

// addBump mends an exit that stores the lowered top with the old generation.
func (x *exit) addBump() []analysis.SuggestedFix {
	w, ok := x.ownWrite()
	if !ok || !x.every(isEarly) || !x.needsBump() || x.isOneOfMany(func(e *trace.Exit) bool { return storesLowering(e) && e.Stored.Generation == trace.GenerationOld }) {
		return nil
	}
	// A failure that is stored later, perhaps only after a test of the error, must have its own branch.
	if x.err == nil && !w.step.found() && x.some(func(e *trace.Exit) bool { return !x.isLoweredInBranch(e) }) && !x.returnsNewError() {
		return nil
	}
	d := x.newDraft(x.r, x.src)
	d.insertBefore(w.anchor, x.bump(d, w))
	return d.fix("Record the generation with the failure")
}

// maxRepeats is how often a function may be given the same lines. Where more exits lack them, a
// maintainer wants them once, in a helper or a deferred call, and that is a matter of design.
const maxRepeats = 4

// isOneOfMany reports whether too many returns of the function have paths that pass a test.
func (x *exit) isOneOfMany(test func(*trace.Exit) bool) bool {
	returns := map[token.Pos]bool{}
	for _, e := range x.r.Exits {
		// An exit that only the strict level reports gets a fix by way of its generation, or none.
		if !e.Judged() || !isEarly(e) || !test(e) || e.Transient && !bumpsOnFailure(x.r) {
			continue
		}
		for _, at := range []token.Pos{e.ReadyReturn.Pos, e.GenerationReturn.Pos} {
			if holds(x.body(), at) {
				returns[at] = true
				break
			}
		}
	}
	return len(returns) > maxRepeats
}

func (x *exit) isLoweredInBranch(e *trace.Exit) bool {
	s, _ := x.lastStep(x.block, e.Lowering)
	return s.found()
}

// bump returns the project's statement for a bump that a write is known to store.
func (x *exit) bump(d *draft, w write) string {
	d.require(!x.comparesNarrowly() && !x.outdoesOthers())
	sent := x.sent(w.step, w.place)
	for _, place := range x.r.SetsGeneration {
		proven := slices.ContainsFunc(x.r.Exits, func(e *trace.Exit) bool {
			return e.SetGeneration == place && e.Write == w.place && e.Stored.Generation == trace.GenerationSet
		})
		for _, s := range x.bumpSteps(place) {
			if !proven && !x.actsOn(s.stmt, sent) {
				continue
			}
			trial := x.newDraft(x.r, x.src)
			if trial.copy(s.stmt, w.anchor.Pos()); !trial.isSpoilt() {
				return d.copy(s.stmt, w.anchor.Pos())
			}
		}
	}
	d.refuse()
	return ""
}

// bumpSteps returns the statements that make a bump and do nothing else, those of the exit's function first.
func (x *exit) bumpSteps(place trace.Place) []step {
	statements := slices.Collect(all[ast.Stmt](x.body()))
	if src := x.sourceAt(place.Pos); src != nil {
		if list, i := src.pathTo(place.Pos).statement(); list != nil {
			statements = append(statements, list[i])
		}
	}
	var steps []step
	for _, stmt := range statements {
		if s := x.stepOf(stmt, place); x.isBump(s) {
			steps = append(steps, s)
		}
	}
	return steps
}

// actsOn reports whether a copy of a node in the exit's function would use a variable.
func (x *exit) actsOn(n ast.Node, v *types.Var) bool {
	if v == nil || holds(innermost[*ast.FuncDecl](x.path), n.Pos()) {
		return x.mentions(n, v)
	}
	return has(n, func(id *ast.Ident) bool {
		other := x.variable(id)
		return other != nil && types.Identical(other.Type(), v.Type())
	})
}

// comparesNarrowly reports whether the reconciler may skip a write although the generation has changed.
func (x *exit) comparesNarrowly() bool {
	return x.some(func(e *trace.Exit) bool { return !e.Wrote }) && slices.ContainsFunc(x.r.Exits, func(e *trace.Exit) bool {
		return e.Judged() && e.Class == trace.Done && !e.Wrote && !e.Compared && e.SetGeneration.IsValid() && e.Stored.Generation == trace.GenerationOld
	})
}

// outdoesOthers reports whether a bump here would be the first on a final failure, and so bring the
// other final failures a finding for having none.
func (x *exit) outdoesOthers() bool {
	final := func(generation trace.Generation) func(*trace.Exit) bool {
		return func(e *trace.Exit) bool {
			return e.Judged() && e.Class == trace.Failure && e.Final && e.Stored.Generation == generation &&
				(generation == trace.GenerationSet || !e.Changed && !slices.Contains(x.paths, e))
		}
	}
	return x.r.Policy == settings.PolicyOnWrite && x.some(func(e *trace.Exit) bool { return e.Final }) &&
		slices.ContainsFunc(x.r.Exits, final(trace.GenerationOld)) && !slices.ContainsFunc(x.r.Exits, final(trace.GenerationSet))
}

// addWrite mends an exit that lowers the top in its branch and does not store that.
func (x *exit) addWrite() []analysis.SuggestedFix {
	lowering, at := x.lastStep(x.block, x.paths[0].Lowering)
	if !lowering.found() || lowering.stmt == x.ret || x.returnsWork() || !x.every(x.isLoweredInBranch) {
		return nil
	}
	if s, _ := x.lastStep(x.block, x.paths[0].Write); s.found() {
		return nil // the branch has a write, in the wrong place or of another copy
	}
	for _, stmt := range x.block[at+1:] {
		for id := range all[*ast.Ident](lowering.stmt) {
			if v := x.variable(id); v != nil && x.holdsStatus(v) && x.mayReplace(stmt, v) {
				return nil
			}
		}
	}
	for _, w := range x.plainWrites(lowering) {
		d := x.newDraft(x.r, x.src)
		d.copy(w.step.call, lowering.stmt.Pos()) // a patch's base must be older than the lowering
		var added []string
		if x.needsBump() && !w.bumps {
			added = append(added, x.bump(d, w.write))
		}
		d.require(!w.bumps || len(x.r.Guards) == 0)
		d.require(x.paths[0].Guard == nil || !x.storesUnstamped(lowering))
		x.store(d, added, w.step, x.errorOf(w.step), nil)
		if fix := d.fix("Store the status before returning"); fix != nil {
			return fix
		}
	}
	return nil
}
