package interp

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// runCallback makes a call that is not entered, and that is sure to run a function which it is given. It
// reports false for any other.
func (c *Call) runCallback() ([]*State, bool) {
	if c.Func != nil && c.Func.Traits&touchesStatus != 0 {
		return nil, false
	}
	i := slices.IndexFunc(c.Args, func(v *sym.Value) bool {
		return v.Kind == sym.KindClosure && v.Func != nil && (v.Func.LoopBody || v.Func.Fallible && v.Func.Traits&(ir.Relevant|ir.Remote) != 0)
	})
	switch results := c.Callee.Results; {
	case i < 0:
		return nil, false
	case c.Args[i].Func.LoopBody:
		return c.rangeOver(c.Args[i]), true
	case c.Func != nil || c.Callee.Name == "" || c.Callee.Method != "" || len(results) == 0 || results[len(results)-1] != ir.SortError:
		return nil, false
	}
	c.State.Except(trace.RunsCallback, c.At)
	return c.attempt(c.Args[i]), true
}

// items returns the arguments for a function that a library calls.
func (c *Call) items(s *State, fn *ir.Func) []*sym.Value {
	args := make([]*sym.Value, fn.Params)
	for i := range args {
		args[i] = s.Fresh(c.At, len(c.Callee.Results)+i)
		args[i].Node.Vague, args[i].Node.Listed = true, !s.machine.collected
	}
	return args
}

// rangeOver runs the body of a loop over an iterator that is not followed, for none, one or two items:
//
//	for name := range strings.SplitSeq(w.Spec.Names, ",") {
func (c *Call) rangeOver(body *sym.Value) []*State {
	var out []*State
	for turn, states := 0, []*State{c.State}; len(states) > 0; turn++ {
		var next []*State
		for _, s := range states {
			if out = append(out, s); turn == maxVisits {
				continue
			}
			s = s.Fork()
			for _, s := range s.Callback(c.At, body, c.items(s, body.Func)) {
				if s.Result.IsZero() {
					out = append(out, s)
				} else {
					next = append(next, s)
				}
			}
		}
		states = next
	}
	for _, s := range out {
		s.Result = nil
	}
	return out
}

// attempt runs the last attempt of a library's function that takes a fallible one, and returns its results:
//
//	err := retry.Do(func() error { return r.Status().Update(ctx, w) })
func (c *Call) attempt(f *sym.Value) []*State {
	out := c.State.Callback(c.At, f, c.items(c.State, f.Func))
	for _, s := range out {
		results := []*sym.Value{s.Result}
		if s.Result.Kind == sym.KindTuple {
			results = s.Result.Items
		}
		last := len(results) - 1
		s.Result = c.Results(results[last], results[:last]...)
	}
	return out
}
