// Package provisioned is a Cluster API provider. The status.ready of its machine only says that it was provisioned.
package provisioned

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/cluster-api/util/patch"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	shopv1 "cases.example/cases/api/shop/v1"
	"cases.example/cases/internal/depot"
)

type Machine struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   MachineSpec   `json:"spec"`
	Status MachineStatus `json:"status"`
}

type MachineSpec struct {
	Size       int32  `json:"size"`
	ProviderID string `json:"providerID"`
}

type MachineStatus struct {
	Ready bool `json:"ready"`
}

func (in *Machine) DeepCopyObject() runtime.Object {
	out := *in
	in.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	return &out
}

// MachineReconciler is only reported at the strict level.
type MachineReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *MachineReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Machine{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	helper, err := patch.NewHelper(w, r.Client)
	if err != nil {
		return ctrl.Result{}, err
	}
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		return ctrl.Result{}, err
	}
	w.Status.Ready = true
	return ctrl.Result{}, helper.Patch(ctx, w)
}

type ControlPlane struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   ControlPlaneSpec   `json:"spec"`
	Status ControlPlaneStatus `json:"status"`
}

type ControlPlaneSpec struct {
	Size                 int32  `json:"size"`
	ControlPlaneEndpoint string `json:"controlPlaneEndpoint"`
}

type ControlPlaneStatus struct {
	Ready       bool `json:"ready"`
	Initialized bool `json:"initialized"`
}

func (in *ControlPlane) DeepCopyObject() runtime.Object {
	out := *in
	in.ObjectMeta.DeepCopyInto(&out.ObjectMeta)
	return &out
}

// ControlPlaneReconciler has another field for that.
type ControlPlaneReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *ControlPlaneReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &ControlPlane{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	helper, err := patch.NewHelper(w, r.Client)
	if err != nil {
		return ctrl.Result{}, err
	}
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	w.Status.Ready = true
	return ctrl.Result{}, helper.Patch(ctx, w)
}

// VaultReconciler has a kind outside the contract.
type VaultReconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *VaultReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) { // expect: observedgen/never-set
	w := &shopv1.Vault{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	helper, err := patch.NewHelper(w, r.Client)
	if err != nil {
		return ctrl.Result{}, err
	}
	if err := r.Depot.Provision(ctx, w.Name, w.Spec.Size); err != nil {
		return ctrl.Result{}, err // expect: earlyexit/failure
	}
	w.Status.Ready = true
	return ctrl.Result{}, helper.Patch(ctx, w)
}
