package exitfix

import (
	"cmp"
	"go/ast"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
	"github.com/reconcilelint/reconcilelint/passes/internal/generation"
)

// An idiom is a way to lower the ready condition that the exit's own function shows.
type idiom struct {
	lowering fix.Step
	// sibling is the exit that does so. It is nil if the step raises the ready condition, and is to be turned round.
	sibling *exit
	// witness is a path that stores what the step did.
	witness *trace.Exit
	// write is set if the sibling does not store its lowering yet, and its own fix is to add this write.
	write *plainWrite
}

// siblingIdioms returns the ways in which other exits of the function record why they left: first
// those of the same class, the nearest first.
//
//	if err := r.provision(ctx, w); err != nil {
//		return r.fail(ctx, w, "ProvisionFailed", err)
//	}
func (x *exit) siblingIdioms() []idiom {
	var idioms []idiom
	for _, e := range x.r.Exits {
		stored := e.Wrote && e.Stored.Ready == trace.ReadyLowered
		if !e.Judged() || !isEarly(e) || !stored && !losesLowering(e) || !fix.Holds(x.body(), e.ReadyReturn.Pos) {
			continue
		}
		// A project that lowers the ready condition when it gives up has not said that it would for a failure that it retries.
		if e.Class == trace.Failure && !e.Retried && x.some(func(own *trace.Exit) bool { return own.Retried }) {
			continue
		}
		sibling := exitAt(x.Fixer, x.r, e.ReadyReturn)
		if sibling == nil || sibling.body() != x.body() {
			continue
		}
		switch s, _ := x.LastStep(sibling.block, e.Lowering); {
		case !s.Found():
		case stored:
			idioms = append(idioms, idiom{lowering: s, sibling: sibling, witness: e})
		case sibling.every(losesLowering) && For(x.Fixer, x.r, e.ReadyReturn) != nil:
			// Without this, a second run would find a sibling to follow where the first found none.
			for _, w := range x.plainWrites(s) {
				idioms = append(idioms, idiom{s, sibling, e, &w})
			}
		}
	}
	rank := func(i idiom) int {
		distance := int(max(i.sibling.ret.Pos()-x.ret.Pos(), x.ret.Pos()-i.sibling.ret.Pos()))
		if i.witness.Class != x.class() {
			distance += int(x.body().End() - x.body().Pos())
		}
		return distance
	}
	slices.SortStableFunc(idioms, func(a, b idiom) int { return cmp.Compare(rank(a), rank(b)) })
	return idioms
}

// raiseIdioms returns the statements by which the function raises the ready condition.
//
//	defer r.patch(ctx, w)
//	...
//	conditions.MarkTrue(w, "Ready", "Succeeded", "Applied")
func (x *exit) raiseIdioms() []idiom {
	w, ok := x.ownWrite()
	if !ok {
		return nil // a first write on a failure is for the maintainer to design
	}
	i := slices.IndexFunc(x.r.Exits, func(e *trace.Exit) bool { return e.Stored.Ready == trace.ReadyRaised && e.Write == w.place })
	var idioms []idiom
	for stmt := range fix.All[ast.Stmt](x.body()) {
		for _, raise := range x.r.Raises {
			s := x.StepOf(stmt, raise)
			switch {
			case !s.Found() || x.LeadsTo(s.Node(), w.place.Pos):
			case i >= 0:
				idioms = append(idioms, idiom{lowering: s, witness: x.r.Exits[i]})
			case x.Mentions(s.Node(), x.Sent(w.step, w.place)):
				idioms = append(idioms, idiom{lowering: s})
			}
		}
	}
	return idioms
}

