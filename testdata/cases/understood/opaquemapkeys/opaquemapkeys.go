// Package opaquemapkeys loops over maps whose keys are not known.
package opaquemapkeys

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

var registered = map[string]metav1.ConditionStatus{"Published": metav1.ConditionTrue}

func Register(name string) { registered[name] = metav1.ConditionFalse }

func set(w *shopv1.Gadget, name string, status metav1.ConditionStatus) {
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: name, Status: status, Reason: "Seen"})
}

// Extended has a table that other code adds to.
type Extended struct {
	client.Client
	Depot *depot.Client
}

func (r *Extended) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	for name, status := range registered {
		set(w, name, status)
	}
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// Computed adds a key that is no constant.
type Computed struct {
	client.Client
	Depot *depot.Client
}

func (r *Computed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	all := map[string]metav1.ConditionStatus{"Published": metav1.ConditionTrue}
	all[w.Spec.Source] = metav1.ConditionFalse
	for name, status := range all {
		set(w, name, status)
	}
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
