// Package seeded starts a new object off as Unknown, and creates a child that it does not find.
package seeded

import (
	"context"
	"errors"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if len(g.Status.Conditions) == 0 {
		meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionUnknown, Reason: "New"})
		if err := r.Status().Update(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	if err := r.Depot.Provision(ctx, g.Name, g.Spec.Size); err != nil {
		meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{
			Type: "Ready", Status: metav1.ConditionFalse, Reason: "ProvisionFailed", Message: err.Error(),
		})
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
	}

	backend := &appsv1.Deployment{}
	if err := r.Get(ctx, req.NamespacedName, backend); apierrors.IsNotFound(err) {
		log.FromContext(ctx).Info("Creating the backend")
		if err := r.Create(ctx, backend); err != nil {
			return ctrl.Result{}, err // expect: earlyexit/failure
		}

		return ctrl.Result{RequeueAfter: time.Minute}, nil // expect: earlyexit/waiting
	} else if err != nil {
		return ctrl.Result{}, err
	}
	meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Provisioned"})
	return ctrl.Result{}, r.Status().Update(ctx, g)
}
