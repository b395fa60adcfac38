// Package patches shows patches that are written out, as text, as operations or as a difference.
package patches

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type Text struct {
	client.Client
	Depot *depot.Client
}

func (r *Text) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Kiln{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, w.Name); err != nil {
		failed := client.RawPatch(types.MergePatchType, []byte(`{"status":{"phase":"Failed"}}`))
		return ctrl.Result{}, errors.Join(err, r.Status().Patch(ctx, w, failed)) // expect: observedgen/stale-write
	}
	patch := fmt.Sprintf(`{"status":{"phase":%q,"observedGeneration":%d}}`, shopv1.PhaseReady, w.Generation)
	return ctrl.Result{}, r.Status().Patch(ctx, w, client.RawPatch(types.MergePatchType, []byte(patch)))
}

type operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value"`
}

type Operations struct {
	client.Client
	Depot *depot.Client
}

func (r *Operations) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Kiln{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	phase, failure := shopv1.PhaseReady, r.Depot.Probe(ctx, w.Name)
	if failure != nil {
		phase = shopv1.PhaseFailed
	}
	data, err := json.Marshal([]operation{{"replace", "/status/phase", phase}, {"add", "/status/observedGeneration", w.Generation}})
	if err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, errors.Join(failure, r.Status().Patch(ctx, w, client.RawPatch(types.JSONPatchType, data)))
}

type Difference struct {
	client.Client
	Depot *depot.Client
}

func (r *Difference) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	before, _ := json.Marshal(w)
	if err := r.Depot.Probe(ctx, w.Name); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	mark.Ready(&w.Status.Conditions)
	after, _ := json.Marshal(w)
	data, err := strategicpatch.CreateTwoWayMergePatch(before, after, shopv1.Gadget{})
	if err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Status().Patch(ctx, w, client.RawPatch(types.MergePatchType, data))
}

type WholeStatus struct {
	client.Client
	Depot *depot.Client
}

func (r *WholeStatus) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	failure := r.Depot.Probe(ctx, w.Name)
	if failure != nil {
		mark.NotReady(&w.Status.Conditions, "failed")
	} else {
		mark.Ready(&w.Status.Conditions)
	}
	patch := map[string]any{}
	patch["status"] = w.Status
	data, _ := json.Marshal(patch)
	return ctrl.Result{}, errors.Join(failure, r.Status().Patch(ctx, w, client.RawPatch(types.MergePatchType, data)))
}

type Converted struct {
	client.Client
	Depot *depot.Client
}

func (r *Converted) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Depot.Probe(ctx, w.Name); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	mark.Ready(&w.Status.Conditions)
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(w)
	if err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{}, r.Status().Update(ctx, &unstructured.Unstructured{Object: content})
}
