package statusvalue

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// The fields of a metav1.Condition that are checked.
const (
	reasonField = "Reason"
	statusField = "Status"
	timeField   = "LastTransitionTime"
)

var (
	// wellFormed is the pattern that metav1.Condition declares for its reason.
	wellFormed = regexp.MustCompile(`^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$`)
	// foreign matches a character that no reason can hold.
	foreign = regexp.MustCompile(`[^A-Za-z0-9_,:]`)
	verb    = regexp.MustCompile(`%[^a-zA-Z%]*[a-zA-Z]`)

	statuses = []string{"True", "False", "Unknown"}
)

const appliedCondition ir.TypeName = "k8s.io/client-go/applyconfigurations/meta/v1.ConditionApplyConfiguration"

// A fault is what is wrong with one field of a condition.
type fault struct {
	field string
	// text is an ill-formed constant, and made is where a text that is no constant is made.
	text string
	made trace.Site
	// errorText is set if that is an error's.
	errorText bool
}

func (f fault) isMissing() bool { return f.text == "" && !f.made.IsValid() }

func (f fault) describe() string {
	switch {
	case f.field == timeField:
		return "no lastTransitionTime"
	case f.isMissing():
		return "an empty " + strings.ToLower(f.field)
	case f.field == statusField:
		return fmt.Sprintf("the status %q, which is not True, False or Unknown", f.text)
	case f.errorText:
		return "an error's text as its reason, which must be one CamelCase word"
	case f.made.IsValid():
		return "a sentence as its reason, which must be one CamelCase word"
	}
	return fmt.Sprintf("the reason %q, which is not one CamelCase word", f.text)
}

// faultsOf returns what is wrong with a value for the reason or the status. That it is empty is only a fault if
// it can be nothing else.
func (d *draft) faultsOf(field string, v trace.Content) []fault {
	var faults []fault
	constants := v.Constants()
	for _, c := range constants {
		switch {
		case c.Kind == ir.ConstZero && len(constants) == 1:
			faults = append(faults, fault{field: field})
		case c.Kind != ir.ConstString:
		case field == reasonField && !wellFormed.MatchString(c.Text), field == statusField && !slices.Contains(statuses, c.Text):
			faults = append(faults, fault{field: field, text: c.Text})
		}
	}
	if made := v.Made(); made.IsValid() {
		return d.faultsMade(field, made)
	}
	return faults
}

// faultsMade is faultsOf for a text that is no constant, given where it is made.
func (d *draft) faultsMade(field string, made trace.Site) []fault {
	in := made.Instruction()
	switch isMessage := effectAt(made) == ir.Message; {
	case field == statusField && in.Call != nil && in.Call.Name == "strconv.FormatBool":
		return []fault{{field: field, text: "true"}}
	case field != reasonField || !isMessage && in.Op != ir.OpAdd:
		return nil
	case isMessage && in.Call.Receiver, slices.ContainsFunc(d.fills, func(e *trace.Event) bool {
		return filling(e).Field == field && filling(e).Value.Made() == made && e.At.Taints(1).Only(ir.ErrorText) != nil && d.isOnlyText(made)
	}):
		return []fault{{field: field, made: made, errorText: true}}
	}
	for _, arg := range in.Args {
		// fmt.Sprintf("Waiting for %s", name), or "Waiting for " + name
		if text, ok := constantText(made.Context.Func, arg); ok && foreign.MatchString(verb.ReplaceAllString(text, "")) {
			return []fault{{field: field, made: made}}
		}
	}
	return nil
}

// isOnlyText reports whether each reason that the draft is given is a constant, or the text that is made at a site.
// Taints are of all paths, so they may otherwise be those of another text.
func (d *draft) isOnlyText(made trace.Site) bool {
	return !slices.ContainsFunc(d.fills, func(e *trace.Event) bool {
		fill := filling(e)
		return fill.Field == reasonField && fill.Value.Constants() == nil && fill.Value.Made() != made
	})
}

// A draft is a condition that one site declares, with the events that put it in a list.
type draft struct {
	// declared is the literal, or else the call of a library's setter that builds it.
	declared trace.Site
	listed   []*trace.Event
	fills    []*trace.Event
}

