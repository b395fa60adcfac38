package exit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/reconcilelint/reconcilelint/internal/engine/enginetest"
	"github.com/reconcilelint/reconcilelint/internal/engine/trace"
)

func TestClasses(t *testing.T) {
	const helpers = `
func (r *Base) step(ctx context.Context, w *v1.Widget) error {
	if err := r.Remote.Do(ctx); err != nil {
		return err
	}
	set(w, "Ready", "True")
	return nil
}
`
	const fetch = `if err := r.Get(ctx, client.ObjectKey{Name: "g"}, g); err != nil { return ctrl.Result{}, %s }` + "\n"
	enginetest.Check(t, helpers, map[string]enginetest.Case{
		"Failure":  {Body: `if err := r.Remote.Do(ctx); err != nil { return ctrl.Result{}, err }`, Want: "failure retried: Do fails"},
		"Dropped":  {Body: `if err := r.Remote.Do(ctx); err != nil { return ctrl.Result{}, nil }`, Want: "failure: Do fails"},
		"InHelper": {Body: `if err := r.step(ctx, w); err != nil { return ctrl.Result{}, err }`, Want: "failure retried: Do fails"},
		"Refused":  {Body: `if w.Spec.Size == 0 { return ctrl.Result{}, errSpec }`, Want: "failure retried: an error is made"},
		"Skip":     {Body: `if w.Spec.Size == 0 { return ctrl.Result{}, nil }`, Want: "skip: this branch leaves early"},
		"Pause":    {Body: `if w.Labels["paused"] != "" { return ctrl.Result{}, nil }`, Want: "skip: it is paused or suspended"},
		"Ready":    {Body: `if meta.IsStatusConditionTrue(w.Status.Conditions, "Ready") { return ctrl.Result{}, nil }; r.Flags = nil; set(w, "Ready", "False")`, Want: "done: status already has the value"},
		"Missing":  {Body: fmt.Sprintf(fetch, "client.IgnoreNotFound(err)"), Want: "waiting: an object that is needed is not found; failure retried: Get fails"},
		"Wait": {
			Body: fmt.Sprintf(fetch, "err") + `if g.Status.Endpoint == "" { return ctrl.Result{Requeue: true}, nil }`,
			Want: "failure retried: Get fails; waiting retried: another object's status says not yet",
		},
		"Finalizer": {Body: `if err := r.Update(ctx, w); err != nil { return ctrl.Result{}, err }`, Want: "failure housekeeping retried: Update fails"},
	}, func(r *trace.Reconciler) (early []string) {
		for _, e := range r.Exits {
			if e.Cause.Text != "" {
				class := strings.TrimSpace(fmt.Sprint(e.Class, " ", e.Exempt))
				if e.Retried {
					class += " retried"
				}
				early = trace.With(early, class+": "+e.Cause.Text)
			}
		}
		return early
	})
}

func TestPolicy(t *testing.T) {
	const work = "if err := r.Remote.Do(ctx); err != nil { return ctrl.Result{}, err }\n"
	enginetest.Check(t, "", map[string]enginetest.Case{
		"Plain":   {Body: work, Want: "always; 0 guards"},
		"Guarded": {Body: "if w.Status.ObservedGeneration == w.Generation { return ctrl.Result{}, nil }\n" + work, Want: "success; 1 guards"},
		"PutBack": {
			Body: `old := w.Status.ObservedGeneration
			w.Status.ObservedGeneration = w.Generation
			if err := r.Remote.Do(ctx); err != nil { w.Status.ObservedGeneration = old; return ctrl.Result{}, r.Status().Update(ctx, w) }`,
			Want: "success; 0 guards",
		},
	}, func(r *trace.Reconciler) []string {
		return []string{string(r.Policy), fmt.Sprint(len(r.Guards), " guards")}
	})
}
