// Package opaqueframe is a reconciler for any kind. What its handler does is only known where it is made.
package opaqueframe

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type Handler[T client.Object] interface {
	Handle(ctx context.Context, object T) error
}

type Frame[T client.Object] struct {
	client  client.Client
	blank   T
	handler Handler[T]
}

func New[T client.Object](c client.Client, blank T, handler Handler[T]) *Frame[T] {
	return &Frame[T]{client: c, blank: blank, handler: handler}
}

func (f *Frame[T]) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	object := f.blank.DeepCopyObject().(T)
	if err := f.client.Get(ctx, req.NamespacedName, object); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	err := f.handler.Handle(ctx, object)
	return ctrl.Result{}, errors.Join(err, f.client.Status().Update(ctx, object))
}
