// Package versioncopiedback gives an older copy the new resourceVersion, so that its write brings Ready=True back.
// Its correct twin is clean/stalesecondwrite.
package versioncopiedback

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type Assigned struct {
	client.Client
	Depot *depot.Client
}

func (r *Assigned) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		lowered := w.DeepCopy()
		setReady(lowered, metav1.ConditionFalse, "ProvisionFailed")
		if err := r.Status().Update(ctx, lowered); err != nil {
			return ctrl.Result{}, err
		}
		w.ResourceVersion = lowered.ResourceVersion
		w.Status.Message = err.Error()                                    // expect: statusvalue/never-cleared
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w)) // expect: earlyexit/unsaved
	}
	setReady(w, metav1.ConditionTrue, "Provisioned")
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

type Set struct {
	client.Client
	Depot *depot.Client
}

func (r *Set) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		lowered := w.DeepCopy()
		setReady(lowered, metav1.ConditionFalse, "ProvisionFailed")
		if err := r.Status().Update(ctx, lowered); err != nil {
			return ctrl.Result{}, err
		}
		w.SetResourceVersion(lowered.GetResourceVersion())
		w.Status.Message = err.Error()                                    // expect: statusvalue/never-cleared
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w)) // expect: earlyexit/unsaved
	}
	setReady(w, metav1.ConditionTrue, "Provisioned")
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func setReady(w *shopv1.Gadget, status metav1.ConditionStatus, reason string) {
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready", Status: status, Reason: reason})
}
