package softguard

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

// HelperReconciler has the comparison in a helper that also has other reasons to stop the pass.
type HelperReconciler struct {
	client.Client
	Depot *depot.Client
}

func applied(w *shopv1.Widget) bool {
	return w.Status.ObservedGeneration == w.Generation && w.Status.Endpoint == w.Spec.Source
}

func stop(w *shopv1.Widget) *ctrl.Result {
	if applied(w) {
		return &ctrl.Result{}
	}
	if w.Spec.Class == "other" {
		return &ctrl.Result{}
	}
	return nil
}

func (r *HelperReconciler) Reconcile(ctx context.Context, w *shopv1.Widget) (ctrl.Result, error) {
	if result := stop(w); result != nil {
		return *result, nil
	}
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		return ctrl.Result{}, err
	}
	w.Status.ObservedGeneration = w.Generation
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
