package statusvalue

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

func (s *survey) clock() []report.Finding {
	watch, ok := s.wakingWatch()
	if !ok {
		return nil
	}
	var findings []report.Finding
	for _, x := range s.edits() {
		readings := x.clockReadings()
		if len(readings) == 0 {
			if f, ok := s.renewed(x, watch); ok {
				findings = append(findings, f)
			}
			continue
		}
		write := s.steadyWrite(x)
		for i := 0; write != nil && i < len(readings); i++ {
			what := x.part.Describe()
			if field := strings.Join(readings[i].In.Fields(), "."); x.part.IsCondition() && field != "" {
				what = "the " + field + " of " + what
			} else if field != "" {
				what += "." + field
			}
			findings = append(findings, s.atOrigin(report.Finding{
				ID: catalog.StatusValueClock, Subject: x.part.Describe(),
				Message: fmt.Sprintf("%s is given the current time although nothing has changed, and the watch on the %s passes status updates, so each write can start another pass", what, s.Kind),
				Path:    []trace.Note{{At: write.At.Place(), Text: "status is written here"}, {At: watch, Text: "this watch passes the update"}},
			}, readings[i], "the clock is read here", trace.Note{At: x.at.Place(), Text: "it is put in the status here"}))
		}
	}
	return findings
}

// renewed reports a condition that meta.SetStatusCondition adds anew in each pass. It has no old time to keep:
//
//	w.Status.Conditions = nil
//	meta.SetStatusCondition(&w.Status.Conditions, ready)
func (s *survey) renewed(x *edit, watch trace.Place) (report.Finding, bool) {
	if !x.part.IsCondition() || !trace.Has[trace.AddCondition](&s.Trace) {
		return report.Finding{}, false
	}
	x.events = trace.Without(x.events, func(e *trace.Event) bool {
		setter := e.What.(trace.SetCondition).After.Edited
		return setter == nil || *setter != x.at && effectAt(x.at).Traits()&ir.EditsConditions != 0 || !s.alwaysAdds(*setter, x.part.ConditionType())
	})
	if len(x.events) == 0 || slices.ContainsFunc(s.Events, s.editsTimeOf(x)) {
		return report.Finding{}, false
	}
	write := s.steadyWrite(x)
	if write == nil {
		return report.Finding{}, false
	}
	name := x.part.ConditionType()
	return report.Finding{
		ID: catalog.StatusValueClock, At: x.events[0].What.(trace.SetCondition).After.Edited.PlaceAbout(name), Subject: x.part.Describe(),
		Message: fmt.Sprintf("condition %s is put in a list that no longer has it, so it gets the current time although nothing has changed, and the watch on the %s passes status updates, so each write can start another pass", name, s.Kind),
		Path:    []trace.Note{{At: write.At.Place(), Text: "status is written here"}, {At: watch, Text: "this watch passes the update"}},
	}, true
}

// alwaysAdds reports whether a call of a setter never finds a condition in its list, and is given no old time for it.
func (s *survey) alwaysAdds(setter trace.Site, conditionType string) bool {
	adds, calls := 0, 0
	for e, add := range trace.All[trace.AddCondition](&s.Trace) {
		if e.At == setter && add.Type == conditionType {
			adds++
		}
	}
	for e, list := range trace.All[trace.ListCondition](&s.Trace) {
		if e.At != setter || list.Type != conditionType {
			continue
		}
		if times := setter.Taints(1).At(ir.FieldPart(timeField)); list.Timed && (times.Only(ir.Clock) == nil || times.Only(ir.OtherTime) != nil) {
			return false
		}
		calls++
	}
	return adds > 0 && adds == calls
}

// clockReadings returns those whose time an edit certainly stores.
func (x *edit) clockReadings() ir.Taints {
	taints, call := x.taints(), x.at.Instruction().Call
	return trace.Without(taints, func(t ir.Taint) bool {
		// A library's setter keeps the old time unless the status changes.
		kept := x.part.IsCondition() && call != nil && call.Model.Effect.Traits()&ir.EditsConditions != 0 && t.In.Last() == timeField
		return t.Kind != ir.Clock || kept || slices.ContainsFunc(taints, func(other ir.Taint) bool {
			return other.Kind == ir.OtherTime && other.In == t.In
		})
	})
}

// steadyWrite returns a write that stores an edit in a pass that ends well, and that the next pass makes again
// although nothing else has changed. It returns nil if there is none.
func (s *survey) steadyWrite(x *edit) *trace.Event {
	upset := either(isUnsettling, isOneOff)
	ends := s.graph().After(s.writesAfter(x.events, either(upset, x.isOverwrittenBy)), upset)
	const maxExits = 8
	tried := 0
	for _, exit := range s.Exits {
		if exit.Class != trace.Done || !exit.Judged() || !exit.Clean || !ends.Has(exit.Last) {
			continue
		}
		if tried++; tried > maxExits {
			break
		}
		next := s.nextPass(x, exit)
		if !next.reaches(x.at, true) {
			continue
		}
		avoid := either(upset, next.rulesOut)
		events := trace.Without(within(s.graph().Avoiding(avoid), x.events), isTransition)
		var judged []trace.Site
		for _, write := range s.writesAfter(events, either(avoid, x.isOverwrittenBy, s.editsTimeOf(x))) {
			// A patch helper leaves out the conditions that differ only in their time.
			if slices.Contains(judged, write.At) || x.part.IsCondition() && effectAt(write.At) == ir.PatcherPatch ||
				!s.graph().After([]*trace.Event{write}, avoid).Has(exit.Last) {
				continue
			}
			if judged = append(judged, write.At); next.reaches(write.At, true) {
				return write
			}
		}
	}
	return nil
}

// isUnsettling reports whether an event does not happen in a pass that finds all as it should be. There a Create
// or a Delete fails, and all else succeeds.
func isUnsettling(e *trace.Event) bool {
	if !trace.Is[trace.Fail](e) && !trace.Is[trace.Write](e) {
		return e.Exempt
	}
	effect := effectAt(e.At)
	return e.Exempt || trace.Is[trace.Write](e) == (effect == ir.Create || effect == ir.Delete)
}

// effectAt returns the effect of the library's function that is called at a site, if one is.
func effectAt(at trace.Site) ir.Effect {
	if call := at.Instruction().Call; call != nil {
		return call.Model.Effect
	}
	return ir.NoEffect
}

// isTransition reports whether an event adds a condition that was found missing, or gives it another status than
// it was found with.
func isTransition(e *trace.Event) bool {
	set, ok := e.What.(trace.SetCondition)
	return ok && set.Before.Set == 0 && set.Before.Old&set.After.Set == 0
}

// editsTimeOf picks out the assignments that may put an old transition time back in the edit's condition.
func (s *survey) editsTimeOf(x *edit) test {
	return func(e *trace.Event) bool {
		fill, ok := e.What.(trace.FillCondition)
		return ok && x.part.IsCondition() && fill.Field == timeField && fill.Literal == nil && e.At != x.at
	}
}

// wakingWatch returns a watch that turns each change of the primary's status into another pass, if there certainly is one.
func (s *survey) wakingWatch() (trace.Place, bool) {
	if s.pkg.WakesItself(s.Reconciler, trace.StatusChange) != trace.Yes {
		return trace.Place{}, false
	}
	for _, w := range s.pkg.ControllersOf(s.Reconciler)[0].On(ir.TypeName(s.Primary)) {
		if w.Route == trace.ToItself && w.Updates.Passing(trace.StatusChange) == trace.Yes {
			return w.At, true
		}
	}
	return trace.Place{}, false
}
