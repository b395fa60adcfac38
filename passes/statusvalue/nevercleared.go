package statusvalue

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// troubleWords are those of condition types for which True is bad news. A transition or an end, such as
// Progressing or Complete, is no trouble.
var troubleWords = strings.Fields(`fail failed failing failure failures error errors errored degraded stalled invalid
	blocked missing conflict conflicted unavailable unhealthy unreachable rejected pressure`)

// historyWords are those of fields and conditions that tell of the past on purpose.
var historyWords = strings.Fields(`last latest previous prev recent history first`)

func (s *survey) neverCleared() []report.Finding {
	var findings []report.Finding
	var reported []*trace.Path
	for _, x := range s.edits() {
		if slices.Contains(reported, x.part) || !s.tellsOfTrouble(x) || s.othersMayClear(x.part) || x.part.IsCondition() && s.picksUnseen() {
			continue
		}
		// One line in the successful path mends all the failures, so the first stands for them.
		if f, ok := s.leftInPlace(x); ok {
			findings, reported = append(findings, f), append(reported, x.part)
		}
	}
	return findings
}

// tellsOfTrouble reports whether an edit raises a trouble condition, or puts an error's text in a field. It narrows
// the edit to the events that do.
func (s *survey) tellsOfTrouble(x *edit) bool {
	if x.events = trace.Without(x.events, func(e *trace.Event) bool { return e.Exempt }); len(x.events) == 0 {
		return false
	}
	if name := x.part.ConditionType(); name != "" {
		x.events = trace.Without(x.events, func(e *trace.Event) bool {
			after := e.What.(trace.SetCondition).After
			return after.Set != ir.True || after.Touched
		})
		return len(x.events) > 0 && model.NegativePolarity(name) && ir.HasWord(name, troubleWords) && !ir.HasWord(name, historyWords)
	}
	x.events = trace.Without(x.events, func(e *trace.Event) bool { return e.What.(trace.Assign).Value.Constants() != nil })
	return len(x.events) > 0 && !ir.HasWord(x.part.String(), historyWords) && !s.isFinalByContract(x.part) && slices.ContainsFunc(x.taints(), func(t ir.Taint) bool {
		return t.Kind == ir.ErrorText && !strings.Contains(string(t.In), string(ir.Elements)) && !ir.HasWord(string(t.In), historyWords)
	})
}

// isFinalByContract reports whether a field is Cluster API's failureMessage, which is never to be cleared.
func (s *survey) isFinalByContract(part *trace.Path) bool {
	return part.Name == "FailureMessage" && model.ImportsClusterAPI(s.fixer.Pass.Pkg)
}

// picksUnseen reports whether the pass picks conditions in a way that is not followed, and so may clear any:
//
//	if strings.HasSuffix(c.Type, "Failed") {
func (s *survey) picksUnseen() bool {
	if s.Conditions.Open {
		// A loop over types that is not followed may also be seen to run for none.
		after := s.graph().After(trace.Without(s.Events, func(e *trace.Event) bool { return !trace.Is[trace.SetUnknownCondition](e) }), none)
		if slices.ContainsFunc(s.Exits, func(e *trace.Exit) bool { return e.Class == trace.Done && e.Clean && after.Has(e.Last) }) {
			return true
		}
	}
	return s.has(func(ctx *trace.Context, in *ir.Instr) bool {
		asks := in.Op == ir.OpLookup || in.Call != nil && in.Call.Model.Effect == ir.NoEffect && in.Call.Harmless
		return asks && slices.ContainsFunc(in.Args, func(op ir.Operand) bool { return readsOf(ctx, op, 0) == conditionType })
	})
}

// othersMayClear reports whether clearing a part is left to another reconciler of the same kind. One that also
// fills it only clears its own.
func (s *survey) othersMayClear(part *trace.Path) bool {
	isPart := func(p *trace.Path) bool { return p != nil && p.String() == part.String() }
	return slices.ContainsFunc(s.pkg.Reconcilers, func(r *trace.Reconciler) bool {
		if r.Primary != s.Primary || r.At == s.At || !slices.ContainsFunc(r.Events, func(e *trace.Event) bool { return isPart(cleared(e)) }) {
			return false
		}
		other := &survey{Reconciler: r, pkg: s.pkg, fixer: s.fixer}
		return !slices.ContainsFunc(other.edits(), func(x *edit) bool { return isPart(x.part) && other.tellsOfTrouble(x) })
	})
}

// cleared returns the part that an event may take trouble out of, or nil.
func cleared(e *trace.Event) *trace.Path {
	switch what := e.What.(type) {
	case trace.Assign:
		if what.Value.Constants() != nil {
			return what.Part
		}
	case trace.SetCondition:
		if what.After.Set != ir.True {
			return what.Part
		}
	}
	return nil
}

