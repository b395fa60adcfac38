package interp

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// Steps that run side by side hand in their errors through a channel, or a slice with a place for each. Of
// those only the first failure is kept, which is what decides how the pass ends.

func (e evaluator) makeErrors() *sym.Value {
	errs := sym.NewHandle(sym.Errors)
	errs.Node = e.Allocate(e.at, 0, ir.Type{}, sym.Zero).Node
	errs.Node.Collects = true
	return errs
}

func (e evaluator) sendError(channel, err *sym.Value) {
	if !channel.IsHandle(sym.Errors) {
		e.at.Mark(trace.Works)
	} else if !e.Content(channel.Node).IsFailure() {
		e.SetContent(channel.Node, err)
	}
}

// receive takes the failure out of a channel. Without one it gives nil, for as long as the channel is open.
func (e evaluator) receive(channel *sym.Value) *sym.Value {
	err, open := e.computed(), e.Fresh(e.at, 1)
	if channel.IsHandle(sym.Errors) {
		if err = e.Content(channel.Node); err.Kind == sym.KindError {
			open = sym.True
			e.SetContent(channel.Node, sym.Zero)
		} else if err.IsZero() && e.in.CommaOK {
			open = sym.Zero // a loop that collects what comes has no nil to tell from a failure
		}
	}
	if e.in.CommaOK {
		return sym.Tuple(err, open)
	}
	return err
}

// Collected returns such a slice as one of its only element that matters. It returns any other value as it is.
func (s *State) Collected(v *sym.Value) *sym.Value {
	if !v.IsHandle(sym.Errors) {
		return v
	}
	return &sym.Value{Kind: sym.KindSlice, N: 1, Items: []*sym.Value{s.Content(v.Node)}}
}

// collectsErrors reports whether a callee is given such a channel or slice.
func (c *Call) collectsErrors() bool {
	return slices.ContainsFunc(c.inputs(), func(v *sym.Value) bool { return c.State.Deref(v).IsHandle(sym.Errors) })
}
