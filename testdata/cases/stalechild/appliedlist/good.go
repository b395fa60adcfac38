package appliedlist

import (
	"context"
	"errors"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
)

type MendedReconciler struct {
	client.Client
}

func (r *MendedReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	for _, child := range []client.Object{frontDeployment(g), frontService(g)} {
		if err := r.Patch(ctx, child, client.Apply, client.FieldOwner("shop")); err != nil {
			mark(g, "Ready", metav1.ConditionFalse, "ApplyFailed")
			return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
		}
	}
	if up, err := r.serving(ctx, g.Namespace, frontName(g)); err != nil || !up {
		mark(g, "Ready", metav1.ConditionFalse, "RollingOut")
		return ctrl.Result{RequeueAfter: time.Minute}, errors.Join(err, r.Status().Update(ctx, g)) // expect: requeue/ignored-delay
	}
	mark(g, "Ready", metav1.ConditionTrue, "RolledOut")
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func (r *MendedReconciler) serving(ctx context.Context, namespace, name string) (bool, error) {
	dep := &appsv1.Deployment{}
	if err := r.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, dep); err != nil {
		return false, client.IgnoreNotFound(err)
	}
	return dep.Status.ObservedGeneration >= dep.Generation && dep.Status.AvailableReplicas > 0, nil
}
