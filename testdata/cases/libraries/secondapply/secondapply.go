// Package secondapply shows that a second apply removes what the first stored, if they have one manager.
package secondapply

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
)

type OneManager struct {
	client.Client
}

func (r *OneManager) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	first := skeleton(w)
	first.Status.ObservedGeneration = w.Generation // expect: observedgen/unsaved
	if err := r.Status().Patch(ctx, first, client.Apply, client.FieldOwner("widgets")); err != nil {
		return ctrl.Result{}, err
	}
	second := skeleton(w)
	second.Status.Endpoint = w.Name
	return ctrl.Result{}, r.Status().Patch(ctx, second, client.Apply, client.FieldOwner("widgets"))
}

type TwoManagers struct {
	client.Client
}

func (r *TwoManagers) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	first := skeleton(w)
	first.Status.ObservedGeneration = w.Generation
	if err := r.Status().Patch(ctx, first, client.Apply, client.FieldOwner("widgets")); err != nil {
		return ctrl.Result{}, err
	}
	second := skeleton(w)
	second.Status.Endpoint = w.Name
	return ctrl.Result{}, r.Status().Patch(ctx, second, client.Apply, client.FieldOwner("endpoints"))
}

func skeleton(w *shopv1.Widget) *shopv1.Widget {
	return &shopv1.Widget{TypeMeta: w.TypeMeta, ObjectMeta: metav1.ObjectMeta{Namespace: w.Namespace, Name: w.Name}}
}
