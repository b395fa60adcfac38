// Package byhand shows a pointer for the generation, a comparison by hand, and helpers that only run a callback.
package byhand

import (
	"context"
	"errors"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

type timer interface {
	time(stage string, run func())
}

type stopwatch struct{ total time.Duration }

func (s *stopwatch) time(_ string, run func()) {
	start := time.Now()
	run()
	s.total += time.Since(start)
}

type Timed struct {
	client.Client
	Depot *depot.Client
	timer timer
}

func (r *Timed) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	var err error
	r.timer.time("fetch", func() { err = r.Get(ctx, req.NamespacedName, w) })
	if err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	r.timer.time("publish", func() { err = r.Depot.Publish(ctx, w.Name) })
	if err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

type Compares struct {
	client.Client
	Depot *depot.Client
}

func (r *Compares) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	before := w.DeepCopy()
	failure := r.Depot.Publish(ctx, w.Name)
	if failure != nil {
		mark.NotReady(&w.Status.Conditions, "failed")
	} else {
		mark.Ready(&w.Status.Conditions)
	}
	if same(before.Status.Conditions, w.Status.Conditions) {
		return ctrl.Result{}, failure
	}
	return ctrl.Result{}, errors.Join(failure, r.Status().Update(ctx, w))
}

func same(a, b []metav1.Condition) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range a {
		if a[i].Type != b[i].Type || a[i].Status != b[i].Status {
			return false
		}
	}
	return true
}

type Inventory interface {
	GetStock(w *shopv1.Gadget) (int, error)
}

type Asks struct {
	client.Client
	Depot     *depot.Client
	Inventory Inventory
}

func (r *Asks) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &shopv1.Gadget{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if _, err := r.Inventory.GetStock(w); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// +kubebuilder:subresource:status
type Tray struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Status TrayStatus `json:"status,omitempty"`
}

type TrayStatus struct {
	ObservedGeneration *int64             `json:"observedGeneration,omitempty"`
	Phase              string             `json:"phase,omitempty"`
	Conditions         []metav1.Condition `json:"conditions,omitempty"`
}

func (t *Tray) DeepCopy() *Tray {
	out := *t
	out.Status.Conditions = slices.Clone(t.Status.Conditions)
	return &out
}

func (t *Tray) DeepCopyObject() runtime.Object { return t.DeepCopy() }

// Only an object that has never been ready has no phase.
type Pointer struct {
	client.Client
	Depot *depot.Client
}

func (r *Pointer) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Tray{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if len(w.Status.Phase) == 0 {
		if err := errors.Join(r.store(ctx, w, "Starting"), r.Depot.Probe(ctx, w.Name)); err != nil {
			return ctrl.Result{}, err
		}
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.store(ctx, w, "Running")
}

func (r *Pointer) store(ctx context.Context, w *Tray, phase string) error {
	w.Status.Phase, w.Status.ObservedGeneration = phase, &w.Generation
	return r.Status().Update(ctx, w)
}
