// Package jittered polls for a missing Vault with a computed delay, which its caller tests with IsZero.
package jittered

import (
	"context"
	"math/rand/v2"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

func jitter(base time.Duration) time.Duration { return base + time.Duration(rand.Int64N(int64(base))) }

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	result, err := r.provision(ctx, w)
	if err != nil || !result.IsZero() {
		return result, err
	}
	return ctrl.Result{}, nil
}

func (r *Reconciler) provision(ctx context.Context, w *shopv1.Gadget) (ctrl.Result, error) {
	vault := &shopv1.Vault{}
	if err := r.Get(ctx, client.ObjectKeyFromObject(w), vault); err != nil {
		delay := jitter(time.Minute)
		if w.Spec.Size > 1 {
			delay = jitter(time.Hour)
		}
		return ctrl.Result{RequeueAfter: delay}, nil
	}
	return ctrl.Result{}, r.Depot.Provision(ctx, w.Name, vault.Spec.Size)
}

func (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(&shopv1.Gadget{}).Complete(r)
}
