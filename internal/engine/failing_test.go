package engine_test

import (
	"slices"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/engine/enginetest"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

func TestWritesFailOnlyInDoubt(t *testing.T) {
	const write = "r.Status().Update(ctx, w)"
	enginetest.Check(t, "", map[string]enginetest.Case{
		"Returned":  {Body: "if err := " + write + "; err != nil { return ctrl.Result{}, errors.Join(errSpec, err) }"},
		"Repeated":  {Body: "_ = " + write},
		"Retried":   {Body: "if r.Flags[0] { _ = " + write + "; return ctrl.Result{}, errSpec }"},
		"Discarded": {Body: "if r.Flags[0] { _ = " + write + "; return ctrl.Result{}, nil }", Want: "nothing"},
		"Requeued":  {Body: "if err := " + write + "; err != nil { return ctrl.Result{Requeue: true}, nil }", Want: "requeue"},
	}, func(r *trace.Reconciler) (retries []string) {
		failing := r.FailingWrites
		if failing == nil {
			return nil
		}
		var failures []*trace.Event
		for e, fail := range trace.All[trace.Fail](failing) {
			if fail.Step.Name == "Update" {
				failures = append(failures, e)
			}
		}
		after := failing.Successors().After(failures, func(*trace.Event) bool { return false })
		for e, end := range trace.All[trace.End](failing) {
			if after.Has(e) {
				retries = trace.With(retries, string(end.Retry.Kind))
			}
		}
		return slices.Sorted(slices.Values(retries))
	})
}
