// Package terminalrequeue shows that controller-runtime ignores the Result beside an error: a terminal
// error is not retried whatever RequeueAfter says, so it may record the generation.
package terminalrequeue

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}

	if w.Status.ObservedGeneration == w.Generation {
		return ctrl.Result{}, nil
	}
	if w.Spec.Size < 0 {
		setReady(w, metav1.ConditionFalse, "BadSize")
		w.Status.ObservedGeneration = w.Generation
		if err := r.Status().Update(ctx, w); err != nil {
			return ctrl.Result{}, err
		}
		return ctrl.Result{RequeueAfter: time.Minute}, reconcile.TerminalError(errors.New("negative size")) // expect: requeue/ignored-delay
	}
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		setReady(w, metav1.ConditionFalse, "ProvisionFailed")
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
	}
	setReady(w, metav1.ConditionTrue, "Provisioned")
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func setReady(w *shopv1.Widget, status metav1.ConditionStatus, reason string) {
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{
		Type: "Ready", Status: status, Reason: reason, ObservedGeneration: w.Generation,
	})
}
