// Package encodedpatch shows status sent as the JSON of an object, and as the bytes of a merge patch.
package encodedpatch

import (
	"context"
	"encoding/json"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type Applier struct {
	client.Client
	Depot *depot.Client
}

func (r *Applier) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Provision(ctx, g.Name, g.Spec.Size); err != nil {
		mark.NotReady(&g.Status.Conditions, err.Error())
		return ctrl.Result{}, errors.Join(err, r.apply(ctx, g))
	}
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, errors.Join(err, r.apply(ctx, g)) // expect: earlyexit/failure
	}
	mark.Ready(&g.Status.Conditions)
	return ctrl.Result{}, r.apply(ctx, g)
}

func (r *Applier) apply(ctx context.Context, g *shopv1.Gadget) error {
	data, err := json.Marshal(&shopv1.Gadget{ObjectMeta: metav1.ObjectMeta{Name: g.Name}, Status: g.Status})
	if err != nil {
		return err
	}
	return r.Status().Patch(ctx, g, client.RawPatch(types.ApplyPatchType, data))
}

type Merger struct {
	client.Client
	Depot *depot.Client
}

func (r *Merger) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	base := client.MergeFrom(g.DeepCopy())
	g.Status.Endpoint = depot.Endpoint(g.Name)
	data, err := base.Data(g)
	if err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Status().Patch(ctx, g, client.RawPatch(base.Type(), data))
}
