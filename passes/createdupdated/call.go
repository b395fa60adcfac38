package createdupdated

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// A call is a step that is not entered, with its outcomes on all paths.
type call struct {
	at   trace.Site
	step *trace.Step
	// kind is that of the object that it reads or writes, if known.
	kind ir.TypeName
	// element is set if this stands for one turn of a loop over objects.
	element *value
	// failed has an event for each group of paths that makes the call. Only a read or a write of another
	// object leaves one in succeeded.
	failed, succeeded []*trace.Event
}

// calls returns those of a reconciler, in the order in which they were first made.
func calls(program *ir.Program, r *trace.Reconciler) []*call {
	var all []*call
	bySite := map[trace.Site]*call{}
	for e, fail := range trace.All[trace.Fail](&r.Trace) {
		if bySite[e.At] == nil && e.At.Instruction().Call != nil {
			bySite[e.At] = &call{at: e.At, step: fail.Step}
			all = append(all, bySite[e.At])
		}
		if c := bySite[e.At]; c != nil {
			c.failed = append(c.failed, e)
		}
	}
	for e, fetch := range trace.All[trace.Fetch](&r.Trace) {
		if c := bySite[e.At]; c != nil && c.does(ir.Get, ir.Fetch) {
			c.succeed(e, fetch.Object.Type)
		}
	}
	for e, write := range trace.All[trace.Write](&r.Trace) {
		if c := bySite[e.At]; c != nil {
			c.succeed(e, write.Step.Object)
		}
	}
	for _, c := range all {
		switch {
		case c.step.Kind == trace.HousekeepingStep && c.does(ir.Update, ir.UpdateCopy):
			c.kind = ir.TypeName(r.Primary)
		case c.does(ir.Delete), c.at.Repeats() && c.does(ir.Get, ir.Create, ir.Update, ir.CreateOrUpdate, ir.CreateOrPatch) && c.callee().Result.Name == "":
			// The trace has no kind for the first, and for a call in a loop only that of the last turn.
			c.kind = kindOf(program, c.object())
		}
	}
	return all
}

func (c *call) succeed(e *trace.Event, kind ir.TypeName) {
	c.kind, c.succeeded = kind, append(c.succeeded, e)
}

func (c *call) object() value {
	return frameOf(c.at.Context).argument(c.at.Instruction(), c.callee().Model.Object)
}

func (c *call) callee() *ir.Call { return c.at.Instruction().Call }

func (c *call) does(effects ...ir.Effect) bool {
	return slices.Contains(effects, c.callee().Model.Effect)
}

// isIn reports whether any path in a set makes the call.
func (c *call) isIn(set trace.EventSet) bool { return slices.ContainsFunc(c.failed, set.Has) }

// cleansUp reports whether the call is only made while the primary is being deleted.
func (c *call) cleansUp() bool {
	return !slices.ContainsFunc(c.failed, func(e *trace.Event) bool { return !e.Deleting })
}

// made reports whether an event is an outcome of the call.
func (c *call) made(e *trace.Event) bool { return e.At == c.at }

// blamedBy reports whether an origin is the failure of the call, or of a helper that passes that on.
func (c *call) blamedBy(o *trace.Origin) bool {
	return o.Kind == trace.FromFailure && c.at.In(o.Step.At.Context) == o.Step.At
}

// mayStandFor reports whether a write can have the effect of another on the same object. An Update brings
// nothing into being, but a Patch may be server-side apply.
func (c *call) mayStandFor(other *call) bool {
	switch {
	case c.does(ir.NoEffect, ir.CreateOrPatch):
		return true
	case c.does(ir.Delete), other.does(ir.Delete):
		return c.does(ir.Delete) && other.does(ir.Delete)
	case other.writesStatus():
		return c.writesStatus() || c.does(ir.PatcherPatch)
	case other.does(ir.Create) && c.does(ir.Update, ir.UpdateCopy, ir.Scale, ir.PatcherPatch):
		return c.at.Callee() == "Patch" && !c.does(ir.PatcherPatch)
	}
	return !c.writesStatus()
}

func (c *call) writesStatus() bool { return c.does(ir.SubUpdate, ir.SubPatch, ir.UpdateStatus) }

// named returns the site that names a remote step: the call by which it leaves the package, or else its own.
func (c *call) named() trace.Site {
	at := c.at
	for !at.Context.IsOwn() && at.Context.Caller.IsValid() {
		at = at.Context.Caller
	}
	return at
}
