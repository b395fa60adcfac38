// Package opaquelost shows correct reconcilers whose edits or writes hang on a value that is not followed.
package opaquelost

import (
	"context"
	"errors"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

// Tally lowers Ready if it has counted a failure.
type Tally struct {
	client.Client
	Depot *depot.Client
}

func (r *Tally) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	failures := map[string]int{}
	err := r.Depot.Probe(ctx, g.Name)
	if err != nil {
		failures["probe"]++
	}
	if len(failures) > 0 {
		mark.NotReady(&g.Status.Conditions, "probe")
	}
	if err != nil {
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// Deduplicated passes its conditions through a set of the types seen.
type Deduplicated struct {
	client.Client
	Depot *depot.Client
}

func (r *Deduplicated) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		g.Status.Conditions = distinct(metav1.Condition{Type: "Ready", Status: metav1.ConditionFalse, Reason: "Probe", LastTransitionTime: metav1.Now()}, g.Status.Conditions)
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func distinct(c metav1.Condition, old []metav1.Condition) []metav1.Condition {
	seen := map[string]bool{}
	if !seen[c.Type] {
		return append([]metav1.Condition(nil), c)
	}
	return old
}

// Flagged has its flag set by a callback that a library runs.
type Flagged struct {
	client.Client
	Depot *depot.Client
}

func (r *Flagged) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		mark.NotReady(&g.Status.Conditions, "probe")
		changed := false
		strings.Map(func(c rune) rune { changed = true; return c }, "probe")
		if changed {
			err = errors.Join(err, r.Status().Update(ctx, g))
		}
		return ctrl.Result{}, err
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, g)
}
