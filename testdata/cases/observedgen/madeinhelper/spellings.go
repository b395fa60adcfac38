package madeinhelper

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

// Sentinel returns an error that was made ahead.
type Sentinel struct {
	client.Client
	Depot *depot.Client
}

func (r *Sentinel) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.fit(ctx, w)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
}

func (r *Sentinel) fit(ctx context.Context, w *shopv1.Widget) error {
	if w.Spec.Size < 0 {
		set(w, "Ready", metav1.ConditionFalse)
		return errSize // expect: observedgen/stale-write
	}
	set(w, "Ready", metav1.ConditionTrue)
	w.Status.ObservedGeneration = w.Generation
	return nil
}

var errSize = errors.New("bad size")

// Constructor has another helper make it.
type Constructor struct {
	client.Client
	Depot *depot.Client
}

func (r *Constructor) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := r.fit(ctx, w)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
}

func (r *Constructor) fit(ctx context.Context, w *shopv1.Widget) error {
	if w.Spec.Size < 0 {
		set(w, "Ready", metav1.ConditionFalse)
		return refuse(w.Spec.Size) // expect: observedgen/stale-write
	}
	set(w, "Ready", metav1.ConditionTrue)
	w.Status.ObservedGeneration = w.Generation
	return nil
}

func refuse(size int32) error { return fmt.Errorf("bad size %d", size) }

func set(w *shopv1.Widget, conditionType string, status metav1.ConditionStatus) {
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: conditionType, Status: status, Reason: "Seen"})
}
