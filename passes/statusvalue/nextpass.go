package statusvalue

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A nextPass is one that begins with the status which an earlier pass, that made some edit, has stored.
type nextPass struct {
	*survey
	edit *edit
	// exit is how that pass ended, or nil if any end will do.
	exit *trace.Exit
	// refuted remembers which outcomes of tests that status rules out.
	refuted map[trace.TestStatus]bool
}

func (s *survey) nextPass(x *edit, exit *trace.Exit) *nextPass {
	return &nextPass{survey: s, edit: x, exit: exit, refuted: map[trace.TestStatus]bool{}}
}

// rulesOut reports whether an event is a test of the status that the pass does not take that way:
//
//	if w.Status.Phase == "Failed" {
//		return ctrl.Result{}, nil // after a pass that has stored that phase, there is no going on
//	}
func (p *nextPass) rulesOut(e *trace.Event) bool {
	switch what := e.What.(type) {
	case trace.TestStatus:
		return p.refutes(what)
	case trace.Took:
		return p.refutesConditions(e.At, what.Provenance)
	}
	return false
}

// refutes reports whether every path through the edit assigns the field something that may not pass the test.
func (p *nextPass) refutes(t trace.TestStatus) bool {
	refuted, ok := p.refuted[t]
	if ok {
		return refuted
	}
	fails := func(e *trace.Event) bool {
		assign, ok := e.What.(trace.Assign)
		if !ok || !t.Part.Under(assign.Part) {
			return false
		}
		constants := assign.Value.Constants()
		switch {
		case e.At == p.edit.at && assign.Part == p.edit.part, assign.Part != t.Part:
			return t.Equal // a time or an error's text equals no constant
		case t.Equal:
			return len(constants) != 1 || constants[0] != t.With
		}
		return slices.Contains(constants, t.With)
	}
	for e := range trace.All[trace.Assign](&p.Trace) {
		if fails(e) {
			refuted = !p.passesWithout(fails)
			break
		}
	}
	p.refuted[t] = refuted
	return refuted
}

// passesWithout reports whether a path goes through the edit, and on to a write and the exit, with no event to avoid.
func (p *nextPass) passesWithout(avoid test) bool {
	writes := p.writesAfter(within(p.graph().Avoiding(avoid), p.edit.events), avoid)
	return len(writes) > 0 && (p.exit == nil || p.graph().After(writes, avoid).Has(p.exit.Last))
}

// refutesConditions is refutes for what a branch has found of the conditions.
func (p *nextPass) refutesConditions(at trace.Site, found trace.Provenance) bool {
	if p.exit == nil {
		return false
	}
	return slices.ContainsFunc(found, func(o *trace.Origin) bool {
		switch {
		case o.Indirect:
		case o.Kind == trace.FromNoConditions:
			// The exit may stand for other paths too, but this one has been through the edit.
			return p.edit.part.IsCondition() || slices.ContainsFunc(p.exit.Conditions, func(c trace.Condition) bool { return c.States()&ir.Absent == 0 })
		case o.Kind == trace.FromCondition:
			c := p.exit.Condition(o.Text)
			return c.Set != 0 && c.Set&o.States == 0 && !p.isSetBefore(o.Text, at)
		}
		return false
	})
}

// isSetBefore reports whether a condition that is tested at a site may be one that the same pass has computed.
func (s *survey) isSetBefore(conditionType string, at trace.Site) bool {
	for e, set := range trace.All[trace.SetCondition](&s.Trace) {
		if set.After.Type == conditionType && !set.Failing && set.After.Set&(ir.True|ir.False) != 0 && e.At.LeadsTo(at) {
			return true
		}
	}
	return false
}

// isOneOff reports whether an event only happens in a pass that has something new to deal with.
func isOneOff(e *trace.Event) bool {
	took, ok := e.What.(trace.Took)
	return ok && took.Provenance.Direct(trace.OneOff) != nil
}

// losesSight reports whether the status may from then on be edited unseen.
func losesSight(e *trace.Event) bool { return trace.Is[trace.Escape](e) || trace.Is[trace.Lend](e) }

func kindsOf(b *trace.Branch) trace.OriginKind {
	return b.Edges[0].Provenance.Kinds() | b.Edges[1].Provenance.Kinds()
}
