// Package emptysummary shows summaries of a list that the pass itself has left empty.
package emptysummary

import (
	"context"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	booksv1 "cases.example/cases/api/books/v1"
	"cases.example/cases/internal/depot"
)

// Literal replaces a nil list by an empty one.
type Literal struct {
	client.Client
	Depot *depot.Client
}

func (r *Literal) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	p := &booksv1.Pantry{}
	if err := r.Get(ctx, req.NamespacedName, p); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if p.Status.Conditions == nil {
		p.Status.Conditions = booksv1.Conditions{}
	}
	if p.Spec.Size > 0 {
		p.Status.Conditions.Reset(booksv1.Stocked)
		if r.Depot.Provision(ctx, p.Name, p.Spec.Size) == nil {
			p.Status.Conditions.MarkTrue(booksv1.Stocked)
		}
	}
	p.Status.Conditions.Summarize() // expect: conditionset/not-in-list
	return ctrl.Result{}, r.Status().Update(ctx, p)
}

// Dropped drops the old conditions on every pass.
type Dropped struct {
	client.Client
	Depot *depot.Client
}

func (r *Dropped) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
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
	p.Status.Conditions.Summarize() // expect: conditionset/not-in-list
	return ctrl.Result{}, r.Status().Update(ctx, p)
}

// Truncated keeps their array.
type Truncated struct {
	client.Client
	Depot *depot.Client
}

func (r *Truncated) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	p := &booksv1.Pantry{}
	if err := r.Get(ctx, req.NamespacedName, p); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	p.Status.Conditions = p.Status.Conditions[:0]
	if p.Spec.Size > 0 {
		p.Status.Conditions.Reset(booksv1.Stocked)
		if r.Depot.Provision(ctx, p.Name, p.Spec.Size) == nil {
			p.Status.Conditions.MarkTrue(booksv1.Stocked)
		}
	}
	p.Status.Conditions.Summarize() // expect: conditionset/not-in-list
	return ctrl.Result{}, r.Status().Update(ctx, p)
}
