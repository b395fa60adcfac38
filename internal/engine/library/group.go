package library

import (
	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
)

// The functions of an errgroup or a WaitGroup are run where they are started, which is one of the orders in
// which they can run. That is only done for a group of the pass's own: no pass waits for any other.

// firstError is the field in which a group keeps what Wait returns.
const firstError = "err"

// NewGroup makes an errgroup.Group.
func NewGroup(c *interp.Call) *sym.Value {
	return c.State.Allocate(c.At, 0, c.Callee.Result, sym.Zero)
}

func isOwnGroup(v *sym.Value) bool { return v.Kind == sym.KindPointer && !v.Node.Root.Lasting }

// GroupGo runs a function of a group where it is started.
func GroupGo(c *interp.Call) []*interp.State {
	group, f := c.Object(), c.Operand()
	if !isOwnGroup(group) {
		return c.Opaque()
	}
	out := c.State.Callback(c.At, f, nil, group)
	for _, s := range out {
		if err := group.Node.Child(firstError); !s.Result.IsZero() && !s.Load(err).IsFailure() && (f.Func == nil || f.Func.Fallible) {
			s.Put(err, s.Result, s.Edit(c.At))
		}
		s.Result = nil
	}
	return out
}

// GroupWait returns the first failure of a group.
func GroupWait(c *interp.Call) []*interp.State {
	if group := c.Object(); isOwnGroup(group) {
		if err := c.State.Load(group.Node.Child(firstError)); err.IsZero() || err.Kind == sym.KindError {
			return c.State.Return(err)
		}
	}
	return c.Try(interp.Remote)
}
