package fix

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// An idiom is a way to lower the top that the exit's own function shows.
type idiom struct {
	lowering step
	// sibling is the exit that does so. It is nil if the step raises the top, and is to be turned round.
	sibling *exit
	// witness is a path that stores what the step did.
	witness *trace.Exit
	// write is set if the sibling does not store its lowering yet, and its own fix is to add this write.
	write *plainWrite
}

// siblingIdioms returns the ways in which other exits of the function record why they left: first
// those of the same class, the nearest first.
func (x *exit) siblingIdioms() []idiom {
	var idioms []idiom
	for _, e := range x.r.Exits {
		stored := e.Wrote && e.Stored.Ready == trace.ReadyLowered
		if !e.Judged() || !isEarly(e) || !stored && !losesLowering(e) || !holds(x.body(), e.ReadyReturn.Pos) {
			continue
		}
		// A project that lowers the top when it gives up has not said that it would for a failure that it retries.
		if e.Class == trace.Failure && !e.Retried && x.some(func(own *trace.Exit) bool { return own.Retried }) {
			continue
		}
		sibling := x.exitAt(x.r, e.ReadyReturn)
		if sibling == nil || sibling.body() != x.body() {
			continue
		}
		switch s, _ := x.lastStep(sibling.block, e.Lowering); {
		case !s.found():
		case stored:
			idioms = append(idioms, idiom{lowering: s, sibling: sibling, witness: e})
		case sibling.every(losesLowering) && x.Exit(x.r, e.ReadyReturn) != nil:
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

// raiseIdioms returns the statements by which the function raises the top.
func (x *exit) raiseIdioms() []idiom {
	w, ok := x.ownWrite()
	if !ok {
		return nil // a first write on a failure is for the maintainer to design
	}
	i := slices.IndexFunc(x.r.Exits, func(e *trace.Exit) bool { return e.Stored.Ready == trace.ReadyRaised && e.Write == w.place })
	var idioms []idiom
	for stmt := range all[ast.Stmt](x.body()) {
		for _, raise := range x.r.Raises {
			s := x.stepOf(stmt, raise)
			switch {
			case !s.found() || x.leadsTo(s.node(), w.place.Pos):
			case i >= 0:
				idioms = append(idioms, idiom{lowering: s, witness: x.r.Exits[i]})
			case x.mentions(s.node(), x.sent(w.step, w.place)):
				idioms = append(idioms, idiom{lowering: s})
			}
		}
	}
	return idioms
}

// follow writes an idiom into the exit's branch.
func (x *exit) follow(d *draft, how idiom) {
	w, copied, ok := x.writeFor(how)
	if !ok {
		d.refuse()
		return
	}
	changes := x.reword(d, how, w.anchor.Pos())
	var added []string
	if !copied || w.step.call != how.lowering.call {
		d.require(!x.returnsError(how.lowering.call) && (!copied || !x.isOneOfMany(leavesTopAlone)))
		errors := x.mapError(d, how.lowering.node(), x.errorOf(how.lowering), x.errorName(), changes)
		added = append(added, d.copy(how.lowering.node(), w.anchor.Pos(), append(errors, changes...)...))
	}

	bumped := x.bumpsAlready(how, w, copied)
	switch {
	case bumped:
		d.require(len(x.r.Guards) == 0)
	case x.needsBump():
		added = append(added, x.bump(d, w))
	case bumpsOnFailure(x.r) && x.some(func(e *trace.Exit) bool { return e.Stored.Generation == trace.GenerationOld }):
		// The bump is in memory, and the write must be one that takes it along.
		d.require(how.witness != nil && how.witness.Stored.Generation == trace.GenerationSet)
	}
	d.require(x.paths[0].Guard == nil || !x.storesUnstamped(how.lowering))

	if copied {
		x.store(d, added, w.step, x.errorOf(w.step), changes)
	} else {
		d.insertBefore(w.anchor, added...)
	}
}

// writeFor returns the write that will store an idiom's lowering, and whether it is the sibling's,
// which is yet to be copied.
func (x *exit) writeFor(how idiom) (w write, copied, ok bool) {
	own, writes := x.ownWrite()
	if how.sibling == nil {
		return own, false, writes
	}
	theirs, _ := x.lastStep(how.sibling.block, how.witness.Write)
	if writes {
		stores := own.place == how.witness.Write || x.mentions(how.lowering.node(), x.sent(own.step, own.place))
		return own, false, stores && !x.leadsTo(how.lowering.node(), how.witness.Write.Pos)
	}
	if x.returnsWork() || slices.ContainsFunc(x.block, func(s ast.Stmt) bool { return x.some(func(e *trace.Exit) bool { return x.leadsTo(s, e.Write.Pos) }) }) {
		return write{}, false, false
	}
	if how.write != nil {
		return how.write.write, true, true
	}
	if how.witness.WroteAfter {
		// This exit only lacks the write because it changes nothing, if its caller cannot tell the two apart.
		from, to := min(x.ret.Pos(), how.sibling.ret.Pos()), max(x.ret.Pos(), how.sibling.ret.Pos())
		deferred := has(x.body(), func(s *ast.DeferStmt) bool { return from < s.Pos() && s.Pos() < to })
		alike := how.witness.Class == x.class() && how.sibling.returnsNil() == x.returnsNil() && !x.some(func(e *trace.Exit) bool { return e.WroteAfter })
		return write{place: how.witness.Write, anchor: x.ret}, false, alike && !deferred
	}
	return write{how.witness.Write, theirs, x.ret}, true, theirs.call != nil
}

// bumpsAlready reports whether the steps that are copied, or the caller that writes, see to the bump.
func (x *exit) bumpsAlready(how idiom, w write, copied bool) bool {
	if how.write != nil && copied {
		return how.write.bumps
	}
	e := how.witness
	if e == nil || e.Stored.Generation != trace.GenerationSet {
		return false
	}
	if how.sibling == nil {
		return false // a helper may bump only when it raises
	}
	return x.leadsTo(how.lowering.node(), e.SetGeneration.Pos) || copied && x.leadsTo(w.step.call, e.SetGeneration.Pos) ||
		e.WroteAfter && e.Write == w.place && !x.leadsTo(x.body(), e.SetGeneration.Pos) && x.every(func(own *trace.Exit) bool { return !own.Wrote })
}

// storesUnstamped reports whether a step's condition has no generation, where no other failure has
// that fault. Behind a guard it would be a finding of its own.
func (x *exit) storesUnstamped(s step) bool {
	if slices.ContainsFunc(x.r.Exits, func(e *trace.Exit) bool {
		return e.Judged() && e.Class == trace.Failure && e.Guard != nil && e.Unstamped
	}) {
		return false
	}
	return !x.r.Conditions.Stamped.IsValid() || slices.ContainsFunc(x.r.Conditions.Unstamped, func(l trace.Literal) bool { return x.leadsTo(s.node(), l.At.Pos) })
}

// A plainWrite is a status write elsewhere in the function that edits no condition itself.
type plainWrite struct {
	write
	bumps bool
}

// plainWrites returns the writes of the function that would store a lowering, those of early exits first.
func (x *exit) plainWrites(lowering step) []plainWrite {
	var early, others []plainWrite
	for _, e := range x.r.Exits {
		if !e.Judged() || !e.Wrote || e.Stored.Ready != trace.ReadyLowered && e.Stored.Ready != trace.ReadyRaised {
			continue
		}
		for stmt := range all[ast.Stmt](x.body()) {
			s := x.stepOf(stmt, e.Write)
			if s.call == nil || x.leadsToAny(s.call, x.r.Raises) || x.lowers(s.call) {
				continue
			}
			if _, body := x.src.pathOf(stmt).function(); body != x.body() || x.isInit(stmt) {
				continue
			}
			if s.direct && !x.mentions(lowering.stmt, x.sent(s, e.Write)) || !s.direct && !x.sharesObject(s.call, lowering.stmt) {
				continue
			}
			w := plainWrite{write{e.Write, s, x.ret}, e.Stored.Generation == trace.GenerationSet && x.leadsTo(s.call, e.SetGeneration.Pos)}
			if list, _ := x.src.pathOf(stmt).statement(); isEarly(e) && list[len(list)-1].Pos() == e.ReadyReturn.Pos {
				early = append(early, w)
			} else {
				others = append(others, w)
			}
		}
	}
	return append(early, others...)
}

func (x *exit) isInit(stmt ast.Stmt) bool {
	list, i := x.src.pathOf(stmt).statement()
	return list[i] != stmt
}

func (x *exit) lowers(n ast.Node) bool {
	return slices.ContainsFunc(x.r.Exits, func(e *trace.Exit) bool { return x.leadsTo(n, e.Lowering.Pos) })
}

func (x *exit) sharesObject(a, b ast.Node) bool {
	return has(a, func(id *ast.Ident) bool {
		v := x.variable(id)
		return v != nil && x.holdsStatus(v) && x.mentions(b, v)
	})
}

// holdsStatus reports whether a variable is an object, or a scope with the primary in a field.
func (x *exit) holdsStatus(v *types.Var) bool {
	if model.IsObjectLike(v.Type()) {
		return true
	}
	s := model.Struct(v.Type())
	return s != nil && slices.ContainsFunc(slices.Collect(s.Fields()), func(f *types.Var) bool { return isPrimary(x.r, f.Type()) })
}
