// Package keyedmethods has methods that take a key and that nothing here calls. Only those that may serve a queue are reconcilers.
package keyedmethods

import (
	"context"
	"errors"

	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type Tools struct{ client.Client }

// Check only looks, and is no reconciler.
func (t *Tools) Check(ctx context.Context, key client.ObjectKey) error {
	w := &shopv1.Gadget{}
	if err := t.Get(ctx, key, w); err != nil {
		return err
	}
	if w.Status.Endpoint == "" {
		return errors.New("not serving")
	}
	return nil
}

type Writer struct {
	client.Client
	Depot *depot.Client
}

func (r *Writer) Sync(ctx context.Context, key client.ObjectKey) error {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, key, w); err != nil {
		return client.IgnoreNotFound(err)
	}
	if err := r.Depot.Publish(ctx, w.Name); err != nil {
		return err // expect: earlyexit/failure
	}
	mark.Ready(&w.Status.Conditions)
	return r.Status().Update(ctx, w)
}

type Syncer interface {
	Sync(context.Context, client.ObjectKey) error
}

// publisher writes no object, and is handed over as a Syncer.
type publisher struct {
	client.Client
	depot *depot.Client
}

func NewPublisher(c client.Client, d *depot.Client) Syncer { return &publisher{c, d} }

func (r *publisher) Sync(ctx context.Context, key client.ObjectKey) error {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, key, w); err != nil {
		return client.IgnoreNotFound(err)
	}
	return r.depot.Publish(ctx, w.Name)
}
