// Package observer shows a reconciler that writes nothing but what it sees, with the generation that it
// saw it for.
package observer

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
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
	if err := r.onePod(ctx, g); err != nil {
		return ctrl.Result{}, err
	}
	meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Running", ObservedGeneration: g.Generation})
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func (r *Reconciler) onePod(ctx context.Context, g *shopv1.Gadget) error {
	pods := &corev1.PodList{}
	if err := r.List(ctx, pods, client.MatchingLabels{"gadget": g.Name}); err != nil {
		return err
	}
	if len(pods.Items) > 1 {
		return errors.New("cannot tell which pod is meant")
	}
	return nil
}
