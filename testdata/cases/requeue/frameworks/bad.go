// Package frameworks shows retries under a client-go worker and under Knative.
package frameworks

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"knative.dev/pkg/reconciler"

	"cases.example/cases/api/clientset"
	canalreconciler "cases.example/cases/api/harbor/reconciler/canal"
	harborv1 "cases.example/cases/api/harbor/v1"
	"cases.example/cases/api/listers"
	"cases.example/cases/internal/depot"
)

type worker struct {
	Client  clientset.Interface
	Widgets listers.WidgetLister
	Depot   *depot.Client
	Queue   workqueue.TypedRateLimitingInterface[string]
}

// Handling only logs its errors.
type Handling struct{ worker }

func (c *Handling) Work(ctx context.Context) {
	key, _ := c.Queue.Get()
	defer c.Queue.Done(key)
	if err := c.sync(ctx, key); err != nil {
		c.Queue.AddRateLimited(key)
	}
}

func (c *Handling) sync(ctx context.Context, key string) error {
	namespace, name, err := cache.SplitMetaNamespaceKey(key)
	if err != nil {
		return nil
	}
	w, err := c.Widgets.Widgets(namespace).Get(name)
	if err != nil {
		return nil
	}
	if err := c.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		utilruntime.HandleError(err)
		return nil // expect: requeue/dropped
	}
	w = w.DeepCopy()
	w.Status.Conditions = nil
	if _, err := c.Client.Widgets(namespace).UpdateStatus(ctx, w, metav1.UpdateOptions{}); err != nil { // expect: requeue/status-error
		utilruntime.HandleError(err)
	}
	return nil
}

// Hasty queues its key after thirty nanoseconds.
type Hasty struct{ worker }

func (c *Hasty) Work(ctx context.Context) {
	key, _ := c.Queue.Get()
	defer c.Queue.Done(key)
	if err := c.sync(ctx, key); err != nil {
		c.Queue.AddRateLimited(key)
	}
}

func (c *Hasty) sync(ctx context.Context, key string) error {
	namespace, name, err := cache.SplitMetaNamespaceKey(key)
	if err != nil {
		return nil
	}
	w, err := c.Widgets.Widgets(namespace).Get(name)
	if err != nil {
		return nil
	}
	if err := c.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		c.Queue.AddAfter(key, 30) // expect: requeue/no-unit
		return nil
	}
	w = w.DeepCopy()
	w.Status.Conditions = nil
	_, err = c.Client.Widgets(namespace).UpdateStatus(ctx, w, metav1.UpdateOptions{})
	return err
}

// Marking marks the failure and reports success.
type Marking struct{ Depot *depot.Client }

var _ canalreconciler.Interface = (*Marking)(nil)

func (r *Marking) ReconcileKind(ctx context.Context, c *harborv1.Canal) reconciler.Event {
	if err := r.Depot.Provision(ctx, c.Name, c.Spec.Size); err != nil {
		c.Status.MarkNotDredged("ProvisionFailed", err)
		return nil // expect: requeue/dropped
	}
	c.Status.MarkDredged()
	c.Status.MarkFilled()
	return nil
}
