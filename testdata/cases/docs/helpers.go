// Package docs holds what the examples in the rules' manuals take for granted. Their test builds each
// example as a package of its own, with a copy of this file.
package docs

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"cases.example/cases/internal/depot"
)

type Reconciler struct {
	client.Client
	Depot *depot.Client // an outside service, whose calls can fail
}

type conditioned interface {
	GetGeneration() int64
	GetConditions() []metav1.Condition
	SetConditions([]metav1.Condition)
}

func setReady(obj conditioned, status metav1.ConditionStatus, reason string) {
	setCondition(obj, "Ready", status, reason)
}

func setCondition(obj conditioned, name string, status metav1.ConditionStatus, reason string) {
	list := obj.GetConditions()
	meta.SetStatusCondition(&list, metav1.Condition{
		Type: name, Status: status, Reason: reason, ObservedGeneration: obj.GetGeneration(),
	})
	obj.SetConditions(list)
}
