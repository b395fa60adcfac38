// Package opaqueheld shows correct reconcilers that put the object where it is not followed.
package opaqueheld

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"

	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

// Listed leaves it in a slice for a worker.
type Listed struct {
	client.Client
	Depot   *depot.Client
	pending []*shopv1.Gadget
}

func (r *Listed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		mark.NotReady(&g.Status.Conditions, "probe")
		r.pending = append(r.pending, g)
		return ctrl.Result{}, err
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// Shared leaves it in a sync.Map.
type Shared struct {
	client.Client
	Depot   *depot.Client
	pending sync.Map
}

func (r *Shared) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		mark.NotReady(&g.Status.Conditions, "probe")
		r.pending.Store(g.Name, g)
		return ctrl.Result{}, err
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// Queued queues the write.
type Queued struct {
	client.Client
	Depot *depot.Client
	tasks workqueue.TypedInterface[*task]
}

func (r *Queued) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		mark.NotReady(&g.Status.Conditions, "probe")
		r.tasks.Add(&task{func() error { return r.Status().Update(ctx, g) }})
		return ctrl.Result{}, err
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

type task struct{ run func() error }

// Iterated writes whatever an iterator yields.
type Iterated struct {
	client.Client
	Depot *depot.Client
}

func (r *Iterated) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		mark.NotReady(&g.Status.Conditions, "probe")
		for o := range slices.Values([]client.Object{g}) {
			err = errors.Join(err, r.Status().Update(ctx, o))
		}
		return ctrl.Result{}, err
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// Reflected empties the conditions by reflection.
type Reflected struct {
	client.Client
	Depot *depot.Client
}

func (r *Reflected) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		reflect.ValueOf(g).Elem().FieldByName("Status").FieldByName("Conditions").SetZero()
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}
