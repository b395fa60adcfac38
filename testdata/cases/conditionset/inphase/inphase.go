// Package inphase is a state machine, in which a phase is only stored with its condition.
package inphase

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// +kubebuilder:subresource:status

type Run struct {
	metav1.TypeMeta
	metav1.ObjectMeta
	Status RunStatus
}

type RunStatus struct {
	Phase      string
	Conditions []metav1.Condition
}

func (r *Run) DeepCopyObject() runtime.Object { return new(*r) }

type Reconciler struct{ client.Client }

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Run{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	switch w.Status.Phase {
	case "":
		w.Status.Phase = "Running"
		meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{Type: "Started", Status: metav1.ConditionTrue, Reason: "Started"})
	case "Running":
		if time.Since(meta.FindStatusCondition(w.Status.Conditions, "Started").LastTransitionTime.Time) > time.Hour {
			w.Status.Phase = "Expired"
		}
	}
	return ctrl.Result{RequeueAfter: time.Minute}, r.Status().Update(ctx, w)
}
