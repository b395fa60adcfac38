package requeue

import (
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// leavesProcess reports whether a step is known to call the API server or another service, so that a retry may
// succeed. A method that is not resolved is not: it may only validate.
func (f *follower) leavesProcess(step *trace.Step) bool {
	call := step.At.Instruction().Call
	switch {
	case call == nil || step.Kind.InProcess() || isEvent(step):
		return false
	case call.Model.Effect == ir.Fetch || call.Model.Effect == ir.List:
		return call.Remote // a lister takes no context, and fails only to say NotFound
	}
	return f.callsOut(call)
}

// callsOut looks for such a call in a callee. The trait Remote is not enough: any fallible method gives it.
func (f *follower) callsOut(call *ir.Call) bool {
	fn := f.program.Func(call.Name)
	switch {
	case call.Model.Effect != ir.NoEffect:
		return call.Model.Effect.Traits()&(ir.ReadsAPI|ir.WritesAPI) != 0
	case fn == nil || call.Method != "":
		return call.Remote && !model.StaysOnHost(string(call.Name))
	case fn.Traits&(ir.ReadsAPI|ir.WritesAPI) != 0:
		return true
	case fn.Traits&ir.Remote == 0:
		return false
	case call.Remote:
		return true
	}
	out, seen := f.outward[fn]
	if !seen {
		f.outward[fn] = false // for a recursive call
		out = makes(fn, f.callsOut)
		f.outward[fn] = out
	}
	return out
}

// onlyChecksInput reports whether a failed read is one of the ways in which a call refuses the object's input.
// Reads come from a cache, and seldom fail but for NotFound, so code may well wait for a better input after either:
//
//	image, err := r.resolveImage(ctx, w) // gets a catalog, and looks w.Spec.Version up in it
func (j *judge) onlyChecksInput(call trace.Site, step *trace.Step) bool {
	if step.Kind != trace.ReadStep {
		return false
	}
	return step.At.Instruction().Call.Model.Effect == ir.NoEffect || slices.ContainsFunc(j.trace.Steps, func(other *trace.Step) bool {
		return other.Kind == trace.BuiltStep && other.At.In(call.Context) == call
	})
}

// awaitsInput reports whether a step gets an object of a kind that every controller of the reconciler watches.
// The cache then answers with the object or with NotFound, and the object's arrival brings another pass.
func (j *judge) awaitsInput(step *trace.Step) bool {
	controllers := j.fixer.Engine.ControllersOf(j.r)
	for e, fetch := range trace.All[trace.Fetch](j.trace) {
		if e.At == step.At && step.Kind == trace.ReadStep {
			return controllers != nil && !slices.ContainsFunc(controllers, func(c *trace.Controller) bool { return c.On(fetch.Object.Type) == nil })
		}
	}
	return false
}

// isDryRun reports whether a write only asks whether the API server would accept it.
func (j *judge) isDryRun(step *trace.Step) bool {
	for e := range trace.All[trace.DryRun](j.trace) {
		if e.At == step.At {
			return true
		}
	}
	return false
}

// changesObject reports whether a step is a Create, an Update or a Patch of an object other than the primary.
func (f *follower) changesObject(step *trace.Step) bool {
	return step.Kind == trace.WriteStep && f.changes(step.At.Instruction().Call, map[*ir.Func]bool{})
}

// changes reports whether a call makes any write but a Delete. A typed client's is known only by its name.
func (f *follower) changes(call *ir.Call, seen map[*ir.Func]bool) bool {
	if effect := call.Model.Effect; effect != ir.NoEffect {
		return effect.Traits()&ir.WritesAPI != 0 && !strings.HasPrefix(ir.TypeName(call.Name).Short(), "Delete")
	}
	fn := f.program.Func(call.Name)
	if fn == nil || fn.Traits&ir.WritesAPI == 0 || seen[fn] {
		return false
	}
	seen[fn] = true
	return makes(fn, func(inner *ir.Call) bool { return f.changes(inner, seen) })
}

// removesFinalizer reports whether a block, or a function that it calls, may take a finalizer off an object.
func (f *follower) removesFinalizer(b ir.Block, seen map[*ir.Func]bool) bool {
	return slices.ContainsFunc(b.Instrs, func(in ir.Instr) bool {
		if in.Op != ir.OpCall {
			return in.Op == ir.OpStore && in.Field != nil && in.Field.Role == ir.RoleFinalizers
		}
		switch m, fn := in.Call.Model, f.program.Func(in.Call.Name); {
		case m.Effect == ir.Finalizer:
			return strings.HasPrefix(ir.TypeName(in.Call.Name).Short(), "Remove")
		case m.Effect != ir.NoEffect:
			return m.Effect == ir.Housekeeping || m.Effect == ir.SetMetaField && m.Text == "Finalizers"
		case fn == nil || seen[fn]:
			return false
		default:
			seen[fn] = true
			return slices.ContainsFunc(fn.Blocks, func(b ir.Block) bool { return f.removesFinalizer(b, seen) })
		}
	})
}

// makes reports whether a function has a call that passes a test.
func makes(fn *ir.Func, test func(*ir.Call) bool) bool {
	return slices.ContainsFunc(fn.Blocks, func(b ir.Block) bool {
		return slices.ContainsFunc(b.Instrs, func(in ir.Instr) bool { return in.Op == ir.OpCall && test(in.Call) })
	})
}

func isEvent(step *trace.Step) bool {
	return step.Object == "k8s.io/api/core/v1.Event" || step.Object == "k8s.io/api/events/v1.Event"
}

// isStatusWrite reports whether a site is a library's call that can store a status.
func isStatusWrite(at trace.Site) bool {
	call := at.Instruction().Call
	return call != nil && call.Model.Effect != ir.PatchByName && call.Model.Effect.Traits()&ir.WritesStatus != 0
}
