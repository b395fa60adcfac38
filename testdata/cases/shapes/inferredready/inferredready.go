// Package inferredready has no condition that is named for being ready.
package inferredready

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

func set(w *shopv1.Gadget, name string, status metav1.ConditionStatus) {
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: name, Status: status, Reason: "Checked"})
}

// Stocked is taken for the ready condition by its use, which is a guess, so this is no error.
type Stocked struct {
	client.Client
	Depot *depot.Client
}

func (r *Stocked) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, w.Name, 1); err != nil {
		set(w, "Stocked", metav1.ConditionFalse)
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	set(w, "Stocked", metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// Restocking names an activity, and says nothing of health.
type Restocking struct {
	client.Client
	Depot *depot.Client
}

func (r *Restocking) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, w.Name, 1); err != nil {
		return ctrl.Result{}, err
	}
	set(w, "Restocking", metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// Handover says which of two owners it has, and neither is healthier.
type Handover struct {
	client.Client
	Depot *depot.Client
}

func (r *Handover) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, w.Name, 1); err != nil {
		return ctrl.Result{}, err
	}
	if len(w.OwnerReferences) > 0 {
		set(w, "Adopted", metav1.ConditionTrue)
	} else {
		set(w, "Deprecated", metav1.ConditionTrue)
	}
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
