// Package knativeevent shows that Knative retries a Warning event only if it is wrapped.
package knativeevent

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"knative.dev/pkg/reconciler"

	_ "cases.example/cases/api/harbor/reconciler/canal"
	harborv1 "cases.example/cases/api/harbor/v1"
	"cases.example/cases/internal/depot"
)

// Wrapped asks for a retry that its guard then skips.
type Wrapped struct {
	Depot *depot.Client
}

func (r *Wrapped) ReconcileKind(ctx context.Context, c *harborv1.Canal) reconciler.Event {
	if c.Status.ObservedGeneration == c.Generation { // expect: observedgen/retry-blocked
		return nil
	}
	if err := r.Depot.Publish(ctx, c.Name); err != nil {
		c.Status.MarkNotFilled("PublishFailed", err)
		event := reconciler.NewEvent(corev1.EventTypeWarning, "PublishFailed", "%v", err)
		return fmt.Errorf("filling: %w", event)
	}
	c.Status.MarkDredged()
	c.Status.MarkFilled()
	return nil
}

// Bare asks for none.
type Bare struct {
	Depot *depot.Client
}

func (r *Bare) ReconcileKind(ctx context.Context, c *harborv1.Canal) reconciler.Event {
	if c.Status.ObservedGeneration == c.Generation {
		return nil
	}
	if err := r.Depot.Publish(ctx, c.Name); err != nil {
		c.Status.MarkNotFilled("PublishFailed", err)
		event := reconciler.NewEvent(corev1.EventTypeWarning, "PublishFailed", "%v", err)
		return event
	}
	c.Status.MarkDredged()
	c.Status.MarkFilled()
	return nil
}
