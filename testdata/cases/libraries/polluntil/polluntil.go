// Package polluntil polls with a function whose last argument is a channel.
package polluntil

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := wait.PollImmediateUntil(time.Second, func() (bool, error) {
		setReady(w, metav1.ConditionFalse, "Provisioning")
		return true, r.Depot.Provision(ctx, w.Name, w.Spec.Size)
	}, ctx.Done())
	if err == nil {
		setReady(w, metav1.ConditionTrue, "Provisioned")
	}
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
}

func setReady(w *shopv1.Gadget, status metav1.ConditionStatus, reason string) {
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready", Status: status, Reason: reason})
}
