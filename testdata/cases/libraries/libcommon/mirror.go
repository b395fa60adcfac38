package libcommon

import (
	"context"
	"errors"

	"github.com/openstack-k8s-operators/lib-common/modules/common/condition"
	"github.com/openstack-k8s-operators/lib-common/modules/common/helper"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"cases.example/cases/internal/depot"
)

// Mirrored mirrors a list whose Ready is still True, which hides the failure.
type Mirrored struct {
	client.Client
	Depot *depot.Client
}

func (r *Mirrored) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, err error) {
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
			g.Status.Conditions.Set(g.Status.Conditions.Mirror(condition.ReadyCondition))
		}
		err = errors.Join(err, h.PatchInstance(ctx, g))
	}()
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		g.Status.Conditions.MarkFalse("Filled", condition.ErrorReason, condition.SeverityError, "empty")
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	g.Status.Conditions.MarkTrue("Filled", "filled")
	return ctrl.Result{}, nil
}

// MirroredAfresh lowers Ready first.
type MirroredAfresh struct {
	client.Client
	Depot *depot.Client
}

func (r *MirroredAfresh) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, err error) {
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
			g.Status.Conditions.MarkUnknown(condition.ReadyCondition, condition.InitReason, "starting")
			g.Status.Conditions.Set(g.Status.Conditions.Mirror(condition.ReadyCondition))
		}
		err = errors.Join(err, h.PatchInstance(ctx, g))
	}()
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		g.Status.Conditions.MarkFalse("Filled", condition.ErrorReason, condition.SeverityError, "empty")
		return ctrl.Result{}, err
	}
	g.Status.Conditions.MarkTrue("Filled", "filled")
	return ctrl.Result{}, nil
}
