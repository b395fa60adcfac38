package engine

import (
	"slices"

	"github.com/reconcilelint/reconcilelint/internal/engine/interp"
	"github.com/reconcilelint/reconcilelint/internal/engine/ir"
	"github.com/reconcilelint/reconcilelint/internal/engine/kube"
)

// maxStepWeight is the weight past which a step is not run by itself either.
const maxStepWeight = 4 * interp.FullBudget

// runSteps runs the get-or-create helpers that a large reconciler has left out. What they do with their own
// objects can be judged without their caller:
//
//	func (r *Reconciler) ensureCertificates(ctx context.Context, w *v1.Widget) error {
//		err := r.Get(ctx, key, &corev1.Secret{})
func (e *explorer) runSteps() {
	const traits = ir.GetsObject | ir.WritesAPI
	done := map[*ir.Func]bool{}
	for _, caller := range e.pkg.Funcs {
		if !e.covered[caller.Name] {
			continue
		}
		for name := range caller.References {
			fn := e.code.Func(name)
			if fn == nil || done[fn] || e.covered[name] || fn.Package() != e.pkg || fn.Traits&traits != traits || fn.Weight > maxStepWeight || !getsItself(fn) {
				continue
			}
			done[fn] = true
			e.protect(fn, func() {
				m := interp.New(e.code, interp.Detail{Budget: interp.FullBudget, MaxSteps: interp.MaxSteps / 10})
				kube.New(m, kube.Plan{})
				if interp.Within(func() { m.Run(fn, m.Start(fn)) }) == nil {
					e.out.Steps = append(e.out.Steps, new(m.Finish()))
				}
			})
		}
	}
}

func getsItself(fn *ir.Func) bool {
	return slices.ContainsFunc(fn.Blocks, func(b ir.Block) bool {
		return slices.ContainsFunc(b.Instrs, func(in ir.Instr) bool { return in.Call != nil && in.Call.Model.Effect.Traits()&ir.GetsObject != 0 })
	})
}
