package ownupdates

import (
	"context"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	shopv1 "cases.example/cases/api/shop/v1"
)

// Passed has a filter that passes the finalizer.
type Passed struct{ base }

func (r *Passed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !g.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, r.finalize(ctx, g)
	}
	if controllerutil.AddFinalizer(g, release) {
		return ctrl.Result{}, r.Update(ctx, g)
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}

func (r *Passed) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}).
		WithEventFilter(predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
			return e.ObjectOld.GetGeneration() != e.ObjectNew.GetGeneration() || len(e.ObjectOld.GetFinalizers()) != len(e.ObjectNew.GetFinalizers())
		}}).
		Complete(r)
}

// Defaults edits the spec too, which raises the generation.
type Defaults struct{ base }

func (r *Defaults) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !g.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, r.finalize(ctx, g)
	}
	if controllerutil.AddFinalizer(g, release) {
		g.Spec.Class = "standard"
		return ctrl.Result{}, r.Update(ctx, g)
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}

func (r *Defaults) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Complete(r)
}

// LabelsToo adds a label as well, which its filter passes.
type LabelsToo struct{ base }

func (r *LabelsToo) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !g.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, r.finalize(ctx, g)
	}
	if controllerutil.AddFinalizer(g, release) {
		g.Labels[tier] = "new"
		return ctrl.Result{}, r.Update(ctx, g)
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}

func (r *LabelsToo) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}).
		WithEventFilter(predicate.Or[client.Object](predicate.GenerationChangedPredicate{}, predicate.LabelChangedPredicate{})).
		Complete(r)
}

// Guard has no work but on deletion.
type Guard struct{ base }

func (r *Guard) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if g.DeletionTimestamp.IsZero() && controllerutil.AddFinalizer(g, release) {
		return ctrl.Result{}, r.Update(ctx, g)
	}
	if !g.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, r.finalize(ctx, g)
	}
	return ctrl.Result{}, nil
}

func (r *Guard) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Complete(r)
}

// Paused goes on after the helper, and leaves for another reason.
type Paused struct{ base }

func (r *Paused) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !g.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, r.finalize(ctx, g)
	}
	if _, err := r.ensureFinalizer(ctx, g); err != nil {
		return ctrl.Result{}, err
	}
	if g.Spec.Size == 0 {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}

func (r *Paused) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Complete(r)
}

// Held would leave by the same branch in the next pass.
type Held struct{ base }

func (r *Held) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if g.Annotations["shop.cases.example/go"] != "true" {
		g.Annotations["shop.cases.example/held"] = "true"
		return ctrl.Result{}, r.Update(ctx, g)
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}

func (r *Held) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Complete(r)
}

// MarksLast stores its label when the work is done.
type MarksLast struct{ base }

func (r *MarksLast) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, g.Name, g.Spec.Size); err != nil {
		return ctrl.Result{}, err
	}
	if ensureTier(g) {
		return ctrl.Result{}, r.Update(ctx, g)
	}
	return ctrl.Result{}, nil
}

func (r *MarksLast) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Complete(r)
}

// Wrapped is run by a wrapper, which may ask for passes of its own.
type Wrapped struct{ base }

func (r *Wrapped) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !g.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, r.finalize(ctx, g)
	}
	if controllerutil.AddFinalizer(g, release) {
		return ctrl.Result{}, r.Update(ctx, g)
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}

func (r *Wrapped) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Complete(everyMinute(r))
}

func everyMinute(inner reconcile.Reconciler) reconcile.Reconciler {
	return reconcile.Func(func(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
		_, err := inner.Reconcile(ctx, req)
		if err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{RequeueAfter: time.Minute}, nil
	})
}
