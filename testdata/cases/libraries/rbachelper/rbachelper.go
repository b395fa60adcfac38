// Package rbachelper shows lib-common's RBAC helper, which sets conditions on the primary and so reports its
// own failures.
package rbachelper

import (
	"context"
	"errors"

	"github.com/openstack-k8s-operators/lib-common/modules/common/condition"
	"github.com/openstack-k8s-operators/lib-common/modules/common/helper"
	"github.com/openstack-k8s-operators/lib-common/modules/common/rbac"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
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

func (in *Silo) RbacConditionsSet(c *condition.Condition) { in.Status.Conditions.Set(c) }
func (in *Silo) RbacNamespace() string                    { return in.Namespace }
func (in *Silo) RbacResourceName() string                 { return in.Name }

// Flawed has a step of its own that reports nothing.
type Flawed struct{ client.Client }

func (r *Flawed) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, err error) {
	g := &Silo{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	h, err := helper.NewHelper(g, r.Client, nil, r.Scheme(), ctrl.Log)
	if err != nil {
		return ctrl.Result{}, err
	}
	defer func() {
		if g.Status.Conditions.AllSubConditionIsTrue() {
			g.Status.Conditions.MarkTrue(condition.ReadyCondition, "ready")
		} else {
			g.Status.Conditions.MarkUnknown(condition.ReadyCondition, condition.InitReason, "started")
			g.Status.Conditions.Set(g.Status.Conditions.Mirror(condition.ReadyCondition))
		}
		err = errors.Join(err, h.PatchInstance(ctx, g))
	}()
	if result, err := rbac.ReconcileRbac(ctx, h, g, nil); err != nil || !result.IsZero() {
		return result, err
	}
	if err := r.Update(ctx, &corev1.ConfigMap{}); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	g.Status.Conditions.MarkTrue("Configured", "configured")
	return ctrl.Result{}, nil
}

// Mended reports that one too.
type Mended struct{ client.Client }

func (r *Mended) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, err error) {
	g := &Silo{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	h, err := helper.NewHelper(g, r.Client, nil, r.Scheme(), ctrl.Log)
	if err != nil {
		return ctrl.Result{}, err
	}
	defer func() {
		if g.Status.Conditions.AllSubConditionIsTrue() {
			g.Status.Conditions.MarkTrue(condition.ReadyCondition, "ready")
		} else {
			g.Status.Conditions.MarkUnknown(condition.ReadyCondition, condition.InitReason, "started")
			g.Status.Conditions.Set(g.Status.Conditions.Mirror(condition.ReadyCondition))
		}
		err = errors.Join(err, h.PatchInstance(ctx, g))
	}()
	if result, err := rbac.ReconcileRbac(ctx, h, g, nil); err != nil || !result.IsZero() {
		return result, err
	}
	if err := r.Update(ctx, &corev1.ConfigMap{}); err != nil {
		g.Status.Conditions.MarkFalse("Configured", condition.ErrorReason, condition.SeverityWarning, "refused")
		return ctrl.Result{}, err
	}
	g.Status.Conditions.MarkTrue("Configured", "configured")
	return ctrl.Result{}, nil
}
