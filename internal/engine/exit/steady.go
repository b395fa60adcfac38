package exit

import (
	"slices"
	"strings"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/model"
	"github.com/reconcilelint/reconcilelint/internal/engine/sym"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

// rests reports whether some paths leave a state machine's steady state with nothing to do. No later pass
// will do more for this spec, so they are done:
//
//	switch w.Status.Phase {
//	case "Running":
//		if !needsSync(w) {
//			return ctrl.Result{}, nil
//		}
//		w.Status.Phase = "Updating"
func (r *Run) rests(s *interp.State, e *trace.Exit) bool {
	p := of(s)
	if !skipsPlainly(s) || p.cause.Exempt != trace.NotExempt || p.Changed || !e.Clean || p.Observed == trace.Yes {
		return false
	}
	return slices.ContainsFunc(s.TestedInStatus(), func(field *sym.Node) bool {
		state := s.Resolve(field.Symbol())
		return state.Kind == sym.KindString && isSteady(state.Text, e.Final) && r.assigns(field) && r.mayMoveOn(field, p.cause.First)
	})
}

// isSteady reports whether a state may be the one in which an object serves. Nothing but its name tells that
// from a state on the way there, or from a last one. A pass that asks for another is more likely on the way.
func isSteady(state string, final bool) bool {
	words := ir.Words(state)
	if len(words) == 0 || model.NegativePolarity(state) {
		return false
	}
	last := words[len(words)-1]
	serves := slices.ContainsFunc(model.ReadyConditions, func(name string) bool { return strings.EqualFold(name, last) })
	return serves || final && slices.Contains(steadyWords, last)
}

var steadyWords = strings.Fields(`running serving idle stable steady synced reconciled deployed installed provisioned bound established online ok normal`)

// mayMoveOn reports whether the state is one that the reconciler leaves: behind the test for it there is a
// return, and also a way to an edit of the status. A test that only returns is for a state that is final.
func (r *Run) mayMoveOn(field *sym.Node, ret trace.Site) bool {
	for e, same := range trace.All[trace.Unchanged](&r.Machine.Trace) {
		if same.Part != &field.Path || !e.At.LeadsTo(ret) {
			continue
		}
		for test := range e.At.Stack {
			ctx, to := test.Context, ret.In(test.Context)
			if !to.IsValid() {
				continue
			}
			// The test of the state may also be the last operand: if !needsSync(w) && w.Status.Phase == "Running" {
			blocks := ctx.Func.Blocks
			from := blocks[test.Block].Idom
			if slices.ContainsFunc(blocks[test.Block].Succs, func(next int32) bool {
				isOperand := len(blocks[from].Succs) == 2 && from != test.Block && !blocks[test.Block].Body && slices.Contains(blocks[from].Succs, next)
				return isOperand || ctx.Flow.Dominates(next, to.Block) && ctx.Ahead(next)&trace.TouchesStatus != 0
			}) {
				return true
			}
			break
		}
	}
	return false
}
