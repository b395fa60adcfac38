package frameworks

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"
	"knative.dev/pkg/controller"
	"knative.dev/pkg/reconciler"

	canalreconciler "cases.example/cases/api/harbor/reconciler/canal"
	harborv1 "cases.example/cases/api/harbor/v1"
	"cases.example/cases/internal/depot"
)

// Queueing puts its key back.
type Queueing struct{ worker }

func (c *Queueing) Work(ctx context.Context) {
	key, _ := c.Queue.Get()
	defer c.Queue.Done(key)
	if err := c.sync(ctx, key); err != nil {
		c.Queue.AddRateLimited(key)
	}
}

func (c *Queueing) sync(ctx context.Context, key string) error {
	namespace, name, err := cache.SplitMetaNamespaceKey(key)
	if err != nil {
		return nil
	}
	w, err := c.Widgets.Widgets(namespace).Get(name)
	if err != nil {
		return nil
	}
	if err := c.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		c.Queue.AddAfter(key, time.Minute)
		return nil
	}
	w = w.DeepCopy()
	w.Status.Conditions = nil
	if _, err := c.Client.Widgets(namespace).UpdateStatus(ctx, w, metav1.UpdateOptions{}); err != nil {
		c.Queue.AddRateLimited(key)
	}
	return nil
}

// Waiting asks for a later pass.
type Waiting struct{ Depot *depot.Client }

var _ canalreconciler.Interface = (*Waiting)(nil)

func (r *Waiting) ReconcileKind(ctx context.Context, c *harborv1.Canal) reconciler.Event {
	if err := r.Depot.Provision(ctx, c.Name, c.Spec.Size); err != nil {
		c.Status.MarkNotDredged("ProvisionFailed", err)
		return controller.NewRequeueAfter(time.Minute)
	}
	c.Status.MarkDredged()
	c.Status.MarkFilled()
	return nil
}

// Permanent asks for none.
type Permanent struct{ Depot *depot.Client }

var _ canalreconciler.Interface = (*Permanent)(nil)

func (r *Permanent) ReconcileKind(ctx context.Context, c *harborv1.Canal) reconciler.Event {
	if err := r.Depot.Provision(ctx, c.Name, c.Spec.Size); err != nil {
		c.Status.MarkNotDredged("ProvisionFailed", err)
		return controller.NewPermanentError(err)
	}
	c.Status.MarkDredged()
	c.Status.MarkFilled()
	return nil
}
