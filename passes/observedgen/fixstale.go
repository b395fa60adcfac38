package observedgen

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// overlooksGeneration reports whether a reconciler may take a condition for unchanged although its generation is new.
// A stamp would then be stored once and go stale, which misleads clients more than none does. Any comparison that the
// reconciler can reach counts, whatever it decides.
func overlooksGeneration(program *ir.Program, r *trace.Reconciler) bool {
	var owners []ir.TypeName
	var unstamped []*trace.Path
	for _, set := range trace.All[trace.SetCondition](&r.Trace) {
		if c := set.After; c.Literal != nil && c.Stamped == trace.No {
			owners, unstamped = trace.With(owners, c.Literal.Instruction().Type.Name), trace.With(unstamped, set.Part)
		}
	}
	tried := map[trace.Site][]*trace.Path{}
	for e, same := range trace.All[trace.Unchanged](&r.Trace) {
		if e.Exempt || same.Stored || !e.At.IsValid() || e.At.Instruction().Op != ir.OpCompare || slices.Contains(tried[e.At], same.Part) {
			continue
		}
		tried[e.At] = append(tried[e.At], same.Part)
		if slices.Contains(unstamped, same.Part) && !readsConditionGeneration(e.At.Context.Func) && isLeftAlone(r, e.At, same.Part) {
			return true
		}
	}

	var reached []*ir.Func
	seen := map[*ir.Func]bool{nil: true}
	reach := func(fn *ir.Func) {
		if !seen[fn] {
			seen[fn], reached = true, append(reached, fn)
		}
	}
	for _, ctx := range r.Contexts {
		reach(ctx.Func)
	}
	for i := 0; i < len(reached); i++ {
		if comparesConditions(reached[i], owners) && !readsConditionGeneration(reached[i]) {
			return true
		}
		for name := range reached[i].References {
			reach(program.Func(name))
		}
	}
	return false
}

// comparesConditions reports whether a function compares the same field of two conditions. A setter that compares
// only their statuses, for the time of the transition, does not count.
func comparesConditions(fn *ir.Func, owners []ir.TypeName) bool {
	fields, timed := map[ir.Operand]string{}, false
	var compared []string
	for in := range fn.Instrs {
		switch {
		case in.Field != nil && slices.Contains(owners, in.Field.Owner):
			fields[in.Dst], timed = in.Field.Name, timed || in.Field.Name == "LastTransitionTime"
		case in.Op == ir.OpLoad:
			fields[in.Dst] = fields[in.Args[0]]
		case in.Op == ir.OpCompare && len(in.Args) == 2 && fields[in.Args[0]] == fields[in.Args[1]]:
			compared = append(compared, fields[in.Args[0]])
		}
	}
	return slices.Contains(compared, "Reason") || slices.Contains(compared, "Message") || slices.Contains(compared, "Status") && !timed
}
