// Package meant has ignored delays with a declaration of their own: one that is kept, and one that goes with it.
package meant

import (
	"context"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

// probePause lets other lamps have their turn.
const probePause = time.Minute

var publishPause = 5 * time.Second

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	l := &shopv1.Lamp{}
	if err := r.Get(ctx, req.NamespacedName, l); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, l.Name); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "probing")
		return ctrl.Result{RequeueAfter: probePause}, err // expect: requeue/ignored-delay
	}
	if err := r.Depot.Publish(ctx, l.Name); err != nil {
		return ctrl.Result{RequeueAfter: publishPause}, err // expect: requeue/ignored-delay
	}
	return ctrl.Result{}, nil
}
