// Package handlers shows two handlers that are run by another package's reconciler.
package handlers

import (
	"context"
	"errors"

	ctrl "sigs.k8s.io/controller-runtime"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
	"cases.example/cases/understood/opaqueframe"
)

func Setup(mgr ctrl.Manager, d *depot.Client) error {
	return errors.Join(
		ctrl.NewControllerManagedBy(mgr).For(&shopv1.Gadget{}).Complete(opaqueframe.New(mgr.GetClient(), &shopv1.Gadget{}, gadgets{d})),
		ctrl.NewControllerManagedBy(mgr).For(&shopv1.Widget{}).Complete(opaqueframe.New(mgr.GetClient(), &shopv1.Widget{}, widgets{d})),
	)
}

type gadgets struct{ depot *depot.Client }

func (h gadgets) Handle(ctx context.Context, w *shopv1.Gadget) error {
	if err := h.depot.Publish(ctx, w.Name); err != nil {
		return err // expect: earlyexit/failure
	}
	mark.Ready(&w.Status.Conditions)
	return nil
}

type widgets struct{ depot *depot.Client }

func (h widgets) Handle(ctx context.Context, w *shopv1.Widget) error {
	w.Status.ObservedGeneration = w.Generation
	if err := h.depot.Publish(ctx, w.Name); err != nil {
		mark.NotReady(&w.Status.Conditions, "failed")
		return err
	}
	mark.Ready(&w.Status.Conditions)
	return nil
}
