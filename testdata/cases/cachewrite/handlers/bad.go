// Package handlers shows the functions that are given an event's object.
package handlers

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"cases.example/cases/cachewrite/spellings/edits"
)

type Controller struct{ seen map[string]bool }

func (c *Controller) Register(informer cache.SharedIndexInformer) {
	_, _ = informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    c.add,
		UpdateFunc: func(_, obj any) { c.add(obj) },
		DeleteFunc: func(obj any) {
			pod, ok := obj.(*corev1.Pod)
			if !ok {
				pod = obj.(cache.DeletedFinalStateUnknown).Obj.(*corev1.Pod)
			}
			strip(pod) // expect: cachewrite/event
		},
	})
	_, _ = informer.AddEventHandler(&listener{})
}

func (c *Controller) add(obj any) {
	pod := obj.(*corev1.Pod)
	c.seen[pod.Name] = true
	pod.ManagedFields = nil // expect: cachewrite/event
}

func strip(pod *corev1.Pod) { pod.ManagedFields = nil }

type listener struct {
	cache.ResourceEventHandlerFuncs
}

func (*listener) OnUpdate(old, _ any) {
	old.(*corev1.Pod).ResourceVersion = "" // expect: cachewrite/event
}

func (c *Controller) owners(_ context.Context, obj client.Object) []reconcile.Request {
	obj.SetNamespace("default") // expect: cachewrite/event
	return []reconcile.Request{{NamespacedName: client.ObjectKeyFromObject(obj)}}
}

func ownersIn(namespace string) handler.MapFunc {
	return func(_ context.Context, obj client.Object) []reconcile.Request {
		obj.GetLabels()["namespace"] = namespace // expect: cachewrite/event
		return nil
	}
}

func (c *Controller) Handlers() []handler.EventHandler {
	return []handler.EventHandler{
		handler.EnqueueRequestsFromMapFunc(c.owners),
		handler.EnqueueRequestsFromMapFunc(ownersIn("default")),
		handler.Funcs{CreateFunc: func(_ context.Context, e event.CreateEvent, _ workqueue.TypedRateLimitingInterface[reconcile.Request]) {
			strip(e.Object.(*corev1.Pod)) // expect: cachewrite/event
		}},
	}
}

var Filter = predicate.NewPredicateFuncs(func(obj client.Object) bool {
	delete(obj.GetAnnotations(), "seen") // expect: cachewrite/event
	return len(obj.GetAnnotations()) > 0
})

func Named() predicate.Predicate {
	return predicate.NewPredicateFuncs(edits.IsNamed) // expect: cachewrite/event
}

type specChanged struct {
	predicate.TypedFuncs[*corev1.Pod]
}

func (specChanged) Update(e event.TypedUpdateEvent[*corev1.Pod]) bool {
	e.ObjectOld.Status = e.ObjectNew.Status // expect: cachewrite/event
	return e.ObjectOld.String() != e.ObjectNew.String()
}
