package interp

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A Decision is an edge that a path took and has not yet come out from under.
type Decision struct {
	Prev       *Decision
	Branch     *trace.Branch
	Edge       int
	Provenance trace.Provenance
	// Weak is set if other branches lead to the same place, and it is not their body.
	Weak bool
	// Logged is an error log or Warning event under this decision and no later one.
	Logged *trace.Site
	// Wrote is a write of another object under this decision.
	Wrote *trace.Step
}

// Outwards yields the decision, which may be nil, and those that it is under in the same function.
func (d *Decision) Outwards(yield func(*Decision) bool) {
	for d != nil && yield(d) {
		d = d.Prev
	}
}

// AllDecisions yields the open decisions of every frame, innermost first.
func (f *Frame) AllDecisions(yield func(*Decision) bool) {
	for f := range f.Frames {
		for d := range f.Decisions.Outwards {
			if !yield(d) {
				return
			}
		}
	}
}

// isUnder reports whether a branch is one of the open decisions.
func (f *Frame) isUnder(b *trace.Branch) bool {
	for d := range f.AllDecisions {
		if d.Branch == b {
			return true
		}
	}
	return false
}

// Target returns the block that the edge leads to, and Other the one that it passed up.
func (d *Decision) Target() int32 { return d.Branch.Target(d.Edge) }

// Other returns the block that the other edge leads to.
func (d *Decision) Other() int32 { return d.Branch.Target(1 - d.Edge) }

// IsBody reports whether there is a decision, and it leads into the body of an if, else or case.
func (d *Decision) IsBody() bool { return d != nil && d.Branch.IsBody(d.Edge) }

// InBody reports whether the decision, or one that it is under, leads into a body.
func (d *Decision) InBody() bool { return d != nil && (d.IsBody() || d.Prev.InBody()) }

// Continues reports whether the decision is a later operand of the same && or || as the one before.
func (d *Decision) Continues() bool {
	prev := d.Prev
	return prev != nil && prev.Target() == d.Branch.At.Block && slices.Contains(d.Branch.At.Context.Func.Blocks[prev.Target()].Succs, prev.Other())
}

// Failed returns the step whose failure the decision stands for, or nil.
func (d *Decision) Failed() *trace.Step {
	if o := d.Provenance.First(trace.FromFailure); o != nil {
		return o.Step
	}
	return nil
}

// covers reports whether a block runs only as a result of the decision, or of others in the same condition.
func (d *Decision) covers(block int32) bool {
	ctx, target := d.Branch.At.Context, d.Target()
	return target > d.Branch.At.Block && ctx.Flow.Dominates(target, block) &&
		!slices.ContainsFunc(ctx.Func.Blocks[target].Preds, func(pred int32) bool { return pred < target && len(ctx.Func.Blocks[pred].Succs) != 2 })
}

// over returns the innermost decision that covers a block.
func (d *Decision) over(block int32) *Decision {
	for d != nil && !d.covers(block) {
		d = d.Prev
	}
	return d
}

// withoutBodiesLeft closes the bodies that a path has come out of by failing a last test in them. That
// test stays open, as it may be all that leads to the block:
//
//	if a {
//		if b { return }
//	}
func (d *Decision) withoutBodiesLeft(block int32) *Decision {
	if d == nil || d.IsBody() {
		return d.over(block)
	}
	if prev := d.Prev.withoutBodiesLeft(block); prev != d.Prev {
		d = new(*d)
		d.Prev = prev
	}
	return d
}

// Handled returns the step whose failure a path is handling under a decision, or nil. An object that is
// not found is an answer, and no failure.
func (s *State) Handled(d *Decision) *trace.Step {
	if d == nil || d.Weak || d.Failed() == nil || s.Reasons(d.Failed()) == ir.NotFound {
		return nil
	}
	return d.Failed()
}

// HandlesFailure reports whether a path is in a branch that it took because a step failed.
func (s *State) HandlesFailure() bool {
	for d := range s.AllDecisions {
		if s.Handled(d) != nil || d.Failed() != nil && d.IsBody() {
			return true
		}
	}
	return false
}