// follow writes an idiom into the exit's branch.
func (x *exit) follow(d *fix.Draft, how idiom) actions {
	w, copied, ok := x.writeFor(how)
	if !ok {
		d.Refuse()
		return actions{}
	}
	changes := x.reword(d, how, w.anchor.Pos())
	var added []string
	if !copied || w.step.Call != how.lowering.Call {
		d.Require(!returnsError(x.Fixer, how.lowering.Call) && (!copied || !x.isOneOfMany(x.leavesReadyAlone)))
		errors := x.mapError(d, how.lowering.Node(), x.errorOf(how.lowering), x.errorName(), changes)
		added = append(added, d.Copy(how.lowering.Node(), w.anchor.Pos(), append(errors, changes...)...))
	}

	setsGeneration := x.setsGenerationAlready(how, w, copied)
	switch {
	case setsGeneration:
		d.Require(len(x.r.Guards) == 0)
	case x.needsGeneration():
		added = append(added, x.setter(d, w))
	case generation.IsDueOnFailure(x.r) && x.some(func(e *trace.Exit) bool { return e.Stored.Generation == trace.GenerationOld }):
		// observedGeneration is set in memory, and the write must be one that takes it along.
		d.Require(how.witness != nil && how.witness.Stored.Generation == trace.GenerationSet)
	}
	d.Require(x.paths[0].Guard == nil || !x.storesUnstamped(how.lowering))

	if copied {
		x.store(d, added, w.step, x.errorOf(w.step), changes)
	} else {
		d.InsertBefore(w.anchor, added...)
	}
	return actions{lowers: true, setsGeneration: setsGeneration || x.needsGeneration(), writes: copied}
}

// writeFor returns the write that will store an idiom's lowering, and whether it is the sibling's,
// which is yet to be copied.
func (x *exit) writeFor(how idiom) (w write, copied, ok bool) {
	own, writes := x.ownWrite()
	if how.sibling == nil {
		return own, false, writes
	}
	theirs, _ := x.LastStep(how.sibling.block, how.witness.Write)
	if writes {
		stores := own.place == how.witness.Write || x.Mentions(how.lowering.Node(), x.Sent(own.step, own.place))
		return own, false, stores && !x.LeadsTo(how.lowering.Node(), how.witness.Write.Pos)
	}
	if x.returnsWork() || slices.ContainsFunc(x.block, func(s ast.Stmt) bool { return x.some(func(e *trace.Exit) bool { return x.LeadsTo(s, e.Write.Pos) }) }) {
		return write{}, false, false
	}
	if how.write != nil {
		return how.write.write, true, true
	}
	if how.witness.WroteAfter {
		// This exit only lacks the write because it changes nothing, if its caller cannot tell the two apart.
		from, to := min(x.ret.Pos(), how.sibling.ret.Pos()), max(x.ret.Pos(), how.sibling.ret.Pos())
		deferred := fix.Has(x.body(), func(s *ast.DeferStmt) bool { return from < s.Pos() && s.Pos() < to })
		alike := how.witness.Class == x.class() && how.sibling.returnsNil() == x.returnsNil() && !x.some(func(e *trace.Exit) bool { return e.WroteAfter })
		return write{place: how.witness.Write, anchor: x.ret}, false, alike && !deferred
	}
	return write{how.witness.Write, theirs, x.ret}, true, theirs.Call != nil
}

// setsGenerationAlready reports whether the steps that are copied, or the caller that writes, set observedGeneration.
func (x *exit) setsGenerationAlready(how idiom, w write, copied bool) bool {
	if how.write != nil && copied {
		return how.write.setsGeneration
	}
	e := how.witness
	if e == nil || e.Stored.Generation != trace.GenerationSet {
		return false
	}
	if how.sibling == nil {
		return false // a helper may set it only when it raises
	}
	return x.LeadsTo(how.lowering.Node(), e.SetGeneration.Pos) || copied && x.LeadsTo(w.step.Call, e.SetGeneration.Pos) ||
		e.WroteAfter && e.Write == w.place && !x.LeadsTo(x.body(), e.SetGeneration.Pos) && x.every(func(own *trace.Exit) bool { return !own.Wrote })
}

// storesUnstamped reports whether a step's condition has no generation, where no other failure has
// that fault. Behind a guard it would be a finding of its own.
func (x *exit) storesUnstamped(s fix.Step) bool {
	if slices.ContainsFunc(x.r.Exits, func(e *trace.Exit) bool {
		return e.Class == trace.Failure && e.Guard != nil && x.stamps.StoredWithout(e)
	}) {
		return false
	}
	return !x.stamps.Carried.IsValid() || slices.ContainsFunc(x.stamps.Missing, func(l generation.Literal) bool { return x.LeadsTo(s.Node(), l.At.Pos) })
}