func listing(e *trace.Event) trace.ListCondition { return e.What.(trace.ListCondition) }
func filling(e *trace.Event) trace.FillCondition { return e.What.(trace.FillCondition) }

// drafts returns the metav1.Conditions that the reconciler builds.
func (s *survey) drafts() []*draft {
	var all []*draft
	index := map[trace.Site]*draft{}
	for e, list := range trace.All[trace.ListCondition](&s.Trace) {
		at := *cmp.Or(list.Literal, &e.At)
		if in := at.Instruction(); list.Literal != nil && in.Type.Name != model.Condition && (in.Call == nil || in.Call.Result.Name != appliedCondition) {
			continue
		}
		if index[at] == nil {
			index[at] = &draft{declared: at}
			all = append(all, index[at])
		}
		index[at].listed = append(index[at].listed, e)
	}
	for e, fill := range trace.All[trace.FillCondition](&s.Trace) {
		if fill.Literal != nil && index[*fill.Literal] != nil {
			index[*fill.Literal].fills = append(index[*fill.Literal].fills, e)
		}
	}
	return all
}

func (s *survey) rejected() []report.Finding {
	var findings []report.Finding
	// A literal in another package is reported at a call that leads to it. One edit there mends what it leaves out
	// for all the calls, so the first stands for them.
	type omission struct {
		literal *ir.Instr
		subject string
	}
	reported := map[omission]bool{}
	for _, d := range s.drafts() {
		var faults []fault
		events := map[fault][]*trace.Event{}
		note := func(e *trace.Event, found ...fault) {
			for _, f := range found {
				faults, events[f] = trace.With(faults, f), append(events[f], e)
			}
		}
		for _, e := range d.listed {
			list := listing(e)
			note(e, d.faultsOf(reasonField, list.Reason)...)
			note(e, d.faultsOf(statusField, list.Status)...)
			// Each library's setter gives a condition the time.
			if !list.Timed && e.At.Instruction().Call == nil {
				note(e, fault{field: timeField})
			}
		}
		for _, f := range faults {
			if f.isMissing() {
				events[f] = s.certainlyMissing(d, f.field, events[f])
			}
			finding, ok := s.refusal(d, f, events[f])
			key := omission{d.declared.Instruction(), finding.Subject}
			if !ok || reported[key] {
				continue
			}
			findings = append(findings, finding)
			if _, fill := s.blame(d, f, events[f][0]); f.isMissing() && !fill.IsValid() && key.literal.Call == nil && !d.declared.Context.IsOwn() {
				reported[key] = true
			}
		}
		findings = append(findings, s.rejectedElements(d)...)
	}
	return findings
}

// rejectedElements finds the faults that are assigned to an element of a literal list, before that is stored:
//
//	conditions := []metav1.Condition{available, degraded}
//	conditions[1].Reason = reason
func (s *survey) rejectedElements(d *draft) []report.Finding {
	var findings []report.Finding
	var seen []trace.Site
	for _, e := range d.fills {
		fill := filling(e)
		if fill.Field == timeField || slices.Contains(seen, e.At) || !fillsElement(e.At) {
			continue
		}
		for _, f := range d.faultsOf(fill.Field, fill.Value) {
			seen = append(seen, e.At)
			hasValue := func(other *trace.Event) bool { return other.At == e.At && !isEmpty(filling(other).Value) }
			if f.isMissing() && (slices.ContainsFunc(d.fills, hasValue) || isReadFromField(e.At)) {
				continue
			}
			if finding, ok := s.refusal(d, f, []*trace.Event{e}); ok {
				findings = append(findings, finding)
			}
		}
	}
	return findings
}

func fillsElement(at trace.Site) bool {
	field, ok := definition(at.Context, at.Instruction().Args[0])
	if !ok || field.Instruction().Op != ir.OpFieldAddr {
		return false
	}
	element, ok := definition(at.Context, field.Instruction().Args[0])
	return ok && element.Instruction().Op == ir.OpIndexAddr
}

func isEmpty(v trace.Content) bool {
	c, ok := v.Constant()
	return ok && c.Kind == ir.ConstZero
}

