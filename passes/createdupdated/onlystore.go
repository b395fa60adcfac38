package createdupdated

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// progressWords mark the fields that say how far a pass has come, or when.
var progressWords = []string{"phase", "state", "status", "stage", "step", "message", "reason", "error", "last", "progress", "ready", "creating", "pending"}

// onlyStores returns the assignments of status fields that no pass makes without the Create.
func (s sequel) onlyStores() []*trace.Event {
	var stores []*trace.Event
	var elsewhere []*trace.Path
	for e, store := range trace.All[trace.Store](&s.Trace) {
		if s.uncreated().Has(e) && !e.Deleting {
			elsewhere = trace.With(elsewhere, store.Part)
		} else if s.onward().Has(e) && !s.otherwise.Has(e) {
			stores = append(stores, e)
		}
	}
	return trace.Without(stores, func(e *trace.Event) bool {
		part := e.What.(trace.Store).Part
		return part == s.ReadyPath || part == s.GenerationPath || ir.HasWord(ir.TypeName(part.Describe()).Short(), progressWords) || counts(e.At) ||
			slices.ContainsFunc(elsewhere, func(other *trace.Path) bool { return part.Under(other) || other.Under(part) }) ||
			// If it holds the name that is looked for, the next pass does not find the object, and makes another.
			slices.Contains(s.key.words, status) && slices.Contains(s.key.words, part.Name) || s.mayBeAssignedUnseen(part)
	})
}

// mayBeAssignedUnseen reports whether the primary is handed to code that is not followed, and a function that no
// path has entered assigns a field with the name of a part of its status.
func (p *passes) mayBeAssignedUnseen(part *trace.Path) bool {
	if !p.Escaped && !trace.Has[trace.Lend](&p.Trace) {
		return false
	}
	entered := map[*ir.Func]bool{}
	for _, ctx := range p.Contexts {
		entered[ctx.Func] = true
	}
	for pkg := range p.Program.Packages {
		for _, fn := range pkg.Funcs {
			if entered[fn] || fn.Traits&ir.EditsStatus == 0 || fn.InTest() {
				continue
			}
			for in := range fn.Instrs {
				if in.Op == ir.OpStore && in.Field != nil && in.Field.Name == part.Name && ir.PackageOf(string(in.Field.Owner)) == ir.PackageOf(p.Primary) {
					return true
				}
			}
		}
	}
	return false
}

// counts reports whether an assignment adds to a tally, which is of the Creates themselves: w.Status.Attempts++.
func counts(at trace.Site) bool {
	in, f := at.Instruction(), &frame{fn: at.Context.Func}
	if in.Op != ir.OpStore {
		return false
	}
	sum := f.value(in.Args[1]).definition()
	if sum == nil || sum.Op != ir.OpAdd {
		return false
	}
	step, _ := f.value(sum.Args[1]).constant()
	return step.Kind == ir.ConstInt
}
