// Package flows shows longer ways from the cache to a write, and longer ways to a copy.
package flows

import (
	"context"
	"encoding/json"
	"sort"
	"sync"

	wcore "github.com/rancher/wrangler/v3/pkg/generated/controllers/core/v1"
	"github.com/rancher/wrangler/v3/pkg/generic"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	appslisters "k8s.io/client-go/listers/apps/v1"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/retry"
	"k8s.io/utils/ptr"
	"knative.dev/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

type Controller struct {
	pods    corelisters.PodLister
	deps    appslisters.DeploymentLister
	factory informers.SharedInformerFactory
	api     kubernetes.Interface
	current *corev1.Pod
	secrets wcore.SecretCache
	cached  generic.CacheInterface[*corev1.Pod]
	stamper stamper
}

type stamper interface{ Stamp(*corev1.Pod) }
type stampA struct{}
type stampB struct{}

func (stampA) Stamp(p *corev1.Pod) { p.Labels["a"] = "" }

func (stampB) Stamp(p *corev1.Pod) { p.Labels["b"] = "" }

func (c *Controller) get() *corev1.Pod { p, _ := c.pods.Pods("").Get("a"); return p }

func (c *Controller) template() {
	d, _ := c.factory.Apps().V1().Deployments().Lister().Deployments("").Get("a")
	d.Spec.Replicas = ptr.To[int32](1) // expect: cachewrite/lister
	t := d.Spec.Template
	t.Labels["a"] = "" // expect: cachewrite/lister
	p := &corev1.Pod{Spec: t.Spec}
	for i := range p.Spec.Containers {
		p.Spec.Containers[i].Env = append(p.Spec.Containers[i].Env, corev1.EnvVar{}) // expect: cachewrite/lister
	}
}

func (c *Controller) throughTheReceiver() {
	c.current = c.get()
	c.touch() // expect: cachewrite/lister
}

func (c *Controller) touch() { c.current.Name = "" }

func (c *Controller) wrangler() {
	s, _ := c.secrets.Get("a", "b")
	s.Data["a"] = nil // expect: cachewrite/lister
	p, _ := c.cached.Get("a", "b")
	p.Name = "" // expect: cachewrite/lister
}

func (c *Controller) everyImplementation() {
	c.stamper.Stamp(c.get()) // expect: cachewrite/lister
}

func (c *Controller) steps() {
	p := c.get()
	for _, step := range []func(*corev1.Pod){stampA{}.Stamp, func(p *corev1.Pod) { p.Name = "" }} {
		step(p) // expect: cachewrite/lister
	}
}

func (c *Controller) groups() {
	l, _ := c.pods.List(labels.Everything())
	var wg sync.WaitGroup
	for _, p := range l {
		wg.Go(func() { p.Name = "" })             // expect: cachewrite/lister
		go func(q *corev1.Pod) { q.Name = "" }(p) // expect: cachewrite/lister
	}
	by := map[string][]*corev1.Pod{}
	for _, p := range l {
		by[p.Spec.NodeName] = append(by[p.Spec.NodeName], p)
	}
	for _, g := range by {
		sort.Slice(g, func(i, j int) bool { return false })
		g[0].Name = "" // expect: cachewrite/lister
	}
	var vals []corev1.Pod
	for _, p := range l {
		vals = append(vals, *p)
	}
	for i := range vals {
		vals[i].Name = ""
		vals[i].Labels["a"] = "" // expect: cachewrite/lister
	}
}

func (c *Controller) inPlace(data []byte) {
	p := c.get()
	_ = json.Unmarshal(data, &p.Spec) // expect: cachewrite/lister
	q := c.get()
	a, _ := meta.Accessor(q)
	a.SetLabels(nil)                                            // expect: cachewrite/lister
	q.GetObjectKind().SetGroupVersionKind(q.GroupVersionKind()) // expect: cachewrite/lister
	r := c.get()
	cp := r.DeepCopy()
	cp.Labels = r.Labels
	cp.Labels["a"] = ""                                                                             // expect: cachewrite/lister
	r.Spec.Containers[0].Resources.Limits[corev1.ResourceCPU] = r.Spec.Overhead[corev1.ResourceCPU] // expect: cachewrite/lister
	_ = append(r.Finalizers[:1], r.Finalizers[2:]...)                                               // expect: cachewrite/lister
	r.Spec.Priority = nil                                                                           // expect: cachewrite/lister
	*r = corev1.Pod{}                                                                               // expect: cachewrite/lister
}

func (c *Controller) outOfClosuresAndSwitches(ctx context.Context) {
	var p *corev1.Pod
	_ = retry.RetryOnConflict(retry.DefaultRetry, func() (err error) {
		p, err = c.pods.Pods("").Get("a")
		return err
	})
	p.Name = "" // expect: cachewrite/lister
	d, err := c.deps.Deployments("").Get("a")
	switch {
	case apierrors.IsNotFound(err):
		d = &appsv1.Deployment{}
	case err != nil:
		return
	}
	changed := false
	if d.Spec.Paused {
		changed = true
	}
	if changed {
		d.Spec.Paused = false // expect: cachewrite/lister
	}
}

func (c *Controller) firstAttempt(ctx context.Context) {
	p := c.get()
	_ = retry.RetryOnConflict(retry.DefaultRetry, func() error {
		p.Name = "" // expect: cachewrite/lister
		_, err := c.api.CoreV1().Pods("").Update(ctx, p, metav1.UpdateOptions{})
		if err != nil {
			p, _ = c.api.CoreV1().Pods("").Get(ctx, "", metav1.GetOptions{})
		}
		return err
	})
	q := c.get()
	for range 3 {
		q.Name = "" // expect: cachewrite/lister
		q, _ = c.api.CoreV1().Pods("").Update(ctx, q, metav1.UpdateOptions{})
	}
}

func normalize[T client.Object](o T) { o.SetResourceVersion("") }

func (c *Controller) handlers(i cache.SharedIndexInformer) {
	normalize(c.get()) // expect: cachewrite/lister
	_, _ = i.AddEventHandler(controller.HandleAll(func(o any) {
		if m, ok := o.(metav1.Object); ok {
			m.SetName("") // expect: cachewrite/event
		}
	}))
	_, _ = i.AddEventHandler(cache.FilteringResourceEventHandler{FilterFunc: func(o any) bool {
		switch t := o.(type) {
		case *corev1.Pod:
			t.Name = "" // expect: cachewrite/event
		}
		return true
	}})
	for _, o := range i.GetStore().List() {
		o.(*corev1.Pod).Name = "" // expect: cachewrite/lister
	}
	_ = handler.TypedEnqueueRequestsFromMapFunc(func(_ context.Context, p *corev1.Pod) []reconcile.Request {
		sort.Strings(p.Finalizers) // expect: cachewrite/event
		return nil
	})
	keep := func(o client.Object) bool { normalize(o); return true }
	_ = predicate.Funcs{CreateFunc: func(e event.CreateEvent) bool {
		return keep(e.Object) // expect: cachewrite/event
	}, UpdateFunc: func(e event.UpdateEvent) bool {
		o, n := e.ObjectOld.(*corev1.Pod), e.ObjectNew.(*corev1.Pod)
		for _, p := range []*corev1.Pod{o, n} {
			p.Name = "" // expect: cachewrite/event
		}
		return true
	}}
}