// certainlyMissing returns those of the listings without a field that can really happen. A field that other paths
// fill in is mostly left empty only by the end of a switch that covers all cases, or by a loop that never runs.
// So it counts only if nothing fills it in, or nothing does beside the same True or False:
//
//	status, reason := metav1.ConditionTrue, ""
//	if err != nil {
//		status, reason = metav1.ConditionFalse, "DeployFailed"
//	}
func (s *survey) certainlyMissing(d *draft, field string, events []*trace.Event) []*trace.Event {
	// An element of a literal list is followed as a copy, so what is assigned to it does not show in the list.
	for e, fill := range trace.All[trace.FillCondition](&s.Trace) {
		if fill.Field == field && fill.Literal == nil && d.declared.LeadsTo(e.At) && e.At.LeadsTo(events[0].At) {
			return nil
		}
	}
	if slices.ContainsFunc(d.fills, func(e *trace.Event) bool {
		return filling(e).Field == field && isEmpty(filling(e).Value) && isReadFromField(e.At)
	}) {
		return nil
	}
	fills := trace.Without(d.fills, func(e *trace.Event) bool {
		return filling(e).Field != field || field != timeField && isEmpty(filling(e).Value)
	})
	if len(events) == len(d.listed) {
		if len(fills) > 0 {
			return nil
		}
		return events
	}
	if field != reasonField || slices.ContainsFunc(fills, func(e *trace.Event) bool { return fillsElement(e.At) }) {
		return nil
	}
	return trace.Without(events, func(e *trace.Event) bool {
		status, _ := listing(e).Status.Constant()
		if status.Kind != ir.ConstString || status.Text == "Unknown" || s.isUnderGuess(e.At) {
			return true
		}
		return slices.ContainsFunc(d.listed, func(other *trace.Event) bool {
			may := listing(other).Status.Constants()
			return !slices.Contains(events, other) && (may == nil || slices.Contains(may, status))
		})
	})
}

// isUnderGuess reports whether a branch on a lost value decides if a site is reached.
func (s *survey) isUnderGuess(at trace.Site) bool {
	return slices.ContainsFunc(s.Branches, func(b *trace.Branch) bool {
		return kindsOf(b)&trace.FromLost != 0 && (b.Controls(0, at) || b.Controls(1, at))
	})
}

// refusal returns the finding for a fault, if one of some events leads to a status write that sends it.
func (s *survey) refusal(d *draft, f fault, events []*trace.Event) (report.Finding, bool) {
	if len(events) == 0 || !f.isMissing() && s.mayVet(events[0].At) || f.errorText && s.makesWordsOfErrors() {
		return report.Finding{}, false
	}
	conditionType := listing(d.listed[0]).Type
	mends := func(e *trace.Event) bool {
		switch what := e.What.(type) {
		case trace.FillCondition:
			return what.Field == f.field && !slices.Contains(events, e) && (what.Literal == nil || *what.Literal == d.declared)
		case trace.ListCondition:
			return what.Type == conditionType && trace.IsConstantType(what.Type) && *cmp.Or(what.Literal, &e.At) != d.declared
		}
		return f.isMissing() && losesSight(e)
	}
	writes := s.writesAfter(s.puts(d, f, s.graph().After(events, mends)), mends)
	if len(writes) == 0 {
		return report.Finding{}, false
	}
	name := "a condition"
	if trace.IsConstantType(conditionType) {
		name = "condition " + conditionType
	}
	at, fill := s.blame(d, f, events[0])
	finding := report.Finding{
		ID: catalog.StatusValueRejected, At: at, Subject: strings.ToLower(f.field) + " of " + name,
		Message: fmt.Sprintf("%s has %s, so the API server refuses the whole status", name, f.describe()),
	}
	if fill.IsValid() && fill.Place().Position.Line != at.Position.Line {
		finding.Path = append(finding.Path, trace.Note{At: s.exactly(fill), Text: "it is given the " + strings.ToLower(f.field) + " here"})
	}
	finding.Path = append(finding.Path, trace.Note{At: writes[0].At.Place(), Text: "status is written here"})
	if f.field == reasonField && f.text != "" && (!fill.IsValid() || isOnlyReason(fill)) {
		finding.Fixes = fixReason(s.fixer, at, f.text)
	}
	return finding, true
}

// exactly returns where a site is, also in another package.
func (s *survey) exactly(at trace.Site) trace.Place {
	if at.Context.IsOwn() {
		return at.Place()
	}
	return s.pkg.Source.PlaceIn(at.Context.Func, at.Instruction().Pos)
}

