// Package directwatch shows a watch without the builder that rejects creates.
package directwatch

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/forms/kit"
)

type R struct {
	client.Client
}

func (r *R) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) { // expect: observedgen/never-set
	w := &shopv1.Widget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	kit.Mark(w, "Ready", metav1.ConditionTrue)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

func edits() predicate.TypedPredicate[*shopv1.Widget] {
	return predicate.TypedFuncs[*shopv1.Widget]{
		CreateFunc: func(event.TypedCreateEvent[*shopv1.Widget]) bool { return false }, // expect: createdupdated/dropped-create
	}
}

func (r *R) SetupWithManager(mgr ctrl.Manager) error {
	c, err := controller.New("w", mgr, controller.Options{Reconciler: r})
	if err != nil {
		return err
	}
	return c.Watch(source.Kind(mgr.GetCache(), &shopv1.Widget{}, &handler.TypedEnqueueRequestForObject[*shopv1.Widget]{}, edits()))
}
