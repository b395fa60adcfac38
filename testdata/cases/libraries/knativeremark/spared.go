package knativeremark

import (
	"context"

	"knative.dev/pkg/apis"
	"knative.dev/pkg/reconciler"

	harborv1 "cases.example/cases/api/harbor/v1"
	"cases.example/cases/internal/depot"
)

// TestedReconciler only marks a Canal that it finds ready, which after the reset is none of a new generation.
type TestedReconciler struct {
	Depot *depot.Client
}

func (r *TestedReconciler) ReconcileKind(ctx context.Context, c *harborv1.Canal) reconciler.Event {
	if c.Status.GetCondition(apis.ConditionReady).IsTrue() {
		c.Status.MarkDredged()
	}
	if err := r.Depot.Publish(ctx, c.Name); err != nil {
		return err
	}
	c.Status.MarkDredged()
	c.Status.MarkFilled()
	return nil
}

// FeederReconciler leaves Filled alone only for a feeder that is up to date and has no Ready.
type FeederReconciler struct {
	Feeder func(name string) *harborv1.Canal
}

func (r *FeederReconciler) ReconcileKind(_ context.Context, c *harborv1.Canal) reconciler.Event {
	c.Status.MarkDredged()
	feeder := r.Feeder("upstream")
	if feeder.Generation != feeder.Status.ObservedGeneration {
		c.Status.MarkNotFilled("FeederBehind", context.DeadlineExceeded)
		return nil
	}
	ready := feeder.Status.GetCondition(apis.ConditionReady)
	if ready == nil {
		return nil
	}
	if !ready.IsTrue() {
		return nil // expect: earlyexit/new-generation
	}
	c.Status.MarkFilled()
	return nil
}
