// Package stamps has conditions without a generation, in literals of every layout.
package stamps

import (
	"context"
	"errors"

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
	meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{Type: "Seen", Status: metav1.ConditionTrue, Reason: "Fetched"}) // expect: observedgen/condition
	if err := r.Depot.Provision(ctx, g.Name, g.Spec.Size); err != nil {
		meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{ // expect: observedgen/condition
			Type:   "Ready",
			Status: metav1.ConditionFalse, // until the depot has room
			Reason: "ProvisionFailed",
			// The error may name other tenants, so there is no message.
		})
		return ctrl.Result{}, errors.Join(err, r.Status().Update(ctx, g))
	}
	mark(g, "Stored") // expect: observedgen/condition
	mark(g, "Sized")  // expect: observedgen/condition
	markMirrored(g, g.DeepCopy())
	meta.SetStatusCondition(&g.Status.Conditions, metav1.Condition{
		Type: "Ready", Status: metav1.ConditionTrue, Reason: "Provisioned", ObservedGeneration: g.Generation,
	})
	return ctrl.Result{}, r.Status().Update(ctx, g)
}

func mark(gadget *shopv1.Gadget, condition string) {
	meta.SetStatusCondition(&gadget.Status.Conditions, metav1.Condition{
		Type:   condition,
		Status: metav1.ConditionTrue,
		Reason: "Done"})
}

// markMirrored gets no fix, as the literal is for both of its objects.
func markMirrored(a, b *shopv1.Gadget) {
	mirrored := metav1.Condition{Type: "Mirrored", Status: metav1.ConditionTrue, Reason: b.Spec.Class} // expect: observedgen/condition
	meta.SetStatusCondition(&a.Status.Conditions, mirrored)
	meta.SetStatusCondition(&b.Status.Conditions, mirrored)
}
