// Package behindpointer edits the status through its pointers and slices.
package behindpointer

import (
	"context"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// +kubebuilder:subresource:status
type Fleet struct {
	metav1.TypeMeta
	metav1.ObjectMeta
	Status FleetStatus
}

type FleetStatus struct {
	Replicas *int32
	Detail   *Detail
	Nodes    []Node
	Spares   []*Node
}

type Detail struct {
	Zone   string
	Leader *Node
}

type Node struct {
	Phase string
	Load  *int32
}

func (f *Fleet) DeepCopy() *Fleet { panic("generated") }

func (f *Fleet) DeepCopyObject() runtime.Object { return f.DeepCopy() }

func drain(n *Node) { n.Phase = "Draining" }

type Pointer struct {
	client.Client
}

func (r *Pointer) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Fleet{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	*w.Status.Replicas = 3
	w.Status.Detail.Zone = req.Name
	w.Status.Detail.Leader.Phase = "Up"
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

type Elements struct {
	client.Client
}

func (r *Elements) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Fleet{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	for i := range w.Status.Nodes {
		w.Status.Nodes[i].Phase = "Up"
	}
	for _, n := range w.Status.Spares {
		drain(n)
	}
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

type ByValue struct {
	client.Client
}

func (r *ByValue) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Fleet{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	for _, n := range w.Status.Nodes {
		*n.Load = 0
	}
	status := w.Status
	status.Detail.Zone = req.Name
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

type Patched struct {
	client.Client
}

func (r *Patched) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Fleet{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	old := w.DeepCopy()
	drain(&w.Status.Nodes[0])
	*w.Status.Replicas++
	return ctrl.Result{}, r.Status().Patch(ctx, w, client.MergeFrom(old))
}

type Compared struct {
	client.Client
}

func (r *Compared) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Fleet{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	old := w.DeepCopy()
	w.Status.Detail.Zone = req.Name
	if equality.Semantic.DeepEqual(old.Status, w.Status) {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

type ComparedInPart struct {
	client.Client
}

func (r *ComparedInPart) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Fleet{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	old := w.DeepCopy()
	*w.Status.Replicas = 3
	if *old.Status.Replicas == *w.Status.Replicas {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

type ComparedSlice struct {
	client.Client
}

func (r *ComparedSlice) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Fleet{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	old := w.DeepCopy()
	drain(&w.Status.Nodes[0])
	if equality.Semantic.DeepEqual(old.Status.Nodes, w.Status.Nodes) {
		return ctrl.Result{}, nil
	}
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

type FilledAfterBase struct {
	client.Client
}

func (r *FilledAfterBase) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Fleet{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	w.Status.Detail = &Detail{}
	w.Status.Nodes = []Node{{}}
	old := w.DeepCopy()
	w.Status.Detail.Zone = req.Name
	w.Status.Nodes[0].Phase = "Up"
	return ctrl.Result{}, r.Status().Patch(ctx, w, client.MergeFrom(old))
}

type Twice struct {
	client.Client
}

func (r *Twice) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Fleet{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	detail := w.Status.Detail
	detail.Zone = "moving"
	if err := r.Status().Update(ctx, w); err != nil {
		return ctrl.Result{}, err
	}
	w.Status.Detail.Zone = req.Name
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

type Carried struct {
	client.Client
}

func (r *Carried) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Fleet{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	w.Status.Detail.Zone = req.Name
	latest := &Fleet{}
	if err := r.Get(ctx, req.NamespacedName, latest); err != nil {
		return ctrl.Result{}, err
	}
	latest.Status = w.Status
	return ctrl.Result{}, r.Status().Update(ctx, latest)
}

type AfterTheWrite struct {
	client.Client
}

func (r *AfterTheWrite) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Fleet{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.Status().Update(ctx, w); err != nil {
		return ctrl.Result{}, err
	}
	w.Status.Detail.Zone = req.Name // expect: statuslost/unsaved
	return ctrl.Result{}, nil
}

type WrongEndpoint struct {
	client.Client
}

func (r *WrongEndpoint) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Fleet{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	w.Status.Detail.Zone = req.Name
	return ctrl.Result{}, r.Update(ctx, w) // expect: statuslost/wrong-endpoint
}