// leftInPlace looks for a failure exit that stores an edit, and for a pass after that which succeeds and leaves it.
func (s *survey) leftInPlace(x *edit) (report.Finding, bool) {
	stored := s.graph().After(s.writesAfter(x.events, x.isOverwrittenBy), x.isOverwrittenBy)
	// Failures are many, and alike in what they leave behind.
	const maxFailures = 8
	tried := 0
	for _, failure := range s.Exits {
		if !fellShort(failure) || !failure.Judged() || !stored.Has(failure.Last) ||
			x.part.IsCondition() && failure.Condition(x.part.ConditionType()).Set&ir.True == 0 {
			continue
		}
		if tried++; tried > maxFailures {
			break
		}
		if success, how := s.recovery(x, failure); success != nil {
			what := "the error's text stays in " + x.part.Describe()
			if x.part.IsCondition() {
				what = x.part.ConditionType() + "=True stays"
			}
			return report.Finding{
				ID: catalog.StatusValueNeverCleared, At: x.place(), Subject: x.part.Describe(),
				Message: fmt.Sprintf("%s after the failure has passed: a later pass %s and does not clear it", what, how),
				Path:    []trace.Note{{At: success.At.PlaceAbout(conditionOf(success)), Text: "that pass reports success here"}},
			}, true
		}
	}
	return report.Finding{}, false
}

// fellShort reports whether a pass failed or waits, or at least says so, as one does that refuses a spec.
func fellShort(e *trace.Exit) bool {
	return e.Class == trace.Failure || e.Class == trace.Waiting || e.Stored.Ready == trace.ReadyLowered
}

func conditionOf(e *trace.Event) string {
	if set, ok := e.What.(trace.SetCondition); ok {
		return set.After.Type
	}
	return ""
}

// place returns where an edit is made, or the call that hands a helper the condition's type or the field's value.
func (x *edit) place() trace.Place {
	if !x.part.IsCondition() && x.at.Instruction().Op == ir.OpStore {
		at, _ := passed(x.at, 1)
		return at.Place()
	}
	// A setter may be given the type in a struct.
	if set, ok := x.events[0].What.(trace.SetCondition); ok && set.After.Literal != nil && set.After.Literal.Context != x.at.Context {
		return set.After.Literal.PlaceAbout(set.After.Type)
	}
	return x.at.PlaceAbout(x.part.ConditionType())
}

// recovery returns the edit by which a pass after a failure reports success, while it leaves the failure's own edit
// alone, and says in words what that does. It returns nil if there is no such pass.
func (s *survey) recovery(x *edit, failure *trace.Exit) (*trace.Event, string) {
	next := s.nextPass(x, failure)
	avoid := either(trace.Is[trace.Fail], losesSight, x.mayBeClearedBy, next.rulesOut, isGuessRoundEdit(x.part))
	reached := s.graph().Avoiding(avoid)
	if s.isClearedSomewhere(x.part) {
		// The code may go by what the trouble is: if c.Reason == "QuotaExceeded" { remove(c) }
		if s.isRead(x.part) || isOptional(x.at) {
			return nil, ""
		}
		// A pass that leaves out the step, because a feature has been turned off, is another matter.
		reached = s.graph().After(within(reached, s.successesOf(failure)), avoid)
	}
	for _, y := range s.edits() {
		how := s.success(y, x, failure)
		events := within(reached, y.events)
		if how == "" || len(events) == 0 || !failure.Retried && !next.reaches(y.at, false) {
			continue
		}
		writes := trace.Without(s.writesAfter(events, avoid), func(e *trace.Event) bool { return !keeps(e.What.(trace.WriteStatus), x.part) })
		ends := s.graph().After(writes, either(avoid, y.isUndoneBy))
		if slices.ContainsFunc(s.Exits, func(e *trace.Exit) bool {
			return e.Class == trace.Done && e.Judged() && e.Clean && ends.Has(e.Last) && (!x.part.IsCondition() || keepsTrue(e, x.part.ConditionType()))
		}) {
			return events[0], how
		}
	}
	return nil, ""
}

// mayBeClearedBy is isOverwrittenBy for a later pass.
func (x *edit) mayBeClearedBy(e *trace.Event) bool {
	switch what := e.What.(type) {
	case trace.SetUnknownCondition:
		return x.part.IsCondition()
	case trace.Unchanged:
		return what.Part == x.part
	case trace.WriteStatus:
		return what.Patch != nil && what.Patch.Base == nil // an apply removes what it leaves out
	}
	return e.At == x.at && (trace.Is[trace.Assign](e) && e.What.(trace.Assign).Part == x.part || conditionOf(e) != "" && conditionOf(e) == x.part.ConditionType()) || x.isOverwrittenBy(e)
}

