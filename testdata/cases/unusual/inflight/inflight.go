// Package inflight shows exits behind a status marker that is only ever stored together with Ready=False,
// and cleared when Ready is raised. No Ready=True can be inherited there.
package inflight

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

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
	if g.Status.Message == moving {
		return r.follow(ctx, g)
	}
	if meta.IsStatusConditionTrue(g.Status.Conditions, "Ready") && g.Status.Endpoint == g.Spec.Source {
		return ctrl.Result{}, nil
	}
	setReady(g, metav1.ConditionFalse, "Moving")
	err := r.Depot.Resize(ctx, g.Name, g.Spec.Size)
	if err == nil {
		g.Status.Message = moving
	}
	return ctrl.Result{RequeueAfter: time.Second}, errors.Join(err, r.Status().Update(ctx, g)) // expect: requeue/ignored-delay
}

const moving = "moving"

func (r *Reconciler) follow(ctx context.Context, g *shopv1.Gadget) (ctrl.Result, error) {
	if err := r.Depot.Probe(ctx, g.Name); err != nil {
		return ctrl.Result{}, err
	}
	g.Status.Message = ""
	g.Status.Endpoint = g.Spec.Source
	setReady(g, metav1.ConditionTrue, "Moved")
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func setReady(g *shopv1.Gadget, status metav1.ConditionStatus, reason string) {
	meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{
		Type: "Ready", Status: status, Reason: reason, ObservedGeneration: g.Generation,
	})
}