// puts returns the events in a set that put a draft in the primary's status.
func (s *survey) puts(d *draft, f fault, set trace.EventSet) []*trace.Event {
	isDraft := func(e *trace.Event, c trace.Condition) bool {
		if f.field == timeField && e.At.Instruction().Call != nil && e.At.Instruction().Call.Model.Effect == ir.SetCondition {
			return false
		}
		return c.Literal != nil && *c.Literal == d.declared || e.At == d.declared
	}
	return slices.Concat(
		among(s, set, func(e *trace.Event, set trace.SetCondition) bool { return isDraft(e, set.After) }),
		among(s, set, func(e *trace.Event, set trace.SetNestedCondition) bool { return isDraft(e, set.After) }),
		among(s, set, func(e *trace.Event, _ trace.SetUnknownCondition) bool {
			return slices.ContainsFunc(d.listed, func(listed *trace.Event) bool { return listed.At == e.At })
		}),
	)
}

// blame returns the call that passes the faulty value, or else the literal or the assignment. It also returns the
// assignment, if there is one.
func (s *survey) blame(d *draft, f fault, e *trace.Event) (_ trace.Place, fill trace.Site) {
	if trace.Is[trace.FillCondition](e) {
		fill = e.At
	}
	for _, other := range d.fills {
		if what := filling(other); !fill.IsValid() && what.Field == f.field && f.field != timeField && slices.Contains(d.faultsOf(f.field, what.Value), f) {
			fill = other.At
		}
	}
	at := d.declared
	if fill.IsValid() {
		if at, _ = passed(fill, 1); at == fill && s.isInLiteral(fill, d.declared) {
			at = d.declared
		}
	}
	return at.PlaceAbout(f.text), fill
}

// isInLiteral reports whether an assignment is an element of the composite literal at another site.
func (s *survey) isInLiteral(fill, literal trace.Site) bool {
	if fill.Context != literal.Context || !fill.Context.IsOwn() {
		return false
	}
	return isElement(s.fixer, fill.Place())
}

// mayVet reports whether a helper that leads to a site, or one that it calls, tests the form of a text. It may
// then replace a reason that does not pass, which is not followed.
func (s *survey) mayVet(at trace.Site) bool {
	vets := func(in *ir.Instr) bool {
		return in.Call != nil && slices.ContainsFunc([]string{"regexp.", "unicode.", "k8s.io/apimachinery/pkg/apis/meta/v1/validation."}, func(prefix string) bool {
			return strings.HasPrefix(string(in.Call.Name), prefix)
		})
	}
	var anyVets func(fn *ir.Func, depth int) bool
	anyVets = func(fn *ir.Func, depth int) bool {
		for in := range fn.Instrs {
			if vets(in) {
				return true
			}
			if depth > 0 && in.Call != nil && !in.Call.Harmless && in.Call.Name != "" {
				// The body of a predicate with a loop is not kept.
				if callee := s.pkg.Program.Func(in.Call.Name); callee != nil && callee.Predicate && (callee.Blocks == nil && slices.Equal(in.Call.Results, []ir.Sort{ir.SortBool}) || anyVets(callee, depth-1)) {
					return true
				}
			}
		}
		return false
	}
	for call := range at.Stack {
		if call.Context.Depth > 0 && call.Context.Did&(trace.Works|trace.LooksUp) == 0 && anyVets(call.Context.Func, 1) {
			return true
		}
	}
	return false
}

// makesWordsOfErrors reports whether the project has errors whose whole text is a reason:
//
//	var errNoSource = errors.New("SourceNotFound")
func (s *survey) makesWordsOfErrors() bool {
	var packages []*ir.Package
	for _, ctx := range s.Contexts {
		packages = trace.With(packages, ctx.Func.Package())
	}
	for _, pkg := range packages {
		for _, fn := range pkg.Funcs {
			for in := range fn.Instrs {
				if in.Call == nil || in.Call.Model.Effect != ir.NewError || len(in.Args) == 0 || fn.InTest() {
					continue
				}
				if text, _ := constantText(fn, in.Args[0]); wellFormed.MatchString(text) && text[0] <= 'Z' {
					return true
				}
			}
		}
	}
	return false
}
