// Package sharedstatus has two kinds with one type of status, whose method reads a condition for the other kind.
package sharedstatus

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"cases.example/cases/internal/depot"
	"cases.example/cases/shapes/mark"
)

// +kubebuilder:subresource:status
type Topic struct {
	metav1.TypeMeta
	metav1.ObjectMeta
	Spec   TopicSpec   `json:"spec"`
	Status TopicStatus `json:"status,omitempty"`
}

type TopicStatus struct {
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

func (t *Topic) DeepCopyObject() runtime.Object { panic("generated") }

type TopicSpec struct{}

type Queue struct {
	metav1.TypeMeta
	metav1.ObjectMeta
	Status TopicStatus `json:"status,omitempty"`
}

func (q *Queue) DeepCopyObject() runtime.Object { panic("generated") }

func (s *TopicStatus) IsDrained() bool { return meta.IsStatusConditionTrue(s.Conditions, "Drained") }

type Reconciler struct {
	client.Client
	Depot *depot.Client
}

func (r *Reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	w := &Topic{}
	if err := r.Get(ctx, req.NamespacedName, w); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	if w.Status.IsDrained() || meta.IsStatusConditionTrue(w.Status.Conditions, "Sealed") { // expect: conditionset/never-set
		return ctrl.Result{}, nil
	}
	mark.Ready(&w.Status.Conditions)
	return ctrl.Result{}, r.Status().Update(ctx, w)
}
