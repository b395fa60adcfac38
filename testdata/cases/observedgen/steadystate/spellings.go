package steadystate

import (
	"context"
	"errors"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

// StateFirst tests the state and the world in one condition.
type StateFirst struct {
	client.Client
	Depot *depot.Client
}

func (r *StateFirst) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Kiln{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	exists, err := r.Depot.Exists(ctx, w.Name)
	if err != nil {
		w.Status.Phase = shopv1.PhaseFailed
		w.Status.ObservedGeneration = w.Generation
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	if w.Status.Phase == "Running" && exists {
		return ctrl.Result{}, nil // expect: observedgen/partial
	}
	w.Status.Phase = "Provisioning"
	if exists {
		w.Status.Phase = "Running"
	}
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// StateLast does so the other way round.
type StateLast struct {
	client.Client
	Depot *depot.Client
}

func (r *StateLast) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Kiln{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	exists, err := r.Depot.Exists(ctx, w.Name)
	if err != nil {
		w.Status.Phase = shopv1.PhaseFailed
		w.Status.ObservedGeneration = w.Generation
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	if exists && w.Status.Phase == "Running" {
		return ctrl.Result{}, nil // expect: observedgen/partial
	}
	w.Status.Phase = "Provisioning"
	if exists {
		w.Status.Phase = "Running"
	}
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// Polling comes back, to a state that can only mean that it serves.
type Polling struct {
	client.Client
	Depot *depot.Client
}

func (r *Polling) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Kiln{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	exists, err := r.Depot.Exists(ctx, w.Name)
	if err != nil {
		w.Status.Phase = shopv1.PhaseFailed
		w.Status.ObservedGeneration = w.Generation
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	if w.Status.Phase == "Active" && exists {
		return ctrl.Result{RequeueAfter: time.Minute}, nil // expect: observedgen/partial
	}
	w.Status.Phase = "Provisioning"
	if exists {
		w.Status.Phase = "Running"
	}
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// Predicate asks a helper for the state.
type Predicate struct {
	client.Client
	Depot *depot.Client
}

func (r *Predicate) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Kiln{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	exists, err := r.Depot.Exists(ctx, w.Name)
	if err != nil {
		w.Status.Phase = shopv1.PhaseFailed
		w.Status.ObservedGeneration = w.Generation
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	if isRunning(w) && exists {
		return ctrl.Result{}, nil // expect: observedgen/partial
	}
	w.Status.Phase = "Provisioning"
	if exists {
		w.Status.Phase = "Running"
	}
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func isRunning(w *shopv1.Kiln) bool { return w.Status.Phase == "Running" }

// Compares rests only once the generation is recorded.
type Compares struct {
	client.Client
	Depot *depot.Client
}

func (r *Compares) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Kiln{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	exists, err := r.Depot.Exists(ctx, w.Name)
	if err != nil {
		w.Status.Phase = shopv1.PhaseFailed
		w.Status.ObservedGeneration = w.Generation
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	if w.Status.Phase == "Running" && exists && w.Generation == w.Status.ObservedGeneration {
		return ctrl.Result{}, nil
	}
	w.Status.Phase = "Provisioning"
	if exists {
		w.Status.Phase = "Running"
	}
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// OnTheWay waits in a state that it will leave.
type OnTheWay struct {
	client.Client
	Depot *depot.Client
}

func (r *OnTheWay) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Kiln{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	exists, err := r.Depot.Exists(ctx, w.Name)
	if err != nil {
		w.Status.Phase = shopv1.PhaseFailed
		w.Status.ObservedGeneration = w.Generation
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	if w.Status.Phase == "Provisioning" && w.Spec.Source == "" {
		return ctrl.Result{RequeueAfter: time.Minute}, nil
	}
	w.Status.Phase = "Provisioning"
	if exists {
		w.Status.Phase = "Running"
	}
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// Over has finished for good.
type Over struct {
	client.Client
	Depot *depot.Client
}

func (r *Over) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Kiln{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	exists, err := r.Depot.Exists(ctx, w.Name)
	if err != nil {
		w.Status.Phase = shopv1.PhaseFailed
		w.Status.ObservedGeneration = w.Generation
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	if w.Status.Phase == "Completed" && exists {
		return ctrl.Result{}, nil
	}
	w.Status.Phase = "Provisioning"
	if exists {
		w.Status.Phase = "Running"
	}
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// StartedOnce never leaves the state.
type StartedOnce struct {
	client.Client
	Depot *depot.Client
}

func (r *StartedOnce) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Kiln{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	exists, err := r.Depot.Exists(ctx, w.Name)
	if err != nil {
		w.Status.Phase = shopv1.PhaseFailed
		w.Status.ObservedGeneration = w.Generation
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	if w.Status.Phase == "Running" {
		return ctrl.Result{}, nil
	}
	w.Status.Phase = "Provisioning"
	if exists {
		w.Status.Phase = "Running"
	}
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
