package conditionset

import (
	"fmt"
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
	"github.com/reconcilelint/reconcilelint/internal/report"
	"github.com/reconcilelint/reconcilelint/internal/report/catalog"
)

// absentDiffers finds the branches that go one way if a condition is absent and another if it is Unknown, in
// a reconciler that initializes other conditions but not this one:
//
//	if c := meta.FindStatusCondition(w.Status.Conditions, "Synced"); c == nil || c.Status == metav1.ConditionFalse {
//		r.resync(ctx, w)
func absentDiffers(r *trace.Reconciler) []report.Finding {
	if len(r.Conditions.Initial) == 0 {
		return nil
	}
	var findings []report.Finding
	for _, b := range r.Branches {
		if ctx := b.At.Context; ctx.Func.Predicate && ctx.Did == 0 {
			continue // the caller's branch is the one that counts
		}
		for edge, taken := range b.Edges {
			for name := range taken.Conditions {
				writes, deciding := r.Conditions.Writes[name], splitting(b, edge, name)
				read := slices.IndexFunc(taken.Provenance, func(o *trace.Origin) bool { return o.Kind == trace.FromCondition && o.Text == name })
				if writes == nil || deciding == nil || read < 0 || r.Conditions.Initial[name] || isHarmless(deciding, writes.Part) {
					continue
				}
				findings = append(findings, report.Finding{
					ID: catalog.ConditionSetAbsentDiffers, At: taken.Provenance[read].At.PlaceAbout(name), Subject: name,
					Message: fmt.Sprintf("%s's condition %s is not initialized and may be absent here, which takes another branch than Unknown", r.Kind, name),
					Path:    []trace.Note{{At: b.At.Place(), Text: "the branch"}, {At: madeUnknown(r, name), Text: name + " is made Unknown here"}},
				})
			}
		}
	}
	return findings
}

// splitting returns the branch that sends an Unknown condition another way than an absent one, which takes the
// given edge of b. It returns nil if they go the same way, or only presence is tested.
func splitting(b *trace.Branch, edge int, name string) *trace.Branch {
	mine, other := b.Edges[edge].Conditions[name], b.Edges[1-edge].Conditions[name]
	if mine == ir.Absent && other == 0 {
		other = ir.Present // a pointer from a getter's loop does not say what was found
	}
	switch {
	case mine&(ir.Absent|ir.Unknown) != ir.Absent || other&(ir.Absent|ir.Unknown) != ir.Unknown:
		return nil
	case mine != ir.Absent:
		return b
	}
	// A test for nil, and then one of the status in the same condition.
	next := b.At.Context.Blocks[b.Target(1-edge)].Branch
	for i := 0; next != nil && i < 2; i++ {
		if states := next.Edges[1-i].Conditions[name]; next.Target(i) == b.Target(edge) && states&ir.Unknown != 0 && states != ir.Present {
			return next
		}
	}
	return nil
}

// isHarmless reports whether a branch only picks a log line or an event, or has a body that writes the condition.
func isHarmless(b *trace.Branch, condition *trace.Path) bool {
	writes := func(edge int) bool {
		return b.IsBody(edge) && slices.ContainsFunc(b.Exclusive(edge), b.At.Context.Edited(condition).Has)
	}
	return b.DidOn(0)|b.DidOn(1) == trace.Logs || writes(0) || writes(1)
}

func madeUnknown(r *trace.Reconciler, name string) trace.Place {
	for e, set := range trace.All[trace.SetCondition](&r.Trace) {
		if set.After.Type == name && set.After.Set == ir.Unknown && !set.Carried {
			return e.At.PlaceAbout(name)
		}
	}
	return trace.Place{}
}
