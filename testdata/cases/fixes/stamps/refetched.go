package stamps

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type RefetchingReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *RefetchingReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if g.Spec.Paused {
		return ctrl.Result{}, r.markPaused(ctx, req.NamespacedName)
	}
	for _, condition := range []metav1.Condition{
		{ // expect: observedgen/condition
			Type:   "Checked",
			Status: metav1.ConditionTrue,
			Reason: "Checked",
		},
	} {
		meta.SetStatusCondition(&g.Status.Conditions, condition)
	}
	meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{
		Type: "Ready", Status: metav1.ConditionTrue, Reason: "Provisioned", ObservedGeneration: g.Generation,
	})
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

// markPaused gets no fix: its copy may have a generation that the pass has not seen.
func (r *RefetchingReconciler) markPaused(ctx context.Context, key client.ObjectKey) error {
	latest := &shopv1.Gadget{}
	if err := r.Get(ctx, key, latest); err != nil {
		return err
	}
	meta.SetStatusCondition(&latest.Status.Conditions, metav1.Condition{Type: "Paused", Status: metav1.ConditionTrue, Reason: "Paused"}) // expect: observedgen/condition
	return r.Status().Update(ctx, latest)
}