// isUndoneBy reports whether an event gives a part another value.
func (x *edit) isUndoneBy(e *trace.Event) bool {
	return !trace.Is[trace.Unchanged](e) && x.isOverwrittenBy(e)
}

// keeps reports whether a write leaves a field as it is stored. For a condition the exit tells.
func keeps(write trace.WriteStatus, part *trace.Path) bool {
	return part.IsCondition() || write.After.SameAt(write.Before, part)
}

// keepsTrue reports whether a condition that was True may still be, after a pass that edited none of unknown type.
func keepsTrue(e *trace.Exit, conditionType string) bool {
	return e.Condition(conditionType).Old&ir.True != 0 && !slices.ContainsFunc(e.Conditions, func(c trace.Condition) bool {
		return !trace.IsConstantType(c.Type) && c.Set != 0
	})
}

// isGuessRoundEdit picks out the branches on a lost value whose other edge may edit a part.
func isGuessRoundEdit(part *trace.Path) test {
	return func(e *trace.Event) bool {
		took, ok := e.What.(trace.Took)
		if !ok || took.Provenance.Kinds()&(trace.FromLost|trace.FromComparison) == 0 {
			return false
		}
		edited := e.At.Context.Edited(part)
		return edited != nil && took.Branch.Rejoins() && slices.ContainsFunc(took.Branch.Exclusive(1-took.Edge), edited.Has)
	}
}

func (s *survey) isClearedSomewhere(part *trace.Path) bool {
	return slices.ContainsFunc(s.Events, func(e *trace.Event) bool { return cleared(e) == part && !e.Exempt })
}

func (s *survey) isRead(part *trace.Path) bool {
	return slices.ContainsFunc(s.Events, func(e *trace.Event) bool {
		read, ok := e.What.(trace.ReadCondition)
		return ok && read.Type == part.ConditionType()
	})
}

// isOptional reports whether it takes more than a failure to get to a site. The same test mostly guards the code
// that undoes what is done there, and comes out alike in the next pass:
//
//	if features.Enabled(features.Conditions) {
func isOptional(at trace.Site) bool {
	for call := range at.Stack {
		for _, block := range call.Context.Blocks[:call.Block] {
			b := block.Branch
			if b == nil || b.TestsError || !b.Edges[0].Taken || !b.Edges[1].Taken || kindsOf(b)&(trace.FromFailure|trace.FromOtherStatus) != 0 || call.Context.Func.Blocks[b.At.Block].LoopHead {
				continue
			}
			if b.IsBody(0) && b.Controls(0, call) || b.IsBody(1) && b.Controls(1, call) {
				return true
			}
		}
	}
	return false
}

// successesOf returns the events of the step that failed, on the paths where it did not.
func (s *survey) successesOf(failure *trace.Exit) []*trace.Event {
	if failure.Reason == nil || failure.Reason.Step == nil {
		return nil
	}
	step := failure.Reason.Step.At
	return trace.Without(s.Events, func(e *trace.Event) bool {
		return !trace.Is[trace.Work](e) && !trace.Is[trace.Write](e) && !trace.Is[trace.Fetch](e) || e.At.In(step.Context) != step
	})
}

// goodPhases are the words, besides those for ready, of a phase that says that all went well.
var goodPhases = strings.Fields(`ready running active available healthy succeeded success successful complete completed
	created synced reconciled deployed applied provisioned installed bound done ok`)

// success narrows an edit to the events that report success, and says in words how. It returns "" if none can. If
// the reconciler has a ready condition, only that does.
func (s *survey) success(y, trouble *edit, failure *trace.Exit) string {
	if y.part == trouble.part {
		return ""
	}
	if name := y.part.ConditionType(); name != "" {
		y.events = trace.Without(y.events, func(e *trace.Event) bool {
			set := e.What.(trace.SetCondition)
			return set.After.Set != ir.True || set.Failing || set.After.Touched
		})
		// One with a longer name is about a part of the work, which the failure may have nothing to do with.
		was := failure.Condition(name).Set
		if name == s.Ready || s.Ready == "" && !model.NegativePolarity(name) && was&ir.True == 0 && (was != 0 || len(ir.Words(name)) == 1) {
			return "makes " + name + " True"
		}
		return ""
	}
	if s.Ready != "" && y.part != s.ReadyPath || !slices.Contains([]string{"Ready", "Phase", "State", "Status"}, y.part.Name) && y.part != s.ReadyPath {
		return ""
	}
	value := ""
	y.events = trace.Without(y.events, func(e *trace.Event) bool {
		switch c, _ := e.What.(trace.Assign).Value.Constant(); {
		case c.Kind == ir.ConstBool:
			value = "true"
		case c.Kind == ir.ConstString && slices.Contains(goodPhases, strings.ToLower(c.Text)):
			value = c.Text
		default:
			return true
		}
		return false
	})
	return "sets " + y.part.Describe() + " to " + value
}
