// Package ownupdates shows passes that edit their object's metadata and count on the update to go on.
package ownupdates

import (
	"context"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/cluster-api/util/patch"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

const release, tier = "shop.cases.example/release", "shop.cases.example/tier"

type base struct {
	client.Client
	Depot *depot.Client
}

func (r *base) finalize(ctx context.Context, g *shopv1.Gadget) error {
	if err := r.Depot.Release(ctx, g.Name); err != nil {
		return err
	}
	controllerutil.RemoveFinalizer(g, release)
	return r.Update(ctx, g)
}

func (r *base) ensureFinalizer(ctx context.Context, g *shopv1.Gadget) (bool, error) {
	if controllerutil.ContainsFinalizer(g, release) {
		return false, nil
	}
	before := g.DeepCopy()
	controllerutil.AddFinalizer(g, release)
	return true, r.Patch(ctx, g, client.MergeFrom(before))
}

func ensureTier(g *shopv1.Gadget) bool {
	if g.Labels[tier] == g.Spec.Class {
		return false
	}
	metav1.SetMetaDataLabel(&g.ObjectMeta, tier, g.Spec.Class)
	return true
}

// InHelper learns from a helper that the finalizer was added.
type InHelper struct{ base }

func (r *InHelper) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !g.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, r.finalize(ctx, g)
	}
	added, err := r.ensureFinalizer(ctx, g)
	if err != nil || added {
		return ctrl.Result{}, err // expect: watch/own-update
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}

func (r *InHelper) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Complete(r)
}

// ByHand appends to the list, under a filter that passes labels too.
type ByHand struct{ base }

func (r *ByHand) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !g.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, r.finalize(ctx, g)
	}
	if !slices.Contains(g.Finalizers, release) {
		g.Finalizers = append(g.Finalizers, release)
		if err := r.Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{}, nil // expect: watch/own-update
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}

func (r *ByHand) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}).
		WithEventFilter(predicate.Or[client.Object](predicate.GenerationChangedPredicate{}, predicate.LabelChangedPredicate{})).
		Complete(r)
}

// Deferred leaves the write to a patch helper.
type Deferred struct{ base }

func (r *Deferred) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, failure error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	helper, err := patch.NewHelper(g, r.Client)
	if err != nil {
		return ctrl.Result{}, err
	}
	defer func() { failure = errors.Join(failure, helper.Patch(ctx, g)) }()
	if !g.DeletionTimestamp.IsZero() {
		controllerutil.RemoveFinalizer(g, release)
		return ctrl.Result{}, nil
	}
	return r.reconcileNormal(ctx, g)
}

func (r *Deferred) reconcileNormal(ctx context.Context, g *shopv1.Gadget) (ctrl.Result, error) {
	if controllerutil.AddFinalizer(g, release) {
		return ctrl.Result{}, nil // expect: watch/own-update
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}

func (r *Deferred) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Complete(r)
}

// Label stores a label.
type Label struct{ base }

func (r *Label) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if g.Labels[tier] != g.Spec.Class {
		g.Labels[tier] = g.Spec.Class
		return ctrl.Result{}, r.Update(ctx, g) // expect: watch/own-update
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}

func (r *Label) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Complete(r)
}

// LabelInHelper does so through a helper.
type LabelInHelper struct{ base }

func (r *LabelInHelper) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if ensureTier(g) {
		return ctrl.Result{}, r.Update(ctx, g) // expect: watch/own-update
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}

func (r *LabelInHelper) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Complete(r)
}

// Annotation uses the accessors.
type Annotation struct{ base }

func (r *Annotation) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	notes := g.GetAnnotations()
	if _, ok := notes[tier]; !ok {
		g.SetAnnotations(map[string]string{tier: g.Spec.Class})
		return ctrl.Result{}, r.Update(ctx, g) // expect: watch/own-update
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, g.Name, g.Spec.Size)
}

func (r *Annotation) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		For(&shopv1.Gadget{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Complete(r)
}
