package kube

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// fetchIfExists gets an object from an informer's store, which tells of a missing one with false, and never fails.
func (k *Model) fetchIfExists(c *interp.Call) []*interp.State {
	s, typ := c.State, c.Callee.Result
	c.At.Mark(trace.LooksUp)
	none := c.Results(sym.Zero, sym.Zero, sym.Zero)
	first := Of(s).Stored == nil
	if !k.fetchesPrimary(c, typ.Name) {
		missing := s.Fork().Return(none)
		return append(c.Succeed(k.otherObject(c, typ.Name, c.Operand()).WithType(typ), sym.True), missing...)
	}
	var missing []*interp.State
	if first {
		missing = s.Fork().Return(none)
		Of(missing[0]).Exempt = trace.NotFetched
	}
	return append(c.Succeed(s.Allocate(c.At, 0, typ, Of(s).Stored), sym.True), missing...)
}

// dequeue takes an item off a work queue. If the reconciler itself begins with that, the item is its request.
//
//	func (c *Controller) processNextItem(ctx context.Context) bool {
//		key, quit := c.queue.Get()
func (k *Model) dequeue(c *interp.Call) []*interp.State {
	if k.Primary.Request == nil || c.At.Context.Depth > 0 || Of(c.State).Stored != nil {
		return c.TryUnknown(interp.Local)
	}
	return c.Succeed(k.Primary.Request.Symbol(), sym.Zero)
}
