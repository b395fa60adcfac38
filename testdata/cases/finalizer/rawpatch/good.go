// Package rawpatch shows that the list is sent as a patch that the code writes out, and a copy is emptied only to be
// encoded.
package rawpatch

import (
	"context"
	"encoding/json"

	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

const release = "shop.cases.example/release"

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if !g.DeletionTimestamp.IsZero() {
		if err := r.Depot.Release(ctx, g.Name); err != nil {
			return ctrl.Result{}, err
		}
		controllerutil.RemoveFinalizer(g, release)
		return ctrl.Result{}, r.send(ctx, g)
	}
	if controllerutil.AddFinalizer(g, release) {
		if err := r.send(ctx, g); err != nil {
			return ctrl.Result{}, err
		}
	}
	bare := g.DeepCopy()
	bare.Finalizers = nil
	text, err := json.Marshal(bare)
	if err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Depot.Publish(ctx, string(text))
}

func (r *Reconciler) send(ctx context.Context, g *shopv1.Gadget) error {
	data, err := json.Marshal(map[string]any{"metadata": map[string]any{"finalizers": g.Finalizers}})
	if err != nil {
		return err
	}
	return r.Patch(ctx, g, client.RawPatch(types.MergePatchType, data))
}
