// Package partedcopy has shallow copies that do not hide the lowering of Ready.
package partedcopy

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

// OtherField changes a field that the copy does not share.
type OtherField struct {
	client.Client
	Depot *depot.Client
}

func (r *OtherField) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	before := w.Status
	err := r.Depot.Provision(ctx, w.Name, w.Spec.Size)
	if err != nil {
		setReady(w, metav1.ConditionFalse, "ProvisionFailed")
		w.Status.Message = err.Error()
	} else {
		setReady(w, metav1.ConditionTrue, "Provisioned")
		w.Status.Message = ""
	}
	if equality.Semantic.DeepEqual(before, w.Status) {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
}

// OtherCondition appends a condition, so that the lengths differ.
type OtherCondition struct {
	client.Client
	Depot *depot.Client
}

func (r *OtherCondition) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	before := w.Status
	err := r.Depot.Provision(ctx, w.Name, w.Spec.Size)
	if err != nil {
		setReady(w, metav1.ConditionFalse, "ProvisionFailed")
		meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Stalled", Status: metav1.ConditionTrue, Reason: "ProvisionFailed"})
	} else {
		setReady(w, metav1.ConditionTrue, "Provisioned")
		meta.RemoveStatusCondition(&w.Status.Conditions, "Stalled")
	}
	if equality.Semantic.DeepEqual(before, w.Status) {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
}

type Cloned struct {
	client.Client
	Depot *depot.Client
}

func (r *Cloned) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	before := w.Status
	before.Conditions = slices.Clone(before.Conditions)
	err := r.Depot.Provision(ctx, w.Name, w.Spec.Size)
	if err != nil {
		setReady(w, metav1.ConditionFalse, "ProvisionFailed")
	} else {
		setReady(w, metav1.ConditionTrue, "Provisioned")
	}
	if equality.Semantic.DeepEqual(before, w.Status) {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
}

type CopiedLater struct {
	client.Client
	Depot *depot.Client
}

func (r *CopiedLater) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	shallow := *w
	before := shallow.DeepCopy()
	err := r.Depot.Provision(ctx, w.Name, w.Spec.Size)
	if err != nil {
		setReady(w, metav1.ConditionFalse, "ProvisionFailed")
	} else {
		setReady(w, metav1.ConditionTrue, "Provisioned")
	}
	if equality.Semantic.DeepEqual(before.Status, w.Status) {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
}

type OriginalReplaced struct {
	client.Client
	Depot *depot.Client
}

func (r *OriginalReplaced) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	before := w.Status
	w.Status = *before.DeepCopy()
	err := r.Depot.Provision(ctx, w.Name, w.Spec.Size)
	if err != nil {
		setReady(w, metav1.ConditionFalse, "ProvisionFailed")
	} else {
		setReady(w, metav1.ConditionTrue, "Provisioned")
	}
	if equality.Semantic.DeepEqual(before, w.Status) {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
}

type CopyEdited struct {
	client.Client
	Depot *depot.Client
}

func (r *CopyEdited) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	before := w.Status
	w = w.DeepCopy()
	err := r.Depot.Provision(ctx, w.Name, w.Spec.Size)
	if err != nil {
		setReady(w, metav1.ConditionFalse, "ProvisionFailed")
	} else {
		setReady(w, metav1.ConditionTrue, "Provisioned")
	}
	if equality.Semantic.DeepEqual(before, w.Status) {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
}

// Refetched gets a new array from the decoder.
type Refetched struct {
	client.Client
	Depot *depot.Client
}

func (r *Refetched) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	before := w.Status
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, err
	}
	err := r.Depot.Provision(ctx, w.Name, w.Spec.Size)
	if err != nil {
		setReady(w, metav1.ConditionFalse, "ProvisionFailed")
	} else {
		setReady(w, metav1.ConditionTrue, "Provisioned")
	}
	if equality.Semantic.DeepEqual(before, w.Status) {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
}

type Removed struct {
	client.Client
	Depot *depot.Client
}

func (r *Removed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	before := w.Status
	meta.RemoveStatusCondition(&w.Status.Conditions, "Ready")
	err := r.Depot.Provision(ctx, w.Name, w.Spec.Size)
	if err != nil {
		setReady(w, metav1.ConditionFalse, "ProvisionFailed")
	} else {
		setReady(w, metav1.ConditionTrue, "Provisioned")
	}
	if equality.Semantic.DeepEqual(before, w.Status) {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, w))
}

func setReady(w *shopv1.Gadget, status metav1.ConditionStatus, reason string) {
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Ready", Status: status, Reason: reason})
}
