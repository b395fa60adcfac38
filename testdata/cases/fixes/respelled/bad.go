// Package respelled reads conditions under names that are nearly those it writes.
package respelled

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	booksv1 "cases.example/cases/api/books/v1"
	"cases.example/cases/internal/depot"
)

type pantry = booksv1.Pantry

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	p := &booksv1.Pantry{}
	if err := r.Get(ctx, req.NamespacedName, p); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if stocked(p) && listed(p) && reachable(p) {
		p.Status.Conditions.MarkTrue(booksv1.Ready)
	} else {
		p.Status.Conditions.MarkFalse(booksv1.Ready, "Pending")
	}
	p.Status.Conditions.MarkTrue(booksv1.Stocked)
	p.Status.Conditions.MarkTrue(booksv1.Listed)
	p.Status.Conditions.MarkTrue("IPv4Routed")
	return ctrl.Result{}, r.Status().Update(ctx, p)
}

// reachable gets no fix: a digit makes another condition.
func reachable(p *booksv1.Pantry) bool {
	return p.Status.Conditions.IsTrue("IPv6Routed") // expect: conditionset/never-set
}
