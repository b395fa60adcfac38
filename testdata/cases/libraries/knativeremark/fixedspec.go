package knativeremark

import (
	"context"
	"errors"

	"github.com/google/go-cmp/cmp/cmpopts"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"knative.dev/pkg/apis"
	duckv1 "knative.dev/pkg/apis/duck/v1"
	"knative.dev/pkg/kmp"
	"knative.dev/pkg/reconciler"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	harborv1 "cases.example/cases/api/harbor/v1"
	"cases.example/cases/internal/depot"
)

// A Dam refuses any change of its spec.
//
// +kubebuilder:subresource:status
type Dam struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              harborv1.Spec        `json:"spec,omitempty"`
	Status            harborv1.CanalStatus `json:"status,omitempty"`
}

func (in *Dam) DeepCopyObject() runtime.Object { out := *in; return &out }

func (in *Dam) GetStatus() *duckv1.Status { return &in.Status.Status }

func (*Dam) GetConditionSet() apis.ConditionSet { return new(harborv1.Canal).GetConditionSet() }

func (in *Dam) Validate(ctx context.Context) *apis.FieldError {
	if original, ok := apis.GetBaseline(ctx).(*Dam); ok {
		if diff, _ := kmp.ShortDiff(original.Spec, in.Spec); diff != "" {
			return apis.ErrGeneric("immutable", "spec")
		}
	}
	return nil
}

// A Weir may be resized.
//
// +kubebuilder:subresource:status
type Weir struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              harborv1.Spec        `json:"spec,omitempty"`
	Status            harborv1.CanalStatus `json:"status,omitempty"`
}

func (in *Weir) DeepCopyObject() runtime.Object { out := *in; return &out }

func (in *Weir) GetStatus() *duckv1.Status { return &in.Status.Status }

func (*Weir) GetConditionSet() apis.ConditionSet { return new(harborv1.Canal).GetConditionSet() }

func (in *Weir) Validate(ctx context.Context) *apis.FieldError {
	if original, ok := apis.GetBaseline(ctx).(*Weir); ok {
		if diff, _ := kmp.ShortDiff(original.Spec, in.Spec, cmpopts.IgnoreFields(harborv1.Spec{}, "Size")); diff != "" {
			return apis.ErrGeneric("immutable", "spec")
		}
	}
	return nil
}

// DamReconciler never meets a new generation.
type DamReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *DamReconciler) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, err error) {
	g := &Dam{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	reconciler.PreProcessReconcile(ctx, g)
	defer func() {
		reconciler.PostProcessReconcile(ctx, g, g)
		err = errors.Join(err, r.Status().Update(ctx, g))
	}()
	g.Status.MarkDredged()
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, err
	}
	g.Status.MarkFilled()
	return ctrl.Result{}, nil
}

// WeirReconciler does.
type WeirReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *WeirReconciler) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, err error) {
	g := &Weir{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	reconciler.PreProcessReconcile(ctx, g)
	defer func() {
		reconciler.PostProcessReconcile(ctx, g, g)
		err = errors.Join(err, r.Status().Update(ctx, g))
	}()
	g.Status.MarkDredged()
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/new-generation
	}
	g.Status.MarkFilled()
	return ctrl.Result{}, nil
}
