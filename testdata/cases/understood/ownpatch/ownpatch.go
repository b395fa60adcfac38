// Package ownpatch writes its status with a type of patch of its own.
package ownpatch

import (
	"context"
	"encoding/json"
	"errors"

	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type wholePatch struct{ object *shopv1.Gadget }

func (wholePatch) Type() types.PatchType { return types.ApplyPatchType }

func (p wholePatch) Data(client.Object) ([]byte, error) { return json.Marshal(p.object) }

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, w.Name); err != nil {
		mark.NotReady(&w.Status.Conditions, "failed")
		return ctrl.Result{}, errors.Join(err, r.Status().Patch(ctx, w, wholePatch{w}))
	}
	if err := r.Depot.Publish(ctx, w.Name); err != nil {
		return ctrl.Result{}, errors.Join(err, r.Status().Patch(ctx, w, wholePatch{w})) // expect: earlyexit/failure
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Patch(ctx, w, wholePatch{w})
}
