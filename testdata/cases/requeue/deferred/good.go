package deferred

import (
	"context"
	"errors"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type MendedAdds struct {
	client.Client
	Depot *depot.Client
}

func (r *MendedAdds) Reconcile(ctx context.Context, req ctrl.Request) (result ctrl.Result, err error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() {
		if err == nil {
			result.RequeueAfter = time.Minute
		}
	}()
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, nil
}

type MendedClears struct {
	client.Client
	Depot *depot.Client
}

func (r *MendedClears) Reconcile(ctx context.Context, req ctrl.Request) (result ctrl.Result, err error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() {
		if err != nil {
			result = ctrl.Result{}
		}
	}()
	return r.probe(ctx, g)
}

func (r *MendedClears) probe(ctx context.Context, g *shopv1.Gadget) (ctrl.Result, error) {
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{RequeueAfter: time.Minute}, err
	}
	return ctrl.Result{}, nil
}

type MendedSettles struct {
	client.Client
	Depot *depot.Client
}

func (r *MendedSettles) Reconcile(ctx context.Context, req ctrl.Request) (result ctrl.Result, err error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer r.settle(&result, &err)
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{RequeueAfter: time.Minute}, err
	}
	return ctrl.Result{}, nil
}

func (r *MendedSettles) settle(result *ctrl.Result, err *error) {
	if result.RequeueAfter > 0 {
		*err = nil
	}
}

type MendedFails struct {
	client.Client
	Depot *depot.Client
}

func (r *MendedFails) Reconcile(ctx context.Context, req ctrl.Request) (result ctrl.Result, err error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	defer func() {
		err = errors.Join(err, r.Update(ctx, g))
	}()
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: time.Minute}, nil
}
