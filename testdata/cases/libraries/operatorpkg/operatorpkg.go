// Package operatorpkg shows operatorpkg's condition sets, in which marking a dependent moves the top.
package operatorpkg

import (
	"context"
	"errors"

	"github.com/awslabs/operatorpkg/status"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"cases.example/cases/internal/depot"
)

// +kubebuilder:subresource:status
type Pallet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Status            PalletStatus `json:"status,omitempty"`
}

type PalletStatus struct {
	Conditions []status.Condition `json:"conditions,omitempty"`
}

func (in *Pallet) DeepCopyObject() runtime.Object { out := *in; return &out }

func (in *Pallet) GetConditions() []status.Condition { return in.Status.Conditions }

func (in *Pallet) SetConditions(list []status.Condition) { in.Status.Conditions = list }

func (in *Pallet) StatusConditions(options ...status.ForOption) status.ConditionSet {
	return status.NewReadyConditions("Stocked").For(in, options...)
}

type Flawed struct {
	client.Client
	Depot *depot.Client
}

func (r *Flawed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &Pallet{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		g.StatusConditions().SetFalse("Stocked", "DepotError", err.Error())
		return ctrl.Result{}, err // expect: earlyexit/unsaved
	}
	g.StatusConditions().SetTrue("Stocked")
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

type Mended struct {
	client.Client
	Depot *depot.Client
}

func (r *Mended) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &Pallet{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		g.StatusConditions().SetFalse("Stocked", "DepotError", err.Error())
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
	}
	g.StatusConditions().SetTrue("Stocked")
	return ctrl.Result{}, r.Status().Update(ctx, g)
}
