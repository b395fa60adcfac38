// Package deprecatedpaused shows Cluster API's pause check and new conditions at their paths for v1beta1 providers.
package deprecatedpaused

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	v1beta2conditions "sigs.k8s.io/cluster-api/util/deprecated/v1beta1/conditions/v1beta2"
	"sigs.k8s.io/cluster-api/util/deprecated/v1beta1/paused"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"cases.example/cases/internal/depot"
)

// +kubebuilder:subresource:status
type Machine struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Status            MachineStatus `json:"status,omitempty"`
}

type MachineStatus struct {
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

func (m *Machine) DeepCopyObject() runtime.Object { out := *m; return &out }

func (m *Machine) GetV1Beta2Conditions() []metav1.Condition { return m.Status.Conditions }

func (m *Machine) SetV1Beta2Conditions(list []metav1.Condition) { m.Status.Conditions = list }

// Flawed leaves Ready alone on a failure.
type Flawed struct {
	client.Client
	Depot *depot.Client
}

func (r *Flawed) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, err error) {
	g := &Machine{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if isPaused, requeue, err := paused.EnsurePausedCondition(ctx, r.Client, nil, g); err != nil || isPaused || requeue {
		return ctrl.Result{}, err
	}
	defer func() { err = errors.Join(err, r.Status().Update(ctx, g)) }()
	ctrl.LoggerFrom(ctx).Info("starting", "paused", v1beta2conditions.Get(g, "Paused").Reason)
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	v1beta2conditions.Set(g, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Published"})
	return ctrl.Result{}, nil
}

// Mended lowers it.
type Mended struct {
	client.Client
	Depot *depot.Client
}

func (r *Mended) Reconcile(ctx context.Context, req ctrl.Request) (_ ctrl.Result, err error) {
	g := &Machine{}
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if isPaused, requeue, err := paused.EnsurePausedCondition(ctx, r.Client, nil, g); err != nil || isPaused || requeue {
		return ctrl.Result{}, err
	}
	defer func() { err = errors.Join(err, r.Status().Update(ctx, g)) }()
	ctrl.LoggerFrom(ctx).Info("starting", "paused", v1beta2conditions.Get(g, "Paused").Reason)
	if err := r.Depot.Publish(ctx, g.Name); err != nil {
		v1beta2conditions.Set(g, metav1.Condition{Type: "Ready", Status: metav1.ConditionFalse, Reason: "DepotError"})
		return ctrl.Result{}, err
	}
	v1beta2conditions.Set(g, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Published"})
	return ctrl.Result{}, nil
}
