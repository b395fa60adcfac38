package readyfield

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
)

// CheckedFlag ends its test with the generation.
type CheckedFlag struct{ client.Client }

func (r *CheckedFlag) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	v := &shopv1.Vault{}
	if err := r.Get(ctx, req.NamespacedName, v); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	v.Status.Ready, v.Status.ObservedGeneration = false, v.Generation
	err := r.sync(ctx, v)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, v))
}

func (r *CheckedFlag) sync(ctx context.Context, v *shopv1.Vault) error {
	dep := deployment(v.Name, v.Spec.Size)
	if err := r.Update(ctx, dep); err != nil {
		return err
	}
	v.Status.Ready = dep.Status.ReadyReplicas == v.Spec.Size && dep.Status.ObservedGeneration >= dep.Generation
	return nil
}

// OtherPhase claims no more than that the child has started.
type OtherPhase struct{ client.Client }

func (r *OtherPhase) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	k := &shopv1.Kiln{}
	if err := r.Get(ctx, req.NamespacedName, k); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	k.Status.Phase, k.Status.ObservedGeneration = "Pending", k.Generation
	err := r.sync(ctx, k)
	return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, k))
}

func (r *OtherPhase) sync(ctx context.Context, k *shopv1.Kiln) error {
	dep := deployment(k.Name, k.Spec.Size)
	if err := r.Update(ctx, dep); err != nil {
		return err
	}
	if dep.Status.ReadyReplicas > 0 {
		k.Status.Phase = "Warming"
	}
	if dep.Generation == 1 {
		k.Status.Phase = "New"
	}
	return nil
}
