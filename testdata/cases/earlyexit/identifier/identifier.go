// Package identifier has steps that run only while a field of the status is empty.
package identifier

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

// +kubebuilder:subresource:status
type Share struct {
	metav1.TypeMeta
	metav1.ObjectMeta
	Status ShareStatus `json:"status,omitempty"`
}

type ShareStatus struct {
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	VolumeID   string             `json:"volumeID,omitempty"`
	JobName    string             `json:"jobName,omitempty"`
	Remark     string             `json:"remark,omitempty"`
}

func (x *Share) DeepCopyObject() runtime.Object { panic("generated") }

// Once is never ready without its identifier.
type Once struct {
	client.Client
	Depot *depot.Client
}

func (r *Once) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Share{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if w.Status.VolumeID == "" {
		if err := r.Depot.Provision(ctx, w.Name, 1); err != nil {
			return ctrl.Result{}, err
		}
		w.Status.VolumeID = string(w.UID)
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// Cleared is ready between its jobs too.
type Cleared struct {
	client.Client
	Depot *depot.Client
}

func (r *Cleared) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Share{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if w.Status.JobName == "" {
		if err := r.Depot.Provision(ctx, w.Name, 1); err != nil {
			return ctrl.Result{}, err // expect: earlyexit/failure
		}
		w.Status.JobName = string(w.UID)
	} else if w.Labels["job"] == "done" {
		w.Status.JobName = ""
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// Optional may have become ready before a volume was asked for.
type Optional struct {
	client.Client
	Depot *depot.Client
}

func (r *Optional) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Share{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if w.Labels["volume"] == "wanted" && w.Status.VolumeID == "" {
		if err := r.Depot.Provision(ctx, w.Name, 1); err != nil {
			return ctrl.Result{}, err // expect: earlyexit/failure
		}
		w.Status.VolumeID = string(w.UID)
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}

// Text stores what may well be empty.
type Text struct {
	client.Client
	Depot *depot.Client
}

func (r *Text) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Share{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if w.Status.Remark == "" {
		if err := r.Depot.Provision(ctx, w.Name, 1); err != nil {
			return ctrl.Result{}, err // expect: earlyexit/failure
		}
		w.Status.Remark = w.Annotations["remark"]
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