// Grounds returns the origins of some kinds among the given ones, and those of the open decisions.
func (s *State) Grounds(given trace.Provenance, kinds trace.OriginKind) trace.Provenance {
	all := slices.Clone(given.Only(kinds))
	for d := range s.AllDecisions {
		all = append(all, d.Provenance.Only(kinds)...)
	}
	return all
}

// LogError notes an error log or a Warning event.
func (f *Frame) LogError(at trace.Site) {
	if f.Decisions == nil {
		f.logged = &at
		return
	}
	f.Decisions = new(*f.Decisions)
	f.Decisions.Logged = &at
}

// Wrote notes a write that has succeeded.
func (f *Frame) Wrote(write *trace.Step) {
	if f.wrote = write; f.Decisions != nil {
		f.Decisions = new(*f.Decisions)
		f.Decisions.Wrote = write
	}
}

// chosen gives a constant the reasons for which control reached it, so that a branch on a flag or a
// helper's result means what the branches that chose it meant. Decisions from innermost up to, but not
// including, outer count.
//
//	if child.Status.ReadyReplicas == 0 {
//		ready = false
//	}
func (s *State) chosen(v *sym.Value, innermost, outer *Decision) *sym.Value {
	switch v.Kind {
	case sym.KindTest, sym.KindNot:
		s.NoteInspection(v) // a join may drop it before it is branched on
	case sym.KindZero, sym.KindTrue, sym.KindInt, sym.KindString, sym.KindStruct, sym.KindPointer:
	case sym.KindSymbol:
		// if child.Status.ReadyReplicas == 0 { return fmt.Sprintf("%s is down", child.Name) }
		complains := v.Node.NonEmpty || v.Node.InStatus && v.Node.Parent.IsCondition()
		if complains && innermost != nil && innermost != outer && innermost.Provenance.Direct(trace.FromOtherStatus) != nil {
			return v.WithOrigins(innermost.choice())
		}
		return v
	default:
		if v.Kind != sym.KindError || v.IsFailure() {
			return v
		}
	}
	var why trace.Provenance
	for d, direct := innermost, true; d != outer && d != nil; d, direct = d.Prev, direct && d.Continues() {
		for _, o := range d.Provenance {
			switch {
			case o.Kind == trace.FromFailure && o.Step.Kind.InProcess() && d.Logged == nil:
				// What cannot be parsed is false, or has a default. That is an answer, and no failure.
			case direct:
				why = why.Union(trace.Provenance{o})
			case o.Kind&(trace.FromOtherStatus|trace.FromCondition|trace.FromFailure|trace.OneOff) != 0:
				weaker := *o
				weaker.Indirect = true
				why = why.Union(trace.Provenance{&weaker})
			}
		}
	}
	if s.wrote != nil && v.Kind == sym.KindTrue && followsWrite(s.wrote, innermost, outer) {
		why = why.Union(trace.Provenance{{Kind: trace.FromWrite, Step: s.wrote, At: s.wrote.At}})
	}
	if innermost != nil && innermost != outer && v.Kind == sym.KindString && (v.MeansReady() || s.StatesOf(v) == ir.True) {
		why = why.Union(innermost.choice())
	}
	return v.WithOrigins(why)
}

// choice returns the provenance of a word that the decision has chosen.
func (d *Decision) choice() trace.Provenance {
	return trace.Provenance{{Kind: trace.FromChoice, At: d.Branch.At, Edge: int8(d.Edge)}}
}

// followsWrite reports whether a write, and no test since, is why control has come under some decisions. It is
// not so in:
//
//	r.Update(ctx, child)
//	if w.Spec.Exposed {
//		exposed = true
func followsWrite(write *trace.Step, innermost, outer *Decision) bool {
	for d := innermost; d != outer && d != nil; d = d.Prev {
		ctx := d.Branch.At.Context
		if call := write.At.In(ctx); d.IsBody() && !d.Branch.TestsError && d.Provenance.Kinds()&trace.OneOff == 0 {
			return call.IsValid() && ctx.Flow.Dominates(d.Target(), call.Block)
		}
	}
	return true
}
