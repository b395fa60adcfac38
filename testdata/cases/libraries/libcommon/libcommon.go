// Package libcommon shows lib-common's shape: a list that is reset, a deferred summary and a deferred
// patch.
package libcommon

import (
	"context"
	"errors"

	"github.com/openstack-k8s-operators/lib-common/modules/common/condition"
	"github.com/openstack-k8s-operators/lib-common/modules/common/helper"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"cases.example/cases/internal/depot"
)

// +kubebuilder:subresource:status
type Silo struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Status            SiloStatus `json:"status,omitempty"`
}

type SiloStatus struct {
	Conditions condition.Conditions `json:"conditions,omitempty"`
}

func (in *Silo) DeepCopyObject() runtime.Object { out := *in; return &out }

type Flawed struct {
	client.Client
	Depot *depot.Client
}

func (r *Flawed) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, err error) {
	g := &Silo{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	h, err := helper.NewHelper(g, r.Client, nil, r.Scheme(), ctrl.Log)
	if err != nil {
		return ctrl.Result{}, err
	}
	initial := condition.CreateList(condition.UnknownCondition("Filled", condition.InitReason, "not started"))
	if g.Status.Conditions == nil {
		g.Status.Conditions.Init(&initial)
	}
	defer func() {
		if g.Status.Conditions.AllSubConditionIsTrue() {
			g.Status.Conditions.MarkTrue(condition.ReadyCondition, "ready")
		} else {
			g.Status.Conditions.Set(g.Status.Conditions.Mirror(condition.ReadyCondition))
		}
		err = errors.Join(err, h.PatchInstance(ctx, g))
	}()
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	g.Status.Conditions.MarkTrue("Filled", "filled")
	return ctrl.Result{}, nil
}

type Mended struct {
	client.Client
	Depot *depot.Client
}

func (r *Mended) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, err error) {
	g := &Silo{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	h, err := helper.NewHelper(g, r.Client, nil, r.Scheme(), ctrl.Log)
	if err != nil {
		return ctrl.Result{}, err
	}
	initial := condition.CreateList(condition.UnknownCondition("Filled", condition.InitReason, "not started"))
	g.Status.Conditions.Init(&initial)
	defer func() {
		if g.Status.Conditions.AllSubConditionIsTrue() {
			g.Status.Conditions.MarkTrue(condition.ReadyCondition, "ready")
		} else {
			g.Status.Conditions.Set(g.Status.Conditions.Mirror(condition.ReadyCondition))
		}
		err = errors.Join(err, h.PatchInstance(ctx, g))
	}()
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, err
	}
	g.Status.Conditions.MarkTrue("Filled", "filled")
	return ctrl.Result{}, nil
}
