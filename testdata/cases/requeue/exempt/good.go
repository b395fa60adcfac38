package exempt

import (
	"context"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type MendedNotFetched struct {
	client.Client
}

func (r *MendedNotFetched) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	if err := r.Get(ctx, req.NamespacedName, &shopv1.Gadget{}); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	return ctrl.Result{}, nil
}

type MendedNoPrimary struct {
	client.Client
	Depot *depot.Client
}

func (r *MendedNoPrimary) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	if err := r.Depot.Probe(ctx, req.Name); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, nil
}

type MendedFinalizer struct {
	client.Client
}

func (r *MendedFinalizer) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if controllerutil.AddFinalizer(g, "example.com/slot") {
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, nil
}

type MendedDeleting struct {
	client.Client
	Depot *depot.Client
}

func (r *MendedDeleting) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !g.DeletionTimestamp.IsZero() {
		return r.finalize(ctx, g)
	}
	return ctrl.Result{}, nil
}

func (r *MendedDeleting) finalize(ctx context.Context, g *shopv1.Gadget) (ctrl.Result, error) {
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{}, err
	}
	if err := r.Update(ctx, g); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, nil
}

type Ignored struct {
	Depot *depot.Client
}

func (r *Ignored) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	if err := r.Depot.Probe(ctx, req.Name); err != nil {
		//lint:ignore requeue/ignored-delay backoff suits this failure too
		return ctrl.Result{RequeueAfter: time.Minute}, err
	}
	return ctrl.Result{}, nil
}
