// Package workers shows controllers that read an informer's untyped store, in a sync function or in the worker itself.
package workers

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"

	"cases.example/cases/api/clientset"
	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type Controller struct {
	API     clientset.Interface
	Widgets cache.Indexer
	Generic cache.GenericLister
	Queue   workqueue.TypedRateLimitingInterface[string]
}

func (c *Controller) store(ctx context.Context, w *shopv1.Widget) error {
	_, err := c.API.Widgets(w.Namespace).UpdateStatus(ctx, w, metav1.UpdateOptions{})
	return err
}

func (c *Controller) Next(ctx context.Context) bool {
	key, quit := c.Queue.Get()
	if quit {
		return false
	}
	defer c.Queue.Done(key)
	if c.byKey(ctx, key) != nil {
		c.Queue.AddRateLimited(key)
	}
	return true
}

func (c *Controller) byKey(ctx context.Context, key string) error {
	item, exists, err := c.Widgets.GetByKey(key)
	if err != nil || !exists {
		return err
	}
	w := item.(*shopv1.Widget).DeepCopy()
	w.Status.ObservedGeneration = w.Generation
	err = c.store(ctx, w)
	w.Status.Endpoint = depot.Endpoint(w.Name) // expect: statuslost/unsaved
	return err
}

func (c *Controller) Inline(ctx context.Context) bool {
	key, quit := c.Queue.Get()
	if quit {
		return false
	}
	defer c.Queue.Done(key)
	item, err := c.Generic.Get(key)
	if err != nil {
		return true
	}
	cached, ok := item.(*shopv1.Widget)
	if !ok {
		return true
	}
	w := cached.DeepCopy()
	w.Status.ObservedGeneration = w.Generation
	if c.store(ctx, w) != nil {
		c.Queue.AddRateLimited(key)
	}
	w.Status.Endpoint = depot.Endpoint(w.Name) // expect: statuslost/unsaved
	return true
}

func (c *Controller) Mended(ctx context.Context) bool {
	key, quit := c.Queue.Get()
	if quit {
		return false
	}
	defer c.Queue.Done(key)
	item, exists, err := c.Widgets.GetByKey(key)
	if err != nil {
		c.Queue.AddRateLimited(key)
		return true
	}
	if exists && c.sync(ctx, item.(*shopv1.Widget).DeepCopy()) != nil {
		c.Queue.AddRateLimited(key)
	}
	return true
}

func (c *Controller) sync(ctx context.Context, w *shopv1.Widget) error {
	w.Status.ObservedGeneration, w.Status.Endpoint = w.Generation, depot.Endpoint(w.Name)
	return c.store(ctx, w)
}
