// Package typedreply shows the reply to a typed Update sent on as the status.
package typedreply

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"

	"cases.example/cases/api/clientset"
	"cases.example/cases/api/listers"
	"cases.example/cases/forms/kit"
)

type C struct {
	l  listers.WidgetLister
	cs clientset.Interface
	q  workqueue.TypedRateLimitingInterface[string]
}

func (c *C) enqueue(o any) {
	if k, err := cache.MetaNamespaceKeyFunc(o); err == nil {
		c.q.Add(k)
	}
}

func (c *C) Next(ctx context.Context) {
	k, _ := c.q.Get()
	defer c.q.Done(k)
	if c.syncKey(ctx, k) != nil {
		c.q.AddRateLimited(k)
	}
}

func (c *C) syncKey(ctx context.Context, key string) error { // expect: observedgen/never-set
	ns, name, err := cache.SplitMetaNamespaceKey(key)
	if err != nil {
		return nil
	}
	orig, err := c.l.Widgets(ns).Get(name)
	if err != nil {
		return err
	}
	w := orig.DeepCopy()
	w.Status.Endpoint = name
	w.Labels = map[string]string{"a": "b"}
	w, err = c.cs.Widgets(ns).Update(ctx, w, metav1.UpdateOptions{}) // expect: statuslost/overwritten
	if err != nil {
		return err
	}
	kit.Mark(w, "Ready", metav1.ConditionTrue)
	_, err = c.cs.Widgets(ns).UpdateStatus(ctx, w, metav1.UpdateOptions{})
	return err
}
