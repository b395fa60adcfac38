package exitfix

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report/fix"
)

// A write is the status write that is to store what a fix adds.
type write struct {
	place trace.Place
	// step is not found for a write that is made once the function has returned.
	step fix.Step
	// anchor is the statement of the exit's branch before which edits go.
	anchor ast.Stmt
}

// ownWrite returns the write that the exit makes already, in its branch or after its return.
//
//	if err != nil {
//		return errors.Join(err, r.Status().Update(ctx, w))
//	}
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
	s, at := x.LastStep(x.block, first.Write)
	if !s.Found() || !x.LeavesOnlyOnFailure(x.block, at) && s.Stmt != x.ret {
		return write{}, false
	}
	for i := at + 1; i < len(x.block)-1; i++ {
		if fix.Leaves(x.block[i]) && !x.ChecksError(x.block[i-1], x.block[i]) {
			return write{}, false // another exit shares the write
		}
	}
	return write{first.Write, s, s.Stmt}, true
}

// addWrite fixes an exit that lowers the ready condition in its branch and does not store that.
//
//	setReady(w, metav1.ConditionFalse, "Failed")
//	if err := r.Status().Update(ctx, w); err != nil { ... } // added
//	return ctrl.Result{}, err
func (x *exit) addWrite() []analysis.SuggestedFix {
	lowering, at := x.LastStep(x.block, x.paths[0].Lowering)
	if !lowering.Found() || lowering.Stmt == x.ret || x.returnsWork() || !x.every(x.isLoweredInBranch) {
		return nil
	}
	if s, _ := x.LastStep(x.block, x.paths[0].Write); s.Found() {
		return nil // the branch has a write, in the wrong place or of another copy
	}
	for _, stmt := range x.block[at+1:] {
		for id := range fix.All[*ast.Ident](lowering.Stmt) {
			if v := x.Variable(id); v != nil && x.holdsStatus(v) && x.MayReplace(stmt, v) {
				return nil
			}
		}
	}
	for _, w := range x.plainWrites(lowering) {
		d := x.NewDraft(x.r, x.src)
		d.Copy(w.step.Call, lowering.Stmt.Pos()) // a patch's base must be older than the lowering
		var added []string
		done := actions{setsGeneration: w.setsGeneration || x.needsGeneration(), writes: true}
		if x.needsGeneration() && !w.setsGeneration {
			added = append(added, x.setter(d, w.write))
		}
		d.Require(!w.setsGeneration || len(x.r.Guards) == 0)
		d.Require(x.paths[0].Guard == nil || !x.storesUnstamped(lowering))
		x.store(d, added, w.step, x.errorOf(w.step), nil)
		if fixes := d.Fix(x.title(done)); fixes != nil {
			return fixes
		}
	}
	return nil
}

// A plainWrite is a status write elsewhere in the function that edits no condition itself.
type plainWrite struct {
	write
	setsGeneration bool
}

// plainWrites returns the writes of the function that would store a lowering, those of early exits first.
func (x *exit) plainWrites(lowering fix.Step) []plainWrite {
	var early, others []plainWrite
	for _, e := range x.r.Exits {
		if !e.Judged() || !e.Wrote || e.Stored.Ready != trace.ReadyLowered && e.Stored.Ready != trace.ReadyRaised {
			continue
		}
		for stmt := range fix.All[ast.Stmt](x.body()) {
			s := x.StepOf(stmt, e.Write)
			if s.Call == nil || x.LeadsToAny(s.Call, x.r.Raises) || x.lowers(s.Call) {
				continue
			}
			if _, body := x.src.PathOf(stmt).Function(); body != x.body() || x.isInit(stmt) {
				continue
			}
			if s.Direct && !x.Mentions(lowering.Stmt, x.Sent(s, e.Write)) || !s.Direct && !x.sharesObject(s.Call, lowering.Stmt) {
				continue
			}
			w := plainWrite{write{e.Write, s, x.ret}, e.Stored.Generation == trace.GenerationSet && x.LeadsTo(s.Call, e.SetGeneration.Pos)}
			if list, _ := x.src.PathOf(stmt).Statement(); isEarly(e) && list[len(list)-1].Pos() == e.ReadyReturn.Pos {
				early = append(early, w)
			} else {
				others = append(others, w)
			}
		}
	}
	return append(early, others...)
}

func (x *exit) isInit(stmt ast.Stmt) bool {
	list, i := x.src.PathOf(stmt).Statement()
	return list[i] != stmt
}

func (x *exit) lowers(n ast.Node) bool {
	return slices.ContainsFunc(x.r.Exits, func(e *trace.Exit) bool { return x.LeadsTo(n, e.Lowering.Pos) })
}

func (x *exit) sharesObject(a, b ast.Node) bool {
	return fix.Has(a, func(id *ast.Ident) bool {
		v := x.Variable(id)
		return v != nil && x.holdsStatus(v) && x.Mentions(b, v)
	})
}

// holdsStatus reports whether a variable is an object, or a scope with the primary in a field.
func (x *exit) holdsStatus(v *types.Var) bool {
	if model.IsObjectLike(v.Type()) {
		return true
	}
	s := model.Struct(v.Type())
	return s != nil && slices.ContainsFunc(slices.Collect(s.Fields()), func(v *types.Var) bool { return fix.IsPrimary(x.r, v.Type()) })
}
