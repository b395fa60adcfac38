// Package rootonly has a kind whose markers ask for no status subresource, so that a plain update stores its status.
package rootonly

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"cases.example/cases/shapes/mark"
)

// +kubebuilder:object:root=true

type Crate struct {
	metav1.TypeMeta
	metav1.ObjectMeta
	Status CrateStatus
}

type CrateStatus struct{ Conditions []metav1.Condition }

func (c *Crate) DeepCopyObject() runtime.Object { return new(*c) }

type Reconciler struct{ client.Client }

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Crate{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Update(ctx, w)
}

// Reset cannot succeed, and is no evidence of a subresource.
func (r *Reconciler) Reset(ctx context.Context, w *Crate) error {
	w.Status = CrateStatus{}
	return r.Status().Update(ctx, w)
}
