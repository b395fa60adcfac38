// Package mark holds the condition setters that the cases in this folder share.
package mark

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func Ready(list *[]metav1.Condition) {
	meta.SetStatusCondition(list, metav1.Condition{Type: "Ready", Status: metav1.ConditionTrue, Reason: "Done"})
}

func NotReady(list *[]metav1.Condition, why string) {
	meta.SetStatusCondition(list, metav1.Condition{Type: "Ready", Status: metav1.ConditionFalse, Reason: "Failed", Message: why})
}
