// Package concurrent shows steps that run side by side, and hand in their errors in several ways.
package concurrent

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type Group struct {
	client.Client
	Depot *depot.Client
}

func (r *Group) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(2)
	for _, name := range strings.Split(w.Spec.Source, ",") {
		group.Go(func() error { return r.Depot.Publish(ctx, name) })
	}
	if err := group.Wait(); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

type GroupLowers struct {
	client.Client
	Depot *depot.Client
}

func (r *GroupLowers) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var group errgroup.Group
	group.Go(func() error {
		if err := r.Depot.Publish(ctx, w.Name); err != nil {
			mark.NotReady(&w.Status.Conditions, "failed")
			return err
		}
		return nil
	})
	if err := group.Wait(); err != nil {
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

type CannotFail struct {
	client.Client
	Depot *depot.Client
}

func (r *CannotFail) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var group errgroup.Group
	group.Go(func() error {
		w.Status.Endpoint = depot.Endpoint(w.Name)
		return nil
	})
	if err := group.Wait(); err != nil {
		return ctrl.Result{}, err
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

type Channel struct {
	client.Client
	Depot *depot.Client
}

func (r *Channel) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	errs := make(chan error, 2)
	go func() { errs <- r.Depot.Probe(ctx, w.Name) }()
	go func() { errs <- r.Depot.Publish(ctx, w.Name) }()
	for range 2 {
		if err := <-errs; err != nil {
			return ctrl.Result{}, err // expect: earlyexit/failure
		}
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

type Drained struct {
	client.Client
	Depot *depot.Client
}

func (r *Drained) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var wg sync.WaitGroup
	errs := make(chan error, 1)
	wg.Go(func() {
		if err := r.Depot.Probe(ctx, w.Name); err != nil {
			errs <- err
		}
	})
	wg.Wait()
	close(errs)
	var all []error
	for err := range errs {
		all = append(all, err)
	}
	if err := errors.Join(all...); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

type Iterator struct {
	client.Client
	Depot *depot.Client
}

func (r *Iterator) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	for name := range maps.Keys(w.Labels) {
		if err := r.Depot.Publish(ctx, name); err != nil {
			mark.NotReady(&w.Status.Conditions, "failed")
			return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
		}
		if err := r.Depot.Probe(ctx, name); err != nil {
			return ctrl.Result{}, err // expect: earlyexit/failure
		}
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

type Walk struct {
	client.Client
	Depot *depot.Client
}

func (r *Walk) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := filepath.WalkDir(w.Spec.Source, func(name string, _ fs.DirEntry, _ error) error {
		if err := r.Depot.Publish(ctx, name); err != nil {
			mark.NotReady(&w.Status.Conditions, "failed")
			return err
		}
		return nil
	})
	if err == nil {
		mark.Ready(&w.Status.Conditions)
	}
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
}
