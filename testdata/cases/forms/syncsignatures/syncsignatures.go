// Package syncsignatures shows sync functions that take more than a key, or return more or less than an error.
package syncsignatures

import (
	"context"
	"time"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"

	"cases.example/cases/api/clientset"
	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type getter interface {
	Get(namespace, name string) (*shopv1.Widget, error)
}

type Controller struct {
	API     clientset.Interface
	Widgets getter
	Queue   workqueue.TypedRateLimitingInterface[cache.ObjectName]
}

func (c *Controller) Next(ctx context.Context, log logr.Logger) {
	item, quit := c.Queue.Get()
	if quit {
		return
	}
	defer c.Queue.Done(item)
	if err := c.byName(ctx, log, item.Namespace, item.Name); err != nil {
		c.recordFailure(ctx, item, err)
	}
}

func (c *Controller) byName(ctx context.Context, log logr.Logger, namespace, name string) error {
	cached, err := c.Widgets.Get(namespace, name)
	if err != nil {
		return err
	}
	w := cached.DeepCopy()
	w.Status.ObservedGeneration = w.Generation
	if _, err := c.API.Widgets(namespace).UpdateStatus(ctx, w, metav1.UpdateOptions{}); err != nil {
		return err
	}
	w.Status.Endpoint = depot.Endpoint(name) // expect: statuslost/unsaved
	log.Info("synced")
	return nil
}

// recordFailure is called by the worker too, and is no pass of its own.
func (c *Controller) recordFailure(ctx context.Context, item cache.ObjectName, _ error) {
	if cached, err := c.Widgets.Get(item.Namespace, item.Name); err == nil {
		w := cached.DeepCopy()
		w.Status.Endpoint = ""
		_, _ = c.API.Widgets(item.Namespace).UpdateStatus(ctx, w, metav1.UpdateOptions{})
	}
}

func (c *Controller) Start(run func(func(context.Context, cache.ObjectName) (time.Duration, error))) {
	run(c.withDelay)
	run(c.mended)
}

func (c *Controller) withDelay(ctx context.Context, item cache.ObjectName) (time.Duration, error) {
	cached, err := c.Widgets.Get(item.Namespace, item.Name)
	if err != nil {
		return 0, err
	}
	w := cached.DeepCopy()
	w.Status.ObservedGeneration = w.Generation
	_, err = c.API.Widgets(item.Namespace).UpdateStatus(ctx, w, metav1.UpdateOptions{})
	w.Status.Endpoint = depot.Endpoint(item.Name) // expect: statuslost/unsaved
	return time.Minute, err
}

func (c *Controller) mended(ctx context.Context, item cache.ObjectName) (time.Duration, error) {
	cached, err := c.Widgets.Get(item.Namespace, item.Name)
	if err != nil {
		return 0, err
	}
	w := cached.DeepCopy()
	w.Status.ObservedGeneration, w.Status.Endpoint = w.Generation, depot.Endpoint(item.Name)
	_, err = c.API.Widgets(item.Namespace).UpdateStatus(ctx, w, metav1.UpdateOptions{})
	return time.Minute, err
}
