package explore

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// listLosses returns the edits that are not stored.
func (r *run) listLosses() []trace.Loss {
	for _, end := range r.ends {
		if end.s.compared || end.s.escaped {
			r.excuseEdits(end.s)
		}
	}
	saved, savedThrough := map[statement]bool{}, map[*ir.Instr]bool{}
	for at := range r.saved {
		saved[statementOf(at)] = true
		for ; at.ctx.isNamedSetter(); at = at.ctx.call {
			savedThrough[at.instruction()] = true
		}
	}
	for at := range r.needless {
		if r.epilogue || slices.ContainsFunc(r.writes, at.leadsTo) {
			saved[statementOf(at)] = true
		}
	}
	var losses []trace.Loss
	for _, end := range r.ends {
		if s := end.s; s.silent() || s.cause != nil && s.cause.exempt != trace.NotExempt && s.cause.step != nil {
			continue
		}
		for _, e := range end.s.edits {
			at := e.at
			for savedThrough[at.instruction()] && at.ctx.isNamedSetter() {
				at = at.ctx.call // the setter is not at fault, as another call of it is stored
			}
			loss := trace.Loss{Part: partName(e.part), Edit: r.place(at)}
			if isElement(e.part.name) {
				loss.Edit = r.placeAbout(at, elementType(e.part.name))
			}
			if e.by.valid() {
				loss.By = trace.Note{At: r.place(e.by), Text: calleeName(e.by)}
			}
			switch {
			case r.putBack[e.at] && e.loss != pending:
				continue
			case e.loss == pending && end.s.loweredAt != nil && *end.s.loweredAt == e.at && r.topState(end.s, r.storedStatus(end.s)) == inherited:
				continue // it is what lowered the top, and that loss is told already
			case e.loss == overwritten && r.storedOnTheWay(e):
				continue // the write that was to store it came earlier, and was found needless
			case e.loss == overwritten:
				loss.Kind = trace.Overwritten
			case saved[statementOf(e.at)] && (!e.uncovered || end.s.compared || e.loss != pending):
				continue
			case e.loss == inBase:
				loss.Kind = trace.LateBase
			case e.loss == sentPlain || e.loss == replaced:
				loss.Kind = trace.WrongEndpoint
			case r.sentPlain[e.at]:
				continue
			case !r.writesStatus && (r.escaped || !r.ownsWrite):
				continue // the status may be written elsewhere
			case !end.s.abandons(e):
				continue
			default:
				loss.Kind, loss.By = trace.Unsaved, trace.Note{At: r.exitOf(end, nil).At}
			}
			losses = appendNew(losses, loss)
		}
	}
	return losses
}

// storedOnTheWay reports whether some path stores an edit, and goes on to the call that lost it here.
func (r *run) storedOnTheWay(e *edit) bool {
	return slices.ContainsFunc(r.saves[e.at], func(write site) bool {
		return write.leadsTo(e.by) && slices.Contains(r.writesBefore[e.by], write)
	})
}

// A statement names an edit whichever calls led to it, and whichever package it is in. Each call
// of a setter is a statement of its own.
type statement uint64

func statementOf(at site) statement {
	var h uint64
	for ; at.valid(); at = at.ctx.call {
		h = mix(h+hashText(string(at.ctx.fn.Name)), uint64(at.block)<<32|uint64(at.instr))
		if !at.ctx.isNamedSetter() {
			break
		}
	}
	return statement(h)
}

// isNamedSetter is isSetter without callbacks, which say what to edit where they are written, and not
// where they are run.
func (ctx *context) isNamedSetter() bool {
	if !ctx.isSetter() {
		return false
	}
	call := ctx.call.instruction().Call
	return call != nil && call.Name != "" && call.Model.Effect == ir.NoEffect
}

// abandons reports whether a path is done, or made an edit in the very branch that leaves early.
func (s *state) abandons(e *edit) bool {
	c := s.cause
	if c == nil || c.class == trace.Done {
		return true
	}
	return slices.ContainsFunc(append([]site{c.first, c.last}, c.returns[:]...), func(ret site) bool {
		if !ret.valid() {
			return false
		}
		at, ok := e.at.within(ret.ctx)
		for b := range int32(len(ret.ctx.fn.Blocks)) {
			ok = ok && (!ret.ctx.returned.Has(b) || b == ret.block || !ret.ctx.flow.Reaches(at.block, b))
		}
		return ok
	})
}

// excuseEdits takes the pending edits of a path to be stored by something that is not followed.
func (r *run) excuseEdits(s *state) {
	for _, e := range s.edits {
		r.saved[e.at] = true
	}
}

// fillsMap excuses the edit that made a map, once a key is put in it. Keys are not followed, so a copy
// from before that would seem to hold the same.
func (r *run) fillsMap(s *state, f *ir.Field) {
	for _, e := range s.edits {
		if f != nil && e.part.name == f.Name {
			r.saved[e.at] = true
		}
	}
}
