// Package foreignkind reads conditions of another project's kind, which others write.
package foreignkind

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"cases.example/cases/shapes/mark"
)

type Reconciler struct{ client.Client }

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &corev1.Service{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if meta.IsStatusConditionTrue(w.Status.Conditions, "Vetoed") {
		return ctrl.Result{}, nil
	}
	if meta.IsStatusConditionTrue(w.Status.Conditions, "Readi") { // expect: conditionset/never-set
		return ctrl.Result{}, nil
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
