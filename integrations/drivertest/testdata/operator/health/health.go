// Package health holds the operator's own condition helpers.
package health

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "example.com/operator/api/v1"
	"example.com/operator/stamp"
)

func MarkReady(w *v1.Widget) {
	set(w, metav1.ConditionTrue, "Provisioned")
	stamp.Seen(w)
}

func MarkFailed(w *v1.Widget) { set(w, metav1.ConditionFalse, "Failed") }

func set(w *v1.Widget, status metav1.ConditionStatus, reason string) {
	meta.SetStatusCondition(&w.Status.Conditions, metav1.Condition{
		Type: "Ready", Status: status, Reason: reason, ObservedGeneration: w.Generation,
	})
}

func Ready(w *v1.Widget) *metav1.Condition {
	return meta.FindStatusCondition(w.Status.Conditions, "Ready")
}

func Reason(w *v1.Widget) string {
	return Ready(w).Reason // want: conditionset/nil-deref
}
