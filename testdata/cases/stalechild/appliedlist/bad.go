// Package appliedlist shows children applied from a list, and one of them read back by a computed
// name. Its counts may still be those of the previous spec.
package appliedlist

import (
	"context"
	"errors"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
)

type Reconciler struct {
	client.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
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

func (r *Reconciler) serving(ctx context.Context, namespace, name string) (bool, error) {
	dep := &appsv1.Deployment{}
	if err := r.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, dep); err != nil {
		return false, client.IgnoreNotFound(err)
	}
	return dep.Status.AvailableReplicas > 0, nil // expect: stalechild/unchecked
}

func frontName(g *shopv1.Gadget) string { return g.Name + "-front" }

func frontDeployment(g *shopv1.Gadget) *appsv1.Deployment {
	dep := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: g.Namespace, Name: frontName(g)}}
	dep.Spec.Template.Spec.Containers = []corev1.Container{{Name: "main", Image: g.Spec.Image}}
	return dep
}

func frontService(g *shopv1.Gadget) *corev1.Service {
	return &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: g.Namespace, Name: frontName(g)}}
}

func mark(g *shopv1.Gadget, kind string, status metav1.ConditionStatus, reason string) {
	meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: kind, Status: status, Reason: reason})
}
