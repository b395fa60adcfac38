package emptysummary

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	booksv1 "cases.example/cases/api/books/v1"
	"cases.example/cases/internal/depot"
)

// Seeded puts a step in the empty list.
type Seeded struct {
	client.Client
	Depot *depot.Client
}

func (r *Seeded) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	p := &booksv1.Pantry{}
	if err := r.Get(ctx, req.NamespacedName, p); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if len(p.Status.Conditions) == 0 {
		p.Status.Conditions.Reset(booksv1.Stocked)
	}
	if p.Spec.Size > 0 {
		p.Status.Conditions.Reset(booksv1.Stocked)
		if r.Depot.Provision(ctx, p.Name, p.Spec.Size) == nil {
			p.Status.Conditions.MarkTrue(booksv1.Stocked)
		}
	}
	p.Status.Conditions.Summarize()
	return ctrl.Result{}, r.Status().Update(ctx, p)
}

// SeededStatus starts afresh with a step.
type SeededStatus struct {
	client.Client
	Depot *depot.Client
}

func (r *SeededStatus) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	p := &booksv1.Pantry{}
	if err := r.Get(ctx, req.NamespacedName, p); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	p.Status = booksv1.PantryStatus{}
	p.Status.Conditions.Reset(booksv1.Stocked)
	if p.Spec.Size > 0 {
		p.Status.Conditions.Reset(booksv1.Stocked)
		if r.Depot.Provision(ctx, p.Name, p.Spec.Size) == nil {
			p.Status.Conditions.MarkTrue(booksv1.Stocked)
		}
	}
	p.Status.Conditions.Summarize()
	return ctrl.Result{}, r.Status().Update(ctx, p)
}

// Guarded sums up only a list that holds something.
type Guarded struct {
	client.Client
	Depot *depot.Client
}

func (r *Guarded) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	p := &booksv1.Pantry{}
	if err := r.Get(ctx, req.NamespacedName, p); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	p.Status.Conditions = nil
	if p.Spec.Size > 0 {
		p.Status.Conditions.Reset(booksv1.Stocked)
		if r.Depot.Provision(ctx, p.Name, p.Spec.Size) == nil {
			p.Status.Conditions.MarkTrue(booksv1.Stocked)
		}
	}
	if len(p.Status.Conditions) > 0 {
		p.Status.Conditions.Summarize()
	}
	return ctrl.Result{}, r.Status().Update(ctx, p)
}
